//! Each choice as text, declared once for both the address and the options menu.

use super::{State, Study, rewrites::starter};
use crate::{packing, trace::View, units::joined};
use lowerdeck_api::{
    Input, Language, Request, RewriteLanguage, Rewrites, RunRequest, StepKind, Target,
};
use std::{ops::RangeInclusive, str::FromStr};

pub struct Field {
    /// Its name in the address. Where the API has the same field, the same name.
    pub key: &'static str,
    /// Absent for a choice that has a control of its own.
    pub menu: Option<MenuEntry>,
    /// Empty for the default.
    pub get: fn(&State) -> String,
    pub set: fn(&mut State, &str) -> Result<(), String>,
}

#[derive(Clone, Copy)]
pub struct MenuEntry {
    pub group: &'static str,
    pub label: &'static str,
    /// What it is for a GPU, where that is something else.
    pub gpu_label: Option<&'static str>,
    pub control: Control,
}

#[derive(Clone, Copy)]
pub enum Control {
    /// With what an empty box stands for.
    Text(&'static str),
    /// With whether it is on by default.
    Switch(bool),
}

/// A field whose text comes from `$show` and whose value comes from `$read`.
macro_rules! field {
    ($key:literal, $($path:ident).+, $show:expr, $read:expr) => {
        Field {
            key: $key,
            menu: None,
            get: |state| $show(&state.$($path).+),
            set: |state, text| $read(text).map(|value| state.$($path).+ = value),
        }
    };
    ($key:literal, switch $($path:ident).+) => {
        field!($key, $($path).+, show_switch, read_switch)
    };
    ($key:literal, text $($path:ident).+) => {
        field!($key, $($path).+, String::clone, read_text)
    };
    ($key:literal, $($path:ident).+, named $names:expr) => {
        field!($key, $($path).+, |it| show_name(it, &$names), |text| read_name(text, &$names))
    };
    ($key:literal, $($path:ident).+) => {
        field!($key, $($path).+, show, read)
    };
    ($key:literal, $($path:ident).+ in $range:expr) => {
        field!($key, $($path).+, show, |text| read_within(text, $range))
    };
    ($key:literal, $($path:ident).+, factors to $most:expr) => {
        field!($key, $($path).+, show_factors, |text| read_factors(text, $most))
    };
}

// The first of each is the default.
const TARGETS: [(&str, Target); 2] = [("cpu", Target::Cpu), ("gpu", Target::Gpu)];
const LANGUAGES: [(&str, Language); 3] =
    [("mlir", Language::Mlir), ("graphdef", Language::Graphdef), ("log", Language::Log)];
const VIEWS: [(&str, View); 5] = [
    ("ir", View::Ir),
    ("graph", View::Graph),
    ("dialects", View::Dialects),
    ("candidates", View::Candidates),
    ("compare", View::Compare),
];
const KINDS: [(&str, Option<StepKind>); 4] = [
    ("mlir", None),
    ("llvm-ir", Some(StepKind::LlvmIr)),
    ("asm", Some(StepKind::Asm)),
    ("ptx", Some(StepKind::Ptx)),
];
const REWRITES: [(&str, Option<RewriteLanguage>); 3] = [
    ("none", None),
    ("pdll", Some(RewriteLanguage::Pdll)),
    ("transform", Some(RewriteLanguage::Transform)),
];

const TUNING: &str = "Tiling and unrolling";

pub static FIELDS: &[Field] = &[
    field!("elem_type", program.options.elem_type),
    field!("output_type", program.options.output_type),
    field!("target", program.options.target, named TARGETS),
    field!("gpu_arch", program.options.gpu_arch),
    field!("simulate", switch call.simulate),
    field!("language", program.options.language, named LANGUAGES),
    field!("log", log.id),
    field!("name", text log.name),
    field!("toolchain", program.options.toolchain),
    field!("pipeline", program.options.pipeline),
    field!("rewrites", program.options.rewrites, show_rewrites, read_rewrites),
    field!("entry", call.entry),
    field!("step", text viewing.step),
    field!("view", viewing.view, named VIEWS),
    field!("follow", text viewing.follow),
    field!("word", switch viewing.whole_word),
    field!("op", viewing.op),
    field!("value", viewing.value),
    field!("function", text viewing.function),
    field!("diff", switch viewing.diff),
    field!("against", text viewing.against),
    field!("split", switch viewing.side_by_side),
    field!("compared", panes.compared, named KINDS),
    field!("wide", switch panes.wide),
    field!("edit", switch panes.edit_passes),
    field!("wrap", switch viewing.wrap),
    field!("generic", switch program.options.print.generic),
    field!("unchanged", switch viewing.unchanged),
    field!("results", panes.study, show_study, read_study),
    field!("from", text panes.plot_from),
    field!("to", text panes.plot_to),
    field!("tile_size", program.options.tile_size, factors to Request::MAX_TILE_SIZE)
        .text(TUNING, "Tile size", "kernel's own")
        .on_gpu("Threads in a block"),
    field!("unroll_factors", program.options.unroll_factors, factors to Request::MAX_UNROLL)
        .text(TUNING, "Unroll factors", "kernel's own")
        .on_gpu("Elements per thread"),
    field!("allow_unregistered", switch program.options.allow_unregistered)
        .switch("Source", "Allow unregistered dialects"),
    field!("specialize", switch program.options.specialize)
        .switch("Source", "Specialize to the inputs"),
    field!("part", program.options.part in 1..=1_000_000).text(
        "Source",
        "Part (// -----)",
        "whole",
    ),
    field!("split_marker", program.options.split_marker).text(
        "Source",
        "Marker of parts",
        "// -----",
    ),
    field!("locations", switch program.options.print.locations).switch("Printing", "Locations"),
    field!("elide", program.options.print.elide in 0..=1_000_000_000).text(
        "Printing",
        "Elide constants over",
        "never",
    ),
    field!("opt_level", program.options.opt_level in 0..=3).text("LLVM", "Optimization level", "2"),
    field!("llvm_passes", program.options.llvm_passes).text("LLVM", "LLVM's passes", "by level"),
    field!("cpu", program.options.cpu).text("LLVM", "CPU", "host"),
    field!("fast_math", switch program.options.fast_math).switch("LLVM", "Fast math"),
    field!("checks", call.skips_checks, show_off, read_off).in_menu(
        "Run",
        "Checks",
        Control::Switch(true),
    ),
    field!("threads", call.threads in 1..=RunRequest::MAX_THREADS).text("Run", "Threads", "all"),
    field!("repeat", call.repeat in 1..=RunRequest::MAX_REPEAT).text("Run", "Calls to time", "100"),
];

pub fn named(key: &str) -> &'static Field {
    FIELDS.iter().find(|field| field.key == key).expect("a key of the table")
}

