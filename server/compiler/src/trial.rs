//! Tries passes on copies of a module, so that a failure or a crash costs nothing.

use crate::{census::Census, toolchain::Toolchain};
use lowerdeck_llvm::{Cpu, LlvmModule, Machine};
use lowerdeck_mlir::{Module, Op, silently};
use lowerdeck_text::pipeline::Entry;
use std::{mem::ManuallyDrop, rc::Rc};

/// A module that nothing changes.
pub struct Trial {
    pub module: Module,
    /// With marks.
    pub census: Census,
    toolchain: Rc<dyn Toolchain>,
}

impl Trial {
    pub fn of(root: Op, toolchain: &Rc<dyn Toolchain>) -> Rc<Self> {
        Self::holding(root.copy_module(), toolchain)
    }

    fn holding(module: Module, toolchain: &Rc<dyn Toolchain>) -> Rc<Self> {
        let census = Census::with_marks(&module.root().walk());
        Rc::new(Self { module, census, toolchain: Rc::clone(toolchain) })
    }

    pub fn root(&self) -> Op {
        self.module.root()
    }

    /// The module after an entry; this very one if the entry changes nothing. `None` if it fails,
    /// crashes or makes invalid IR.
    pub fn after(self: &Rc<Self>, entry: &Entry) -> Option<Rc<Self>> {
        // After a crash the copy may be in no state to be freed.
        let copy = ManuallyDrop::new(self.root().copy_module());
        let (root, before) = (copy.root(), copy.root().fingerprint());
        let changed = silently(|| {
            self.toolchain.stages(entry).ok()?.iter().try_for_each(|stage| stage.apply(root))?;
            let changed = root.fingerprint() != before;
            (!changed || root.verify()).then_some(changed)
        })?;
        let copy = ManuallyDrop::into_inner(copy);
        Some(if changed? { Self::holding(copy, &self.toolchain) } else { Rc::clone(self) })
    }

    pub fn takes_the_options_of(&self, entry: &Entry) -> bool {
        silently(|| self.toolchain.stages(entry).is_ok()).unwrap_or(false)
    }

    /// Whether it translates to LLVM IR.
    pub fn is_lowered(&self) -> bool {
        let translates = || {
            let machine = Machine::new(&Cpu::host(), 0).ok()?;
            // Translation adds blocks to the module.
            let copy = self.root().copy_module();
            LlvmModule::translate(copy.root(), &machine).map(drop)
        };
        self.census.leftovers().next().is_none() && silently(translates).flatten().is_some()
    }
}
