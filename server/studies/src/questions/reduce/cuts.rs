//! The ways to make a module smaller. Each aims at valid IR, and MLIR's verifier has the last word.

use super::functions::{self, is_function, is_return};
use lowerdeck_text::generic::{Block, Op};
use std::collections::{HashMap, HashSet};

/// Ops go by their ids.
pub enum Cut {
    /// What they gave becomes arguments of their function, and what only they took is returned.
    Remove(Vec<usize>),
    /// The ops of one of its blocks take an op's place.
    Unwrap {
        op: usize,
        block: usize,
    },
    /// A function returns where it branched.
    StopAt(usize),
    /// A function keeps one of its blocks.
    Only {
        function: usize,
        block: usize,
    },
    /// The users of an op take its operand of the same type.
    Bypass(usize),
    /// A function no longer returns this value, or any.
    Withhold {
        function: usize,
        value: Option<usize>,
    },
    DropUnusedArguments(usize),
    DropAttributes(usize),
}

/// A block's last op is taken for its terminator, unless that has results or stands in a module.
fn body<'a>(holder: &Op, block: &'a Block) -> &'a [Op] {
    match block.ops.split_last() {
        Some((last, before))
            if last.results.is_empty()
                && last.regions.is_empty()
                && !holder.name.ends_with("module") =>
        {
            before
        }
        _ => &block.ops,
    }
}

/// `None` if no op is that deep.
pub fn removable_at(root: &Op, depth: usize) -> Option<Vec<usize>> {
    let holders =
        (0..depth).fold(vec![root], |all, _| all.into_iter().flat_map(Op::inner).collect());
    let ops = holders.iter().flat_map(|holder| holder.blocks().flat_map(|it| body(holder, it)));
    (!holders.is_empty()).then(|| ops.map(|op| op.id).collect())
}

/// All but the removals.
pub fn others(root: &Op) -> Vec<Cut> {
    let mut all = Vec::new();
    for op in root.walk() {
        let blocks = 0..op.blocks().count();
        if is_function(op) {
            let (function, is_branched) = (op.id, blocks.len() > 1);
            all.extend(blocks.filter(|_| is_branched).map(|block| Cut::Only { function, block }));
            all.extend(
                op.inner().filter(|it| !it.successors.is_empty()).map(|it| Cut::StopAt(it.id)),
            );
            let returned =
                op.inner().find(|it| is_return(it)).into_iter().flat_map(|it| &it.operands);
            let values = [None].into_iter().chain(returned.map(|it| Some(it.id)));
            all.extend(values.map(|value| Cut::Withhold { function, value }));
            all.push(Cut::DropUnusedArguments(function));
        } else if op.id != root.id {
            all.extend(blocks.map(|block| Cut::Unwrap { op: op.id, block }));
            all.extend((op.results.len() == 1).then_some(Cut::Bypass(op.id)));
        }
        all.push(Cut::DropAttributes(op.id));
    }
    all
}

impl Cut {
    pub fn make(&self, root: &mut Op) {
        let was_used = used_in(root);
        let mut replaced = HashMap::new();
        root.walk_mut(&mut |op| self.make_in(op, &mut replaced));
        root.walk_mut(&mut |op| {
            op.operands.iter_mut().for_each(|it| it.id = *replaced.get(&it.id).unwrap_or(&it.id));
        });
        let keeps_alive = !matches!(self, Self::Withhold { .. });
        let (is_used, nothing) = (used_in(root), HashSet::new());
        let orphans = if keeps_alive { &was_used - &is_used } else { nothing };
        root.walk_mut(&mut |op| functions::mend(op, &orphans));
    }

    fn make_in(&self, holder: &mut Op, replaced: &mut HashMap<usize, usize>) {
        let id = holder.id;
        match *self {
            Self::Remove(ref ids) => {
                let ids: HashSet<_> = ids.iter().filter(|_| !holder.regions.is_empty()).collect();
                holder.blocks_mut().for_each(|it| it.ops.retain(|op| !ids.contains(&op.id)));
            }
            Self::Unwrap { op, block } => replace(holder, op, |op| {
                let inner = op.blocks().nth(block)?;
                let given = inner.ops.last().into_iter().flat_map(|it| &it.operands);
                let alike = op.results.iter().zip(given).filter(|(own, given)| own.of == given.of);
                replaced.extend(alike.map(|(own, given)| (own.id, given.id)));
                Some(body(op, inner).to_vec())
            }),
            Self::Bypass(op) => replace(holder, op, |op| {
                let operand = op.operands.iter().find(|it| it.of == op.results[0].of)?;
                replaced.insert(op.results[0].id, operand.id);
                Some(Vec::new())
            }),
            Self::StopAt(op) if holder.inner().any(|it| it.id == op) => {
                functions::stop_at(holder, op)
            }
            Self::Only { function, block } if function == id => functions::keep_only(holder, block),
            Self::Withhold { function, value } if function == id => {
                functions::withhold(holder, value)
            }
            Self::DropUnusedArguments(function) if function == id => {
                let used = used_in(holder);
                holder
                    .blocks_mut()
                    .take(1)
                    .for_each(|it| it.arguments.retain(|it| used.contains(&it.id)));
            }
            Self::DropAttributes(op) if op == id => holder.attributes.clear(),
            _ => {}
        }
    }
}

fn used_in(root: &Op) -> HashSet<usize> {
    root.walk().into_iter().flat_map(|op| &op.operands).map(|it| it.id).collect()
}

fn replace(holder: &mut Op, id: usize, mut with: impl FnMut(&Op) -> Option<Vec<Op>>) {
    for block in holder.blocks_mut() {
        let Some(at) = block.ops.iter().position(|op| op.id == id) else { continue };
        if let Some(ops) = with(&block.ops[at]) {
            block.ops.splice(at..=at, ops);
        }
    }
}
