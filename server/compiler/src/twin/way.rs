//! Takes a twin to the LLVM dialect, with its guards in.

use crate::{
    census::Census,
    planner::{Planner, search},
    signatures::Signatures,
    toolchain::Toolchain,
    trial::Trial,
};
use lowerdeck_mlir::{Module, Op};
use lowerdeck_passes::checks::{Ledger, guards};
use lowerdeck_text::pipeline::Entry;
use std::{
    mem::ManuallyDrop,
    rc::Rc,
    time::{Duration, Instant},
};

/// A job's own limit comes first.
const PLANNING: Duration = Duration::from_secs(3600);

/// The runtime aligns each block of a twin to this.
const ALIGNMENT: i64 = 64;

/// A module in the LLVM dialect.
pub struct Lowered {
    pub module: Module,
    pub signatures: Signatures,
}

pub struct Way<'a> {
    pub planner: Planner,
    pub toolchain: &'a Rc<dyn Toolchain>,
}

impl Way<'_> {
    /// Runs `entries` on a copy, and then whatever passes take the ops that are left.
    pub fn lower(
        &self,
        source: Op,
        entries: &[Entry],
        ledger: Option<&mut Ledger<'_>>,
    ) -> Option<Lowered> {
        // After a crash the copy may be in no state to be freed.
        let module = ManuallyDrop::new(source.copy_module());
        let root = module.root();
        let mut signatures = Signatures::of(root);
        let mut run = |entries: &[Entry]| {
            for stage in self.toolchain.all_stages(entries).ok()? {
                if matches!(
                    &*stage.name,
                    "finalize-memref-to-llvm" | "convert-to-llvm" | "gpu-to-llvm"
                ) {
                    drop_padding(root);
                }
                stage.apply(root)?;
                signatures.follow(root, &stage.name);
                // A graph has no function to call until it has left its dialect.
                if signatures.functions.is_empty() {
                    signatures = Signatures::of(root);
                }
            }
            Some(())
        };
        // The sizes of these ops are told by what they become.
        let is_abstract = |op: Op| matches!(op.dialect(), "tosa" | "stablehlo");
        let mut entries = entries;
        while let (Some(_), [first, rest @ ..]) = (&ledger, entries)
            && root.walk().into_iter().any(is_abstract)
        {
            run(std::slice::from_ref(first))?;
            entries = rest;
        }
        if let Some(ledger) = ledger {
            guards::add(root, ledger);
        }
        run(entries)?;
        if Census::of(&root.walk()).leftovers().next().is_some() {
            run(&self.plan(root)?)?;
        }
        root.verify().then(|| Lowered { module: ManuallyDrop::into_inner(module), signatures })
    }

    pub fn plan(&self, root: Op) -> Option<Vec<Entry>> {
        let plan =
            search(&Trial::of(root, self.toolchain), &self.planner, Instant::now() + PLANNING);
        plan.lowers.then_some(plan.entries)
    }
}

/// An aligned allocation asks for more than it needs, and an access past its end would land there.
fn drop_padding(root: Op) {
    for op in root.find_all("memref.alloc") {
        if op.integer("alignment").is_some_and(|alignment| alignment <= ALIGNMENT) {
            op.remove_attribute("alignment");
        }
    }
}
