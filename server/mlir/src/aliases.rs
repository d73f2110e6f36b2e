//! Which values lead to the same memory.
//!
//! MLIR's alias analysis says "must" of any two views of one buffer, and stops at a `select` or a
//! `memref.transpose`. So values are followed here, and it is asked only whether two origins are
//! apart. Two arguments of a function never are.

use crate::{Access, Op, TypeExt, Value, interfaces};
use itertools::{Itertools, iproduct};
use melior::ir::TypeLike;
use std::collections::HashSet;

impl Value {
    /// The one buffer that this is a view or a cast of.
    pub fn view_source(self) -> Option<Value> {
        viewed_by(self).into_iter().exactly_one().ok()
    }

    /// The end of the chain of [`Self::view_source`].
    pub fn viewed(self) -> Value {
        // In a block that nothing reaches, a view may be of itself.
        reach(self, |view| view.view_source().into_iter().collect()).pop().unwrap_or(self)
    }

    /// Where the memory may come from, through views, selects, branches and loops: allocations,
    /// globals, a function's arguments, and values of which nothing is known.
    pub fn origins(self) -> Vec<Value> {
        reach(self, sources).into_iter().filter(|&value| sources(value).is_empty()).collect()
    }

    /// This value, and those of its function that may be made from it in the same ways.
    pub fn derived(self) -> Vec<Value> {
        reach(self, |value| value.users().into_iter().flat_map(|op| op.passes_on(value)).collect())
    }

    /// Whether the op that gives this value has just allocated it.
    pub fn is_allocation(self) -> bool {
        let mut effects = self.producer().and_then(interfaces::effects).into_iter().flatten();
        effects.contains(&(Access::Allocate, Some(self)))
    }

    /// False only if the two are proved to share no memory.
    pub fn may_alias(self, other: Value) -> bool {
        let global = |value: Value| {
            value.producer().filter(|op| op.name() == "memref.get_global")?.attribute("name")
        };
        let are_apart = |(x, y)| match (global(x), global(y)) {
            (Some(x), Some(y)) => x != y,
            (Some(_), None) => y.is_allocation(),
            (None, Some(_)) => x.is_allocation(),
            (None, None) => interfaces::never_alias(x, y),
        };
        !iproduct!(self.origins(), other.origins()).all(are_apart)
    }
}

impl Op {
    /// The values that stand for `buffer`, or for a part of it, because this op uses it.
    pub fn passes_on(self, buffer: Value) -> Vec<Value> {
        let holder = self.parent().filter(|_| self.next().is_none());
        let flows = [self].into_iter().chain(holder).flat_map(interfaces::flows);
        let views = self.results().into_iter().filter(|&it| viewed_by(it).contains(&buffer));
        views.chain(flows.filter(|&(from, _)| from == buffer).map(|(_, to)| to)).collect()
    }

    /// Whether this op may free `buffer`, which it uses, or leave a way to it other than the values
    /// that it [passes on](Self::passes_on).
    pub fn may_keep(self, buffer: Value) -> bool {
        let Some(mut effects) = interfaces::effects(self) else { return true };
        let keeps = |(access, on): (Access, Option<Value>)| match access {
            Access::Write => on.is_none_or(|on| on.r#type().element().is_buffer()),
            access => access == Access::Free,
        };
        let is_harmless = |result: &Value| {
            let of = result.r#type();
            of.is_number() || of.is_vector() || !viewed_by(*result).is_empty()
        };
        let hands_over = self.next().is_none() || !self.blocks().is_empty();
        self.name() == "memref.extract_aligned_pointer_as_index"
            || effects.any(keeps)
            || match hands_over && interfaces::structured_operands(self).is_none() {
                true => self.passes_on(buffer).is_empty(),
                false => !self.results().iter().all(is_harmless),
            }
    }
}

/// `start` and all that `next` leads to, each once, nearest first.
fn reach(start: Value, next: impl Fn(Value) -> Vec<Value>) -> Vec<Value> {
    let (mut found, mut seen, mut done) = (vec![start], HashSet::from([start]), 0);
    while let Some(&value) = found.get(done) {
        found.extend(next(value).into_iter().filter(|it| seen.insert(*it)));
        done += 1;
    }
    found
}

/// The operands whose memory an op's result may be. An op with no effect has no other to give.
fn viewed_by(view: Value) -> Vec<Value> {
    if let Some(source) = interfaces::view_source(view) {
        return vec![source];
    }
    let only_computes = |op: &Op| {
        op.blocks().is_empty() && interfaces::effects(*op).is_some_and(|it| it.count() == 0)
    };
    let op = view.producer().filter(|_| view.r#type().is_buffer()).filter(only_computes);
    op.into_iter().flat_map(Op::operands).filter(|it| it.r#type().is_buffer()).collect()
}

/// The values that this one may stand for. None, if it is an origin.
fn sources(value: Value) -> Vec<Value> {
    let givers = match value.producer() {
        Some(op) => vec![op],
        None => {
            let holder = value.argument_of().into_iter();
            let ends = holder.clone().flat_map(Op::blocks).filter_map(|block| block.terminator());
            holder.chain(ends).collect()
        }
    };
    let flows = givers.into_iter().flat_map(interfaces::flows);
    let given = flows.filter(|&(_, to)| to == value).map(|(from, _)| from);
    given.chain(viewed_by(value)).collect()
}