/// Sets what a query names, and says which of its values were wrong.
pub fn apply(query: &str, state: &mut State) -> Vec<String> {
    let mut faults = Vec::new();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        let input = key.strip_prefix("in").and_then(|n| n.parse::<usize>().ok()?.checked_sub(1));
        if let Some(index) = input {
            state.call.inputs.insert(index, value.into_owned());
        } else if let Some(rewrites) =
            state.program.options.rewrites.as_mut().filter(|_| key == "script")
        {
            match packing::unpack(&value) {
                Some(text) => rewrites.text = text,
                None => faults.push("The rewrites in the address are damaged or cut short.".into()),
            }
        } else if let Some(field) = FIELDS.iter().find(|field| field.key == key)
            && let Err(cause) = (field.set)(state, &value)
        {
            faults.push(format!("`{key}` in the address is ignored: {cause}."));
        }
    }
    faults
}

impl Field {
    /// Why the text is no value of this field.
    pub fn fault_in(&self, text: &str) -> Option<String> {
        (self.set)(&mut State::default(), text).err()
    }

    const fn in_menu(self, group: &'static str, label: &'static str, control: Control) -> Self {
        Self { menu: Some(MenuEntry { group, label, gpu_label: None, control }), ..self }
    }

    const fn switch(self, group: &'static str, label: &'static str) -> Self {
        self.in_menu(group, label, Control::Switch(false))
    }

