//! A person's own patterns or script, beside the source.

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
