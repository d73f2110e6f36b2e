//! The `gpu.module`s and `gpu.binary`s of a program that is in the LLVM dialect.

use itertools::Itertools;
use lowerdeck_llvm::Arch;
use lowerdeck_mlir::{Builder, Op, Symbols, attr, first_gpu_object, string_attr};
use lowerdeck_passes::gpu::kernel_named_by;
use std::collections::HashMap;

pub fn children(root: Op, name: &str) -> Vec<Op> {
    Symbols::of(root).functions(name)
}

/// Whether a `gpu.module` was lowered for another maker's GPUs.
pub fn is_foreign(module: Op) -> bool {
    let marks = |op: Op| op.attribute("rocdl.kernel").is_some();
    let targets = module.attribute("targets").map(|targets| targets.to_string());
    targets.is_some_and(|targets| !targets.contains("#nvvm.target"))
        || module.walk().into_iter().any(|op| marks(op) || matches!(op.dialect(), "rocdl" | "xevm"))
}

/// Moves all kernels into the first module, under names of their own that PTX allows, so that a
/// program has one PTX file.
pub fn merge(root: Op) -> Option<Op> {
    let modules = children(root, "gpu.module");
    let (first, mut renamed) = (*modules.first()?, HashMap::new());
    let mut merged = HashMap::<String, Op>::new();
    for &module in &modules {
        let own = Symbols::of(module);
        let mut moved = Vec::new();
        for op in module.body().ops() {
            let Some(old) = op.symbol() else { continue };
            if is_declaration(op) {
                moved.extend(merged.insert(old, op).is_none().then_some(op));
                continue;
            }
            let stem = old.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let mut names = [stem.clone()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
            let is_free = |name: &String| {
                !merged.contains_key(name) && (*name == old || own.get(name).is_none())
            };
            let new = names.find(is_free)?;
            op.rename(&new);
            merged.insert(new.clone(), op);
            renamed.insert((module.symbol()?, old), new);
            moved.push(op);
        }
        moved.into_iter().for_each(|op| first.body().adopt(op));
    }
    let module = string_attr(&first.symbol()?);
    for launch in root.find_all("gpu.launch_func") {
        if let Some(kernel) = renamed.get(&kernel_named_by(launch)?) {
            launch.set_attribute("kernel", attr(&format!("@{module}::@{}", string_attr(kernel))));
        }
    }
    modules[1..].iter().copied().for_each(Op::erase);
    Some(first)
}

fn is_declaration(op: Op) -> bool {
    op.name() == "llvm.func" && op.region_block(0).is_none()
}

/// Puts a binary with this PTX in place of a module.
pub fn embed(module: Op, ptx: &str, arch: &Arch) {
    let object = format!(
        "[#gpu.object<#nvvm.target<chip = \"{}\">, properties = {{O = 3 : i32}}, assembly = {}>]",
        arch.name,
        string_attr(ptx)
    );
    Builder::before(module)
        .op("gpu.binary", &[], &[])
        .attr("sym_name", string_attr(&module.symbol().unwrap_or_default()))
        .attr("offloadingHandler", attr("#gpu.select_object"))
        .attr("objects", attr(&object))
        .build();
    module.erase();
}

/// The PTX of each binary whose first object is that, with the binary's name.
pub fn embedded(root: Op) -> Vec<(String, String)> {
    let ptx = |binary: Op| {
        let text = first_gpu_object(binary.attribute("objects")?)?;
        text.contains("\n.target sm_").then_some((binary.symbol()?, text))
    };
    children(root, "gpu.binary").into_iter().filter_map(ptx).collect_vec()
}
