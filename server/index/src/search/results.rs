//! What a search found, as the API gives it.

use super::table::{Candidate, Thing};
use crate::{Index, text::cut};
use lowerdeck_api::browser::{Kind, SearchResult, SearchResults, escaped};

impl Index {
    pub fn search(&self, query: &str, kind: Option<Kind>, limit: usize) -> SearchResults {
        let best = self.search.find(query, kind, limit).into_iter();
        SearchResults { results: best.filter_map(|it| self.result(it)).take(limit).collect() }
    }

    fn result(&self, candidate: &Candidate) -> Option<SearchResult> {
        let name = candidate.key.name.to_string();
        let found = SearchResult { name, kind: candidate.kind, ..SearchResult::default() };
        Some(match candidate.thing {
            Thing::Record(id) => {
                let (link, place) = (self.records.link(id), &self.records.head(id).definition);
                SearchResult {
                    matched: Some(found.name).filter(|matched| *matched != link.name),
                    name: link.name,
                    kind: link.kind,
                    file: place.file.clone(),
                    line: place.line,
                    page: link.page,
                    summary: cut(&link.summary, 160),
                }
            }
            Thing::Cpp(symbol) => {
                let place = self.symbols.place(self.symbols.declarations(symbol).next()?);
                SearchResult { page: place.page(), file: place.file, line: place.line, ..found }
            }
            Thing::File => {
                let page = format!("browse/{}", escaped(&found.name));
                SearchResult { file: found.name.clone(), line: 1, page, ..found }
            }
            Thing::OtherPass(number) => {
                let summary = self.search.other_passes[number as usize].1.clone();
                SearchResult { page: format!("passes/{}", escaped(&found.name)), summary, ..found }
            }
        })
    }
}
