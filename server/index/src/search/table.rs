//! All that can be found, with the keys to find it by.

use super::score::{Key, Query, Vocabulary};
use crate::{
    Trees,
    cpp::{Declared, Symbol, Symbols},
    records::{Id, Records},
};
use itertools::Itertools;
use lowerdeck_api::browser::Kind;
use std::{cmp::Reverse, collections::HashMap};

const MAX_NAMESAKES: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Thing {
    Record(Id),
    Cpp(Symbol),
    /// The key is its path.
    File,
    OtherPass(u32),
}

pub struct Candidate {
    pub key: Key,
    pub thing: Thing,
    pub kind: Kind,
    /// Settles ties, and nearly ties.
    bias: i16,
}

#[derive(Default)]
pub struct Search {
    candidates: Vec<Candidate>,
    /// Generated ones, by their own names in lower case. They are too many to score, so a query must
    /// spell a part of that name.
    members: HashMap<String, Vec<Candidate>>,
    vocabulary: Vocabulary,
    /// The passes that have no record, with their summaries.
    pub other_passes: Vec<(String, String)>,
}

fn bias(kind: Kind) -> i16 {
    match kind {
        Kind::Op | Kind::Pass | Kind::Dialect => 40,
        Kind::Type | Kind::Attribute | Kind::Interface | Kind::Trait => 32,
        Kind::Class | Kind::Enum => 20,
        Kind::Record => 16,
        Kind::File => 12,
        _ => 0,
    }
}

impl Search {
    pub fn new(
        trees: &Trees,
        records: &Records,
        symbols: &Symbols,
        origins: &HashMap<Symbol, Id>,
        passes: &[(String, String)],
    ) -> Self {
        let mut search = Self::default();
        // `constant` should be arith's: the more passes load a dialect, the more people mean it.
        let needed = records.ids().flat_map(|id| &records.head(id).dependencies);
        let needed = needed.filter_map(|class| records.dialect_of(class));
        let needed = needed.counts_by(|id| &*records.head(id).name);
        for id in records.ids() {
            let head = records.head(id);
            let fame = match &*head.dialect {
                "builtin" => 12,
                // Passes load it to lower to it, not because people write it.
                "llvm" => 4,
                dialect => needed.get(dialect).map_or(0, |count| (count * count).ilog2() as i16),
            };
            // A trait's class is written by hand, and is found as itself.
            let class = Some(&head.cpp_class).filter(|_| head.kind != Kind::Trait);
            let names = [&head.name, &head.record].into_iter().dedup().chain(class);
            for (place, name) in names.filter(|name| !name.is_empty()).enumerate() {
                search.add(name, Thing::Record(id), head.kind, fame - 4 * place.min(1) as i16);
            }
        }
        let others = passes.iter().filter(|(name, _)| records.exact(Kind::Pass, name).is_none());
        for (number, pass) in others.enumerate() {
            search.add(&pass.0, Thing::OtherPass(number as u32), Kind::Pass, 0);
            search.other_passes.push(pass.clone());
        }
        // What most classes have, such as `getODSOperands`, is boilerplate.
        let is_member = |it: &&Declared| {
            let class = symbols.name(symbols.owner(it.symbol.scope));
            (it.kind, it.depth) == (Kind::Function, 1)
                && symbols.path(it).ends_with(".h.inc")
                && !class.contains("Adaptor")
                && !symbols.name(it.symbol).ends_with("AttrName")
        };
        let members =
            symbols.all().iter().filter(is_member).counts_by(|it| symbols.name(it.symbol));
        let listed = symbols.all().iter().filter(|it| {
            let (name, is_generated) =
                (symbols.name(it.symbol), symbols.path(it).ends_with(".inc"));
            let is_wanted = match it.kind {
                Kind::Class | Kind::Enum => it.depth == 0 || !is_generated,
                Kind::Function if name.starts_with("operator") => false,
                Kind::Function => !is_generated || is_member(it) && members[name] <= MAX_NAMESAKES,
                Kind::Alias | Kind::Macro => !is_generated && it.depth == 0,
                _ => false,
            };
            let is_constructor = symbols.name(symbols.owner(it.symbol.scope)) == name;
            is_wanted && !it.qualified && !name.contains(['<', '~']) && !is_constructor
        });
        for declared in listed.unique_by(|declared| declared.symbol) {
            let name = symbols.full_name(declared.symbol);
            let is_helper = origins.contains_key(&declared.symbol) && name.contains("Adaptor");
            let penalty = if is_helper { -40 } else { -2 * i16::from(declared.depth) };
            search.add(&name, Thing::Cpp(declared.symbol), declared.kind, penalty);
            if is_member(&declared) {
                let namesakes = search.members.entry(symbols.name(declared.symbol).to_lowercase());
                namesakes.or_default().extend(search.candidates.pop());
            }
        }
        trees.paths().for_each(|path| search.add(path, Thing::File, Kind::File, 0));
        search.candidates.shrink_to_fit();
        search
    }

    /// The best first: `limit` of them, if there are so many, and perhaps more.
    pub fn find(&self, query: &str, kind: Option<Kind>, limit: usize) -> Vec<&Candidate> {
        let last = query
            .trim()
            .trim_end_matches("()")
            .rsplit([':', ' ', '.'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let members = self.members.iter().filter(|it| last.len() >= 4 && it.0.contains(&last));
        let Some(query) = Query::new(query, &self.vocabulary) else {
            return Vec::new();
        };
        let candidates = self.candidates.iter().chain(members.flat_map(|it| it.1));
        let candidates = candidates.filter(|it| kind.is_none_or(|kind| kind == it.kind));
        let scored = candidates.filter_map(|it| Some((query.score(&it.key)? + it.bias, it)));
        // A record has up to three keys.
        let best = scored.k_smallest_by_key(3 * limit, |(score, it)| {
            (Reverse(*score), it.key.name.len(), &it.key.name)
        });
        let best = best.map(|(_, it)| it);
        best.unique_by(|it| (it.thing, (it.thing == Thing::File).then_some(&it.key.name))).collect()
    }

    fn add(&mut self, name: &str, thing: Thing, kind: Kind, extra: i16) {
        let key = Key::new(name, kind == Kind::File, &mut self.vocabulary);
        self.candidates.push(Candidate { key, thing, kind, bias: bias(kind) + extra });
    }
}
