//! Which words of TableGen and of C++ light up together when one of them is chosen.

use super::glue::Code;
use leptos::prelude::*;
use lowerdeck_api::browser::{Mark, Pair};

/// A place that a person chose. Column 0 stands for the whole line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Choice {
    /// From `310:52`, as in the address.
    pub fn parse(file: &str, place: &str) -> Option<Self> {
        let (line, column) = place.split_once(':').unwrap_or((place, "0"));
        Some(Self { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
    }

    /// In columns, if the mark is on this line.
    fn distance(&self, mark: &Mark) -> Option<u32> {
        let nearest = self.column.clamp(mark.column, mark.column + mark.length);
        (mark.file == self.file && mark.line == self.line).then(|| nearest.abs_diff(self.column))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lighting {
    /// The word of TableGen; empty if nothing is lit.
    pub label: String,
    /// The main mark of each file comes before its others.
    pub lit: Vec<Mark>,
    /// All that can be chosen nearby.
    paired: Vec<Mark>,
}

impl Lighting {
    /// Lights the pairs that are nearest to the choice on its line, or else `otherwise`.
    pub fn of(pairs: &[Pair], choice: Option<&Choice>, otherwise: Option<&Pair>) -> Self {
        let distance = |pair: &Pair| marks(pair).filter_map(|mark| choice?.distance(mark)).min();
        let chosen: Vec<_> = match pairs.iter().filter_map(distance).min() {
            Some(least) => pairs.iter().filter(|pair| distance(pair) == Some(least)).collect(),
            None => otherwise.into_iter().collect(),
        };
        let mut lit: Vec<Mark> = Vec::new();
        for mark in chosen.iter().flat_map(|pair| marks(pair)) {
            if !lit.contains(mark) {
                lit.push(mark.clone());
            }
        }
        let label = chosen.first().map(|pair| pair.label.clone()).unwrap_or_default();
        Self { label, lit, paired: pairs.iter().flat_map(marks).cloned().collect() }
    }

    pub fn lit_in(&self, file: &str) -> Vec<Mark> {
        self.lit.iter().filter(|mark| mark.file == file).cloned().collect()
    }

    pub fn show(&self, code: Code, file: &str) {
        let paired: Vec<_> = self.paired.iter().filter(|it| it.file == file).cloned().collect();
        code.light(&self.lit_in(file), &paired);
    }
}

fn marks(pair: &Pair) -> impl Iterator<Item = &Mark> {
    pair.sources.iter().chain(&pair.generated)
}

/// Says what is lit in a file, and goes from each of those words to the next.
#[component]
pub fn LitWords(lighting: Memo<Lighting>, file: String, code: Code) -> impl IntoView {
    move || {
        let lighting = lighting.read();
        let marks = lighting.lit_in(&file);
        let (count, at) = (marks.len(), RwSignal::new(0));
        let next = move |_| {
            at.set((at.get() + 1) % count);
            code.view().reveal(marks[at.get()].line, marks[at.get()].column);
        };
        let button = view! {
            <button class="quiet" title="Go to the next lit word" on:click=next>
                {move || format!("{} of {count} ↓", at.get() + 1)}
            </button>
        };
        (count > 0).then(|| {
            view! {
                <code class="lit">{lighting.label.clone()}</code>
                {(count > 1).then_some(button)}
            }
        })
    }
}
