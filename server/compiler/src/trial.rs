//! Tries passes on copies of a module, so that a failure or a crash costs nothing.

use crate::{
    bridge,
    census::Census,
    ir::{Module, Op, context},
    llvm::{Cpu, LlvmModule, Machine},
    pipeline::{Entry, Stage},
};
use std::{mem::ManuallyDrop, rc::Rc};

/// A module that nothing changes.
pub struct Trial {
    pub module: Module,
    /// With marks.
    pub census: Census,
}

/// Runs `work` with MLIR's diagnostics dropped. `None` if it crashed.
pub fn silently<T>(work: impl FnOnce() -> T) -> Option<T> {
    let handler = context().attach_diagnostic_handler(|_| true);
    let result = bridge::survive(work);
    context().detach_diagnostic_handler(handler);
    result
}

impl Trial {
    pub fn of(root: Op) -> Rc<Self> {
        Self::holding(root.copy_module())
    }

    fn holding(module: Module) -> Rc<Self> {
        let census = Census::with_marks(&Op::of_module(&module).walk());
        Rc::new(Self { module, census })
    }

    pub fn root(&self) -> Op {
        Op::of_module(&self.module)
    }

    /// The module after an entry; this very one if the entry changes nothing. `None` if it fails,
    /// crashes or makes invalid IR.
    pub fn after(self: &Rc<Self>, entry: &Entry) -> Option<Rc<Self>> {
        // After a crash the copy may be in no state to be freed.
        let copy = ManuallyDrop::new(self.root().copy_module());
        let (root, before) = (Op::of_module(&copy), bridge::fingerprint(&copy));
        let changed = silently(|| {
            Stage::build(entry).ok()?.iter().try_for_each(|stage| stage.run(root)).ok()?;
            let changed = bridge::fingerprint(&copy) != before;
            (!changed || root.verify()).then_some(changed)
        })?;
        let copy = ManuallyDrop::into_inner(copy);
        Some(if changed? { Self::holding(copy) } else { Rc::clone(self) })
    }

    /// Whether it translates to LLVM IR.
    pub fn is_lowered(&self) -> bool {
        let translates = || {
            let machine = Machine::new(&Cpu::named(None).ok()?, 0).ok()?;
            // Translation adds blocks to the module.
            let copy = self.root().copy_module();
            LlvmModule::translate(Op::of_module(&copy), &machine).map(drop)
        };
        self.census.leftovers().next().is_none() && silently(translates).flatten().is_some()
    }
}
