//! Keeps a function whole while its ops are cut: its arguments, its results and its type.

use itertools::Itertools;
use lowerdeck_text::generic::{Op, Value, types_of};
use std::{collections::HashSet, sync::Arc};

const TYPE: &str = "function_type = ";

pub fn is_function(op: &Op) -> bool {
    op.blocks().next().is_some()
        && op.properties.iter().chain(&op.attributes).any(|it| it.starts_with(TYPE))
}

pub fn is_return(op: &Op) -> bool {
    op.name.ends_with(".return")
}

fn returns(function: &mut Op) -> impl Iterator<Item = &mut Op> {
    function.blocks_mut().filter_map(|it| it.ops.last_mut()).filter(|it| is_return(it))
}

/// One value, at its place in each return, or else all of them.
pub fn withhold(function: &mut Op, value: Option<usize>) {
    let place =
        returns(function).find_map(|it| it.operands.iter().position(|it| Some(it.id) == value));
    for op in returns(function) {
        match place.filter(|&at| at < op.operands.len()) {
            Some(at) => _ = op.operands.remove(at),
            None if value.is_none() => op.operands.clear(),
            None => {}
        }
    }
}

/// The blocks that nothing then reaches go too.
pub fn stop_at(function: &mut Op, branch: usize) {
    let dialect = function.name.split('.').next().unwrap_or_default();
    let end = Op { id: branch, name: format!("{dialect}.return").into(), ..Op::default() };
    let mut last = function.blocks_mut().filter_map(|it| it.ops.last_mut());
    last.find(|it| it.id == branch).into_iter().for_each(|it| *it = end.clone());
    drop(last);
    withhold(function, None);
    let blocks = &mut function.regions[0];
    let mut reached = blocks.iter().take(1).map(|it| it.label.clone()).collect_vec();
    for at in 0.. {
        let Some(block) = blocks.iter().find(|it| Some(&it.label) == reached.get(at)) else {
            break;
        };
        let next = block.ops.last().into_iter().flat_map(|it| &it.successors);
        reached = reached.into_iter().chain(next.cloned()).unique().collect();
    }
    blocks.retain(|it| reached.contains(&it.label));
}

pub fn keep_only(function: &mut Op, block: usize) {
    let Some(kept) = function.regions[0].get(block).cloned() else { return };
    let branch = kept.ops.last().filter(|it| !is_return(it)).map(|it| it.id);
    function.regions[0] = vec![kept];
    branch.into_iter().for_each(|it| stop_at(function, it));
}

/// Makes an argument of each value that it uses and no longer defines, and returns the `orphans`,
/// which a pass would otherwise erase before it came to fail on them.
pub fn mend(function: &mut Op, orphans: &HashSet<usize>) {
    if !is_function(function) {
        return;
    }
    let ops = function.walk();
    let arguments = ops.iter().flat_map(|op| op.blocks()).flat_map(|it| &it.arguments);
    let defined: HashSet<_> =
        ops.iter().flat_map(|op| &op.results).chain(arguments).map(|it| it.id).collect();
    let lost =
        |op: &Op| op.operands.iter().filter(|it| !defined.contains(&it.id)).cloned().collect_vec();
    let not_returned = function.inner().filter(|it| is_return(it)).flat_map(lost).collect_vec();
    not_returned.iter().for_each(|it| withhold(function, Some(it.id)));
    let lacking = function.walk().into_iter().flat_map(lost).unique_by(|it| it.id).collect_vec();
    let is_llvm = &*function.name == "llvm.func";

    let is_straight = function.regions[0].len() == 1;
    let Some(entry) = function.regions[0].first_mut() else { return };
    entry.arguments.extend(lacking);
    let made = entry.ops.iter().flat_map(|op| &op.results);
    let kept = made.filter(|it| is_straight && orphans.contains(&it.id)).cloned().collect_vec();
    let (inputs, mut outputs) = (entry.arguments.clone(), Vec::new());
    for op in returns(function) {
        op.operands.extend(kept.iter().cloned());
        op.operands.truncate(if is_llvm { 1 } else { usize::MAX });
        outputs.clone_from(&op.operands);
    }
    retype(function, &inputs, &outputs, is_llvm);
}

fn retype(function: &mut Op, inputs: &[Value], outputs: &[Value], is_llvm: bool) {
    let (ins, outs) = (types_of(inputs), types_of(outputs));
    let of = match outputs.len() {
        0 if is_llvm => format!("!llvm.func<void ({ins})>"),
        _ if is_llvm => format!("!llvm.func<{outs} ({ins})>"),
        1 if !outs.starts_with('(') => format!("({ins}) -> {outs}"),
        _ => format!("({ins}) -> ({outs})"),
    };
    let entry: Arc<str> = format!("{TYPE}{of}").into();
    // LLVM's types leave out their dialect inside a function's.
    let is_same = |old: &Arc<str>| old.replace("!llvm.", "") == entry.replace("!llvm.", "");
    if function.properties.iter().chain(&function.attributes).any(is_same) {
        return;
    }
    for entries in [&mut function.properties, &mut function.attributes] {
        entries.retain(|it| !it.starts_with("arg_attrs") && !it.starts_with("res_attrs"));
        entries.iter_mut().filter(|it| it.starts_with(TYPE)).for_each(|it| it.clone_from(&entry));
    }
}
