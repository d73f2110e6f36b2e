//! How a change stands to the browser's history.

/// The parameter that stands in the address bar for a fragment that is too long.
pub const LONG: &str = "long";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visit {
    /// Back returns to the state before.
    New,
    /// As `New`, to another program.
    Open,
    /// As `New`, by a control that edits a text and does not replace it.
    Edit,
    Same,
    /// As `Same`, and more is likely to follow at once.
    Typing,
}

/// What has become of each text that was opened. An older entry's address has the text as it was
/// then, and Back is not to take back what was typed since.
pub struct Openings<T> {
    current: f64,
    left: Vec<(f64, T)>,
}

impl<T> Default for Openings<T> {
    fn default() -> Self {
        Self { current: f64::NAN, left: Vec::new() }
    }
}

impl<T: Clone> Openings<T> {
    /// For each arrival at an entry. Gives how its text was last left, if it was shown before.
    pub fn turn(&mut self, leaving: T, opening: f64) -> Option<T> {
        let former = std::mem::replace(&mut self.current, opening);
        self.left.retain(|it| it.0 != former);
        self.left.push((former, leaving));
        self.left.iter().find(|it| it.0 == opening).map(|it| it.1.clone())
    }
}
