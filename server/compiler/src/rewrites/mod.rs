//! A request's own rewrites, PDLL patterns or a transform script, as the pass `apply-rewrites`.

mod patterns;
mod pdll;
mod places;
mod script;

pub use pdll::{Translation, pdll_input};
pub use places::FILE as PATTERNS_FILE;

use lowerdeck_api::{Position, RewriteLanguage, Rewrites};
use lowerdeck_mlir::{Location, Op, Raised};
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
    pub fn apply(&self, module: Op) -> Vec<Raised> {
        match self.language {
            RewriteLanguage::Transform => script::apply(&self.source, module),
            RewriteLanguage::Pdll => pdll::read(&self.source, self.translation.as_ref())
                .map_or_else(|errors| errors, |patterns| patterns::apply(patterns, module)),
        }
    }

    /// The place in the rewrites as submitted, if the location is in them.
    pub fn position_of(&self, at: Location) -> Option<Position> {
        Some(self.source.position(places::offset_of(&self.source, at)?))
    }
}
