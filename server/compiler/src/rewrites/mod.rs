//! A request's own rewrites, PDLL patterns or a transform script, as the pass `apply-rewrites`.

mod parts;
mod patterns;
mod pdll;
mod places;
mod ran;
mod script;

pub use parts::Part;
pub use pdll::{Translation, pdll_input};
pub use places::FILE as PATTERNS_FILE;
pub use ran::Ran;
pub use script::follow_interpreter;

use lowerdeck_api::{Position, RewriteLanguage, Rewrites};
use lowerdeck_mlir::{Location, Op};
use lowerdeck_text::source::Source;

pub struct Rewriter {
    language: RewriteLanguage,
    source: Source,
    translation: Option<Translation>,
}

impl Rewriter {
    /// PDLL needs its `translation`.
    pub fn new(rewrites: &Rewrites, translation: Option<Translation>) -> Self {
        Self { language: rewrites.language, source: Source::new(&rewrites.text, None), translation }
    }

    /// Unless one of the remarks is an error, the module is then rewritten and valid.
    pub fn apply(&self, module: Op, sizes: &str, most_parts: usize) -> Ran {
        match self.language {
            RewriteLanguage::Transform => script::apply(&self.source, module, sizes, most_parts),
            RewriteLanguage::Pdll => pdll::read(&self.source, self.translation.as_ref())
                .map_or_else(|errors| errors, |patterns| patterns::apply(patterns, module))
                .into(),
        }
    }

    /// The place in the rewrites as submitted, if the location is in them.
    pub fn position_of(&self, at: Location) -> Option<Position> {
        Some(self.source.position(places::offset_of(&self.source, at)?))
    }
}
