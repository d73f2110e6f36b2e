//! One function as it is given its shadows: what is known so far, and the checks that all share.

use super::{
    emit::Emit,
    taint::{Taint, has_poison},
};
use lowerdeck_llvm::handles::{Ty, Val};
use lowerdeck_passes::checks::Ledger;
use lowerdeck_runtime::checks::{POISON, Site, UNWRITTEN};
use std::collections::HashMap;

pub struct Function<'a, 'l> {
    /// Before the instruction at hand, unless it has been moved past it.
    pub here: &'a Emit<'a>,
    /// Before the function's own code.
    pub start: &'a Emit<'a>,
    pub taint: &'a Taint,
    pub ledger: &'a mut Ledger<'l>,
    /// The source's op that the instruction at hand is from.
    pub place: u32,
    pub shadows: HashMap<Val, Val>,
    /// Instructions to be erased at the end, each with what stands for it.
    pub replaced: Vec<(Val, Val)>,
    /// The list of its blocks on the stack, if it keeps one.
    pub frame: Option<Val>,
}

impl<'a, 'l> Function<'a, 'l> {
    pub fn new(
        here: &'a Emit<'a>,
        start: &'a Emit<'a>,
        taint: &'a Taint,
        ledger: &'a mut Ledger<'l>,
    ) -> Self {
        let (shadows, replaced) = Default::default();
        Self { here, start, taint, ledger, place: 0, shadows, replaced, frame: None }
    }

    pub fn shadow(&mut self, value: Val) -> Val {
        match self.shadows.get(&value) {
            Some(&shadow) => shadow,
            None if value.is_constant() && (has_poison(value) || value.ty().holds_pointers()) => {
                let shadow = constant_shadow(self.start, value);
                self.shadows.insert(value, shadow);
                shadow
            }
            None => self.here.good(value.ty()),
        }
    }

    /// The shadow of a number of this type that depends on every number in the operands.
    pub fn merged(&mut self, operands: &[Val], of: Ty) -> Val {
        let (b, mut merged) = (self.here, self.here.good(of));
        for &operand in operands.iter().filter(|operand| operand.ty().is_sized()) {
            let shadow = self.shadow(operand);
            for part in b.parts(shadow.ty()).iter().filter(|part| !part.ty.is_pointer()) {
                merged = b.either(merged, b.conform(b.part(shadow, &part.path), merged.ty()));
            }
        }
        merged
    }

    /// As hooks take it, with a message.
    pub fn site(&mut self, message: &str) -> Val {
        self.here.word(self.ledger.site(self.place, message).0)
    }

    /// As hooks take it, with the size of an element.
    pub fn sized_site(&self, bytes: u64) -> Val {
        self.here.word(Site::new(self.place, bytes as u32).0)
    }

    /// Stops the run if a shadow is bad. `what` goes before the op's name: "the branch in".
    pub fn demand(&mut self, shadow: Val, what: &str) {
        if !shadow.is_zero() {
            self.here.hook("use", None, &[self.here.as_word(shadow), self.site(what)]);
        }
    }

    /// Likewise, for all the numbers in some values.
    pub fn demand_all(&mut self, values: &[Val], what: &str) {
        let shadow = self.merged(values, self.here.integer_type(64));
        self.demand(shadow, what);
    }
}

fn constant_shadow(b: &Emit<'_>, constant: Val) -> Val {
    let of = constant.ty();
    let member = |index| constant.member(index).map(|it| constant_shadow(b, it));
    if of.is_pointer() {
        // An offset from a variable stays with that variable.
        let mut base = constant;
        while base.is_expression() && base.operands()[0].ty().is_pointer() {
            base = base.operands()[0];
        }
        let Some((contents, is_constant)) = base.variable() else {
            return b.find(b.null(), if base.is_undefined() { b.null() } else { base });
        };
        let tag = if contents.is_undefined() { UNWRITTEN } else { 0 };
        let facts = [b.stride(contents.ty()), is_constant.into(), tag.into()].map(|it| b.word(it));
        b.pointer_hook("global", &[&[b.as_word(base)], &facts[..]].concat())
    } else if let Some(members) = of.members() {
        let members = (0..members.len() as u32).filter_map(|at| Some((at, member(at)?)));
        members.fold(b.good(of), |whole, (at, shadow)| b.with_member(whole, shadow, at))
    } else if of.holds_pointers() || !has_poison(constant) {
        b.good(of)
    } else {
        let lanes = of.lanes().and_then(|count| (0..count).map(member).collect::<Option<Vec<_>>>());
        lanes.map_or_else(
            || b.integer(b.shadow_type(of), POISON.into()),
            |it| b.constant_vector(&it),
        )
    }
}
