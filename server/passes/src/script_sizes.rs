//! The numbers of a transform script that can be set from outside it.

use itertools::Itertools;
use lowerdeck_api::script::ScriptSize;
use lowerdeck_mlir::{
    AttributeExt, Failure, Op, Options, Pass, attribute_type, integer_attr, integers_attr,
};
use lowerdeck_text::words;
use std::collections::HashMap;

pub const PASS: Pass = Pass {
    name: "set-script-sizes",
    summary: "Change sizes in the module's transform script",
    options: &[("sizes", "", "Each as `NAME:NUMBER`, with commas between")],
    run: |module, options: &Options| {
        Sizes::of(module, |_| None).set(options.text("sizes")).map_err(|it| Failure::at(module, it))
    },
};

/// Upstream's ops have their sizes under these. A zero there leaves a loop alone.
const LISTS: [&str; 5] = [
    "static_sizes",
    "static_tile_sizes",
    "static_num_threads",
    "static_vector_sizes",
    "tile_sizes",
];

struct Place {
    op: Op,
    attribute: &'static str,
    /// In a list.
    at: Option<usize>,
    size: ScriptSize,
}

pub struct Sizes(Vec<Place>);

impl Sizes {
    /// `written` gives the name that an op's result has in the script's text.
    pub fn of(script: Op, written: impl Fn(Op) -> Option<String>) -> Self {
        let (mut places, mut counts) = (Vec::new(), HashMap::<String, usize>::new());
        for op in script.walk().into_iter().filter(|op| op.dialect() == "transform") {
            let mut found = numbers(op);
            if found.is_empty() {
                continue;
            }
            let stem = op.text_attribute("name").or_else(|| written(op));
            let stem =
                stem.unwrap_or_else(|| op.name().rsplit('.').next().unwrap_or_default().into());
            let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "_");
            let count = counts.entry(stem.clone()).and_modify(|it| *it += 1).or_insert(1);
            let stem = if *count == 1 { stem } else { format!("{stem}_{count}") };
            for place in &mut found {
                place.size.name = place.at.map_or(stem.clone(), |at| format!("{stem}.{at}"));
            }
            places.extend(found);
        }
        Self(places)
    }

    pub fn list(&self) -> Vec<ScriptSize> {
        self.0.iter().map(|place| place.size.clone()).collect()
    }

    /// `text` is `rows:4,depth:256`. An error is a whole message.
    pub fn set(&mut self, text: &str) -> Result<(), String> {
        for setting in text.split(',').filter(|it| !it.is_empty()) {
            let read =
                setting.split_once(':').and_then(|(name, it)| Some((name, it.parse().ok()?)));
            let (name, value): (_, i64) = read.filter(|it| it.1 > 0).ok_or_else(|| {
                format!("`{setting}` is no size. Write a name, a colon and a number from 1 up.")
            })?;
            let Some(at) = self.0.iter().position(|it| it.size.name == name) else {
                let near = words::did_you_mean(name, self.0.iter().map(|it| it.size.name.as_str()));
                return Err(format!("The script has no size `{name}`.{near}"));
            };
            self.0[at].set(value);
        }
        Ok(())
    }
}

impl Place {
    fn set(&mut self, value: i64) {
        let Some(old) = self.op.attribute(self.attribute) else { return };
        let new = match self.at {
            None => integer_attr(value, attribute_type(old)),
            Some(at) => {
                let mut list = self.op.integers(self.attribute);
                list[at] = Some(value);
                integers_attr(&list)
            }
        };
        self.op.set_attribute(self.attribute, new);
        self.size.value = value;
    }
}

fn numbers(op: Op) -> Vec<Place> {
    let options = op.attribute("options").and_then(AttributeExt::as_array).into_iter().flatten();
    let options = options.filter_map(|it| it.as_integer()?.try_into().ok()).collect_vec();
    let place = |attribute, at, value: Option<i64>| {
        let size = ScriptSize { name: String::new(), value: value?, options: options.clone() };
        (size.value > 0).then_some(Place { op, attribute, at, size })
    };
    let single = match op.name() {
        "transform.param.constant" => "value",
        "transform.tune.knob" => "selected",
        _ => "factor",
    };
    let listed = LISTS.into_iter().flat_map(|list| {
        op.integers(list)
            .into_iter()
            .enumerate()
            .filter_map(move |(at, it)| place(list, Some(at), it))
    });
    place(single, None, op.integer(single)).into_iter().chain(listed).collect()
}
