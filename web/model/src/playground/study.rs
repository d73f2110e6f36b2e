//! The ways to look at a run.

/// What stands under the inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Study {
    #[default]
    Values,
    Speed,
    Plot,
    Sweep,
    Bisect,
    Reduce,
    Test,
}

impl Study {
    pub const ALL: [Self; 7] = [
        Self::Values,
        Self::Speed,
        Self::Plot,
        Self::Sweep,
        Self::Bisect,
        Self::Reduce,
        Self::Test,
    ];

    /// It needs no run first.
    pub fn is_question(self) -> bool {
        matches!(self, Self::Bisect | Self::Reduce | Self::Test)
    }

    pub fn needs_a_run(self) -> bool {
        matches!(self, Self::Speed | Self::Plot | Self::Sweep)
    }

    /// A simulation has no time to study.
    pub fn is_offered(self, is_template: bool, is_scripted: bool, is_simulated: bool) -> bool {
        match self {
            Self::Values | Self::Bisect | Self::Reduce | Self::Test => true,
            Self::Plot => is_template,
            Self::Speed => is_template && !is_simulated,
            Self::Sweep => (is_template || is_scripted) && !is_simulated,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Values => "Values",
            Self::Speed => "Speed",
            Self::Plot => "Plot",
            Self::Sweep => "Sweep",
            Self::Bisect => "Bisect",
            Self::Reduce => "Reduce",
            Self::Test => "Test",
        }
    }
}