    const fn text(self, group: &'static str, label: &'static str, default: &'static str) -> Self {
        self.in_menu(group, label, Control::Text(default))
    }

    const fn on_gpu(self, label: &'static str) -> Self {
        let entry = self.menu.expect("a field of the menu");
        Self { menu: Some(MenuEntry { gpu_label: Some(label), ..entry }), ..self }
    }
}

fn show<T: ToString>(value: &Option<T>) -> String {
    value.as_ref().map(T::to_string).unwrap_or_default()
}

fn read<T: FromStr<Err: ToString>>(text: &str) -> Result<Option<T>, String> {
    let value = (!text.is_empty()).then(|| text.parse());
    value.transpose().map_err(|cause: T::Err| cause.to_string())
}

fn read_text(text: &str) -> Result<String, String> {
    Ok(text.to_owned())
}

fn read_within<T>(text: &str, range: RangeInclusive<T>) -> Result<Option<T>, String>
where
    T: FromStr<Err: ToString> + PartialOrd + std::fmt::Display,
{
    let value = read(text).ok().filter(|value| value.as_ref().is_none_or(|n| range.contains(n)));
    value.ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()))
}

fn show_switch(on: &bool) -> String {
    if *on { "1" } else { "" }.into()
}

fn read_switch(text: &str) -> Result<bool, String> {
    Ok(!matches!(text, "" | "0" | "false"))
}

/// For a switch that is on by default.
fn show_off(off: &bool) -> String {
    if *off { "0" } else { "" }.into()
}

fn read_off(text: &str) -> Result<bool, String> {
    Ok(!text.is_empty() && !read_switch(text)?)
}

fn show_name<T: PartialEq>(value: &T, names: &[(&str, T)]) -> String {
    names[1..].iter().find(|named| named.1 == *value).map_or("", |named| named.0).into()
}

fn read_name<T: Copy>(text: &str, names: &[(&str, T)]) -> Result<T, String> {
    let named = names.iter().find(|named| text.is_empty() || named.0.eq_ignore_ascii_case(text));
    let all = || names.iter().map(|named| named.0).collect::<Vec<_>>().join(" or ");
    named.map(|named| named.1).ok_or_else(all)
}

fn show_rewrites(rewrites: &Option<Rewrites>) -> String {
    show_name(&rewrites.as_ref().map(|it| it.language), &REWRITES)
}

/// A text other than the starter has a place of its own in the address.
fn read_rewrites(text: &str) -> Result<Option<Rewrites>, String> {
    Ok(read_name(text, &REWRITES)?.map(starter))
}

fn show_study(study: &Study) -> String {
    if *study == Study::default() { String::new() } else { study.title().to_lowercase() }
}

fn read_study(text: &str) -> Result<Study, String> {
    let named = Study::ALL.into_iter().find(|study| study.title().eq_ignore_ascii_case(text));
    named
        .or(text.is_empty().then(Study::default))
        .ok_or("values, speed, plot, sweep, bisect, reduce or test".into())
}

fn show_factors(factors: &Option<Vec<u64>>) -> String {
    joined(factors.as_deref().unwrap_or_default(), ",")
}

fn read_factors(text: &str, most: u64) -> Result<Option<Vec<u64>>, String> {
    let fits = |factors: &Vec<u64>| {
        lowerdeck_api::element_count(factors).is_some_and(|product| (1..=most).contains(&product))
    };
    let factors = Input::parse_shape(text).ok().filter(fits);
    let factors =
        factors.ok_or_else(|| format!("whole numbers, with a product from 1 to {most}"))?;
    Ok((!factors.is_empty()).then_some(factors))
}
