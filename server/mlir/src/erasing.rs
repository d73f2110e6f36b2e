//! Takes ops out of a module without freeing them, since a pass may still hold their handles.
//!
//! They go to a module that lasts as long as the process, which is one job's.

use crate::{Location, Module, Op, Value, context};
use melior::ir::TypeLike;
use mlir_sys as sys;
use std::{cell::RefCell, collections::HashMap, mem::ManuallyDrop};

struct Graveyard {
    module: ManuallyDrop<Module>,
    /// For each type, the value that erased ops use in place of their operands.
    stand_ins: HashMap<*const std::ffi::c_void, Value>,
}

thread_local! {
    static GRAVEYARD: RefCell<Graveyard> = RefCell::new(Graveyard {
        module: ManuallyDrop::new(Module::new(Location::unknown(context()))),
        stand_ins: HashMap::new(),
    });
}

impl Graveyard {
    fn stand_in(&mut self, operand: Value) -> Value {
        let (of, root) = (operand.r#type().to_raw(), self.module.root());
        *self.stand_ins.entry(of.ptr).or_insert_with(|| {
            let (block, location) = (root.body().raw(), root.location().to_raw());
            // SAFETY: the block is never freed.
            root.stamp().value(unsafe { sys::mlirBlockAddArgument(block, of, location) })
        })
    }

    fn take(&mut self, op: Op) {
        for inner in op.walk() {
            for (index, operand) in inner.operands().into_iter().enumerate() {
                inner.set_operand(index, self.stand_in(operand));
            }
        }
        let block = self.module.root().body();
        for index in 0..op.successors().len() {
            // SAFETY: the op is live, and has that successor.
            unsafe { sys::mlirOperationSetSuccessor(op.raw(), index as isize, block.raw()) }
        }
        block.adopt(op);
    }
}

impl Op {
    /// Its results must have no uses left.
    pub fn erase(self) {
        assert!(self.results().iter().all(|result| result.users().is_empty()));
        GRAVEYARD.with_borrow_mut(|graveyard| graveyard.take(self));
    }

    pub fn replace(self, values: &[Value]) {
        for (old, &new) in self.results().into_iter().zip(values) {
            old.replace_uses(new);
        }
        self.erase();
    }
}
