//! A person's own patterns or script, beside the source.

use super::{Playground, State, Visit};
use lowerdeck_api::{Diagnostic, RewriteLanguage, Rewrites, Severity};

/// The text that the pane opens with.
pub fn starter(language: RewriteLanguage) -> Rewrites {
    let text = match language {
        RewriteLanguage::Pdll => include_str!("../../../../static/examples/rewrites/starter.pdll"),
        RewriteLanguage::Transform => {
            include_str!("../../../../static/examples/rewrites/starter.mlir")
        }
    };
    Rewrites { language, text: text.into() }
}

pub fn is_starter(rewrites: &Rewrites) -> bool {
    *rewrites == starter(rewrites.language)
}

/// Those that belong under the source, and those under the rewrites. A note stays with what it
/// follows, wherever it points.
pub fn by_pane(diagnostics: &[Diagnostic]) -> [Vec<Diagnostic>; 2] {
    let (mut panes, mut is_of_rewrites) = (<[Vec<_>; 2]>::default(), false);
    for it in diagnostics {
        is_of_rewrites = it.in_rewrites || (is_of_rewrites && it.severity == Severity::Note);
        panes[usize::from(is_of_rewrites)].push(it.clone());
    }
    panes
}

impl Playground {
    /// Also turns to their step, to show what they change.
    pub fn use_rewrites(self, rewrites: Rewrites) {
        self.change(Visit::New, |state| {
            state.options.rewrites = Some(rewrites);
            (state.step, state.diff) = (Rewrites::PASS.into(), true);
            State { against: state.against, follow: state.follow, .. } = State::default();
        });
    }

    pub fn drop_rewrites(self) {
        self.change(Visit::New, |state| state.options.rewrites = None);
        self.announce_undoable("The rewrites are closed, and no longer applied.".into());
    }
}
