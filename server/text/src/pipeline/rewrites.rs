//! Where in a pipeline a request's own rewrites are applied.

use super::Entry;
use lowerdeck_api::{Request, Rewrites};

impl Entry {
    pub fn applies_rewrites(&self) -> bool {
        self.name == Rewrites::PASS
    }
}

/// What has to run before `entries`, for a request's rewrites to be applied.
pub fn due_rewrites(request: &Request, entries: &[Entry]) -> Option<Entry> {
    let is_due = request.given_rewrites().is_some() && !entries.iter().any(Entry::applies_rewrites);
    is_due.then(|| Entry::named(Rewrites::PASS))
}
