//! Provenance in LLVM IR and assembly, where debug line numbers do what locations do in MLIR.
//!
//! Line tables do not change the code, so the n-th instruction here is the n-th of the step's text.

use super::lineage::Edges;
use crate::{
    backend::{self, Subject},
    replay::Replay,
};
use itertools::Itertools;
use lowerdeck_mlir::{NativePass, Op};
use std::collections::HashMap;

/// The edges of each of `texts`: LLVM IR, optimized LLVM IR and assembly or PTX, or the first of
/// those. The module's ops are marked with `lines`.
pub fn follow(replay: &Replay, lines: &Lines, texts: &[&str]) -> Vec<Edges> {
    let mut steps = Vec::new();
    let mut functions: HashMap<_, _> = (lines.iter())
        .filter(|(op, _)| op.name() == "llvm.func")
        .filter_map(|&(op, line)| Some((op.symbol()?, line)))
        .collect();
    let mut add = |text: &str, instructions: Vec<u32>, parents: Vec<Vec<u32>>| {
        let defined = definitions(text, &functions);
        let heads = defined.iter().map(|(name, &line)| (line, functions[name]));
        let mut edges: Edges = heads.collect();
        if instructions.len() == parents.len() {
            let pairs = instructions.into_iter().zip(parents);
            edges.extend(pairs.flat_map(|(line, of)| of.into_iter().map(move |at| (line, at))));
        }
        functions = defined;
        steps.push(edges);
    };
    let mut work = || {
        let (task, root) = (&replay.task, replay.root());
        NativePass::build(&[], "ensure-debug-info-scope-on-llvm-func", "")?.first()?.run(root);
        let backend = backend::for_module(root);
        let Subject { op, machine } = backend.subject(root, task).ok()?;
        let mut module = backend::translate(op, &machine, task.request()).ok()?;
        if op == root {
            module.set_weights_aside();
        }
        let translated = ir_instructions(texts.first()?);
        add(texts[0], translated.clone(), module.debug_lines());

        let optimized = ir_instructions(texts.get(1)?);
        module.set_debug_lines(&translated);
        backend.optimize(&mut module, task).ok()?;
        add(texts[1], optimized.clone(), module.debug_lines());

        let plain = texts.get(2)?;
        module.set_debug_lines(&optimized);
        let (instructions, parents) = align(plain, &module.assembly().ok()?);
        add(plain, instructions, parents);
        Some(())
    };
    work();
    steps
}

fn numbered(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().zip(1..)
}

/// An instruction is indented by two. The cases of a `switch` have more, and then a `]`.
fn ir_instructions(text: &str) -> Vec<u32> {
    let is_one = |line: &str| line.strip_prefix("  ").is_some_and(|it| !it.starts_with([' ', ']']));
    numbered(text).filter(|(line, _)| is_one(line)).map(|(_, number)| number).collect()
}

/// Where each of these functions begins, in LLVM IR or in assembly.
fn definitions(text: &str, known: &HashMap<String, u32>) -> HashMap<String, u32> {
    let named = numbered(text).filter_map(|(line, number)| {
        let name = match line.starts_with("define ") {
            true => line.split_once('@')?.1.split_once('(')?.0,
            false => line.split_once(':')?.0,
        };
        Some((known.get_key_value(name.trim_matches('"'))?.0.clone(), number))
    });
    named.collect()
}

/// Pairs each instruction of the plain assembly with the line in effect at its twin.
fn align(plain: &str, with_lines: &str) -> (Vec<u32>, Vec<Vec<u32>>) {
    let mnemonic = |line| backend::instruction(line)?.split_whitespace().next();
    let (mut current, mut twins) = (0, Vec::new());
    for line in with_lines.lines() {
        if let Some(place) = line.strip_prefix("\t.loc\t") {
            current = place.split_whitespace().nth(1).and_then(|it| it.parse().ok()).unwrap_or(0);
        }
        twins.extend(mnemonic(line).map(|name| (name, current)));
    }
    let own = numbered(plain).filter_map(|(line, at)| Some((mnemonic(line)?, at))).collect_vec();
    // LLVM means the two to be the same code, and where they are not, the rest still pairs up.
    let [a, b] = [&own, &twins].map(|list| list.iter().map(|(name, _)| *name).collect_vec());
    let same = similar::capture_diff_slices(similar::Algorithm::Myers, &a, &b).into_iter();
    let same = same.filter(|change| change.tag() == similar::DiffTag::Equal);
    let pairs = same.flat_map(|change| change.old_range().zip(change.new_range()));
    pairs
        .filter(|&(_, twin)| twins[twin].1 > 0)
        .map(|(at, twin)| (own[at].1, vec![twins[twin].1]))
        .unzip()
}

/// Each op of a module with its line, in the order of the text.
pub type Lines = Vec<(Op, u32)>;
