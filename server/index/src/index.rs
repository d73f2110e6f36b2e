//! Shards, joined and ready for questions.

use crate::{
    Shard, Trees,
    cpp::{Symbol, Symbols},
    pairing,
    records::{Id, Records},
    search::Search,
    tablegen::syntax::Syntax,
    text::{Milestones, Text},
};
use lowerdeck_api::browser::{IndexProblem, IndexStatus, Kind};
use moka::{policy::EvictionPolicy, sync::Cache};
use std::{collections::HashMap, sync::Arc};

/// Memory for the files that were read last.
const TEXT_BYTES: u64 = 16 << 20;

pub struct Index {
    pub(crate) trees: Trees,
    pub(crate) records: Records,
    pub(crate) symbols: Symbols,
    /// The record that each class was generated from.
    pub(crate) origins: HashMap<Symbol, Id>,
    /// A `.td` file and a header, for each class that the one made in the other.
    pub(crate) couples: HashMap<(String, String), u32>,
    pub(crate) search: Search,
    pub(crate) problems: Vec<IndexProblem>,
    milestones: HashMap<String, Milestones>,
    texts: Cache<String, Arc<Text>>,
}

impl Index {
    /// Of two records with one name, the one in the earlier shard has the page. `passes` are names
    /// and summaries, so that a pass with no TableGen is found too.
    pub fn new(trees: Trees, shards: Vec<Shard>, passes: &[(String, String)]) -> Self {
        let mut all = Shard::default();
        for shard in shards {
            all.entries.extend(shard.entries);
            all.declarations.extend(shard.declarations);
            all.milestones.extend(shard.milestones);
            all.problems.extend(shard.problems);
        }
        let included = |from: &str, name: &str| trees.included(from, name).map(str::to_owned);
        let symbols = Symbols::new(all.declarations, included);
        let mut records = Records::new(all.entries);
        let (mut origins, mut couples) = (HashMap::new(), HashMap::new());
        for id in records.ids() {
            let head = records.head(id);
            let classes = pairing::classes(&symbols, head, &head.definition.file);
            for (class, _) in &classes {
                origins.entry(class.symbol).or_insert(id);
                let files = (head.definition.file.clone(), symbols.path(class).to_owned());
                *couples.entry(files).or_default() += 1;
            }
            if let Some((class, _)) = classes.first().filter(|_| head.kind == Kind::Op) {
                records.add_interfaces(id, symbols.typed(class));
            }
        }
        let search = Search::new(&trees, &records, &symbols, &origins, passes);
        let texts =
            Cache::builder().max_capacity(TEXT_BYTES).eviction_policy(EvictionPolicy::lru());
        let texts = texts.weigher(|_, text: &Arc<Text>| text.all.len() as u32).build();
        let Shard { problems, milestones, .. } = all;
        Self { trees, records, symbols, origins, couples, search, problems, milestones, texts }
    }

    pub fn status(&self) -> IndexStatus {
        IndexStatus {
            ready: true,
            files: self.trees.files.len() as u32,
            records: self.records.ids().len() as u32,
            ops: self.records.of_kind(Kind::Op).count() as u32,
            problems: self.problems.clone(),
            ..IndexStatus::default()
        }
    }

    pub(crate) fn text(&self, path: &str) -> Option<Arc<Text>> {
        self.texts.optionally_get_with_by_ref(path, || {
            let text = self.trees.read(path).ok().map(Arc::new);
            // The cache evicts in batches, and a batch of large headers is too much.
            self.texts.run_pending_tasks();
            text
        })
    }

    /// Some lines of a C++ file, and a few around them.
    pub(crate) fn excerpt(&self, path: &str, first: u32, last: u32) -> Option<Arc<Text>> {
        let (range, skipped) = self.milestones.get(path)?.around(first, last)?;
        let text = Text::from_bytes(path, self.trees.part(path, range).ok()?);
        Some(Arc::new(text.after_lines(skipped)))
    }

    pub(crate) fn syntax(&self, path: &str) -> Option<Syntax> {
        self.text(path).map(Syntax::new)
    }
}
