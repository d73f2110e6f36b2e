//! A catalog, programs and a trace for the tests to share.

use lowerdeck_api::{
    ElemType, Kernel, Language, Step, StepKind, Trace, TypePair,
    link::{Link, Note},
};
use lowerdeck_model::{
    playground::{Action, Catalog},
    trace::Compiled,
};
use std::sync::LazyLock;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    use ElemType::{F32, F64, I32};
    let kernel = |name: &str, types: &[(ElemType, ElemType)]| Kernel {
        name: name.into(),
        source: format!("func.func @{name}(%x: tensor<*xelem_type>)"),
        types: types
            .iter()
            .map(|&(elem_type, output_type)| TypePair { elem_type, output_type })
            .collect(),
        op: String::new(),
        tile_size: Vec::new(),
        unroll_factors: Vec::new(),
    };
    let cast = kernel("cast", &[(F32, F64), (F32, I32), (F64, I32)]);
    Catalog {
        kernels: vec![kernel("abs", &[(F32, F32), (F64, F64)]), kernel("not", &[(I32, I32)]), cast],
    }
});

pub fn kernel(name: &str) -> Action {
    Action::OpenKernel(CATALOG.kernel(name).unwrap())
}

pub fn example(name: &str) -> Action {
    Action::Open(Box::new(CATALOG.find("example", name).unwrap().state()))
}

pub fn paste(text: &str) -> Action {
    Action::OpenText(Language::Mlir, text.into())
}

/// Steps 3 and 4 changed nothing, and step 4 has a note.
pub fn link() -> Compiled {
    let steps = [
        ("source", StepKind::Source, true),
        ("parse", StepKind::Mlir, true),
        ("cse", StepKind::Mlir, true),
        ("symbol-dce", StepKind::Mlir, false),
        ("sccp", StepKind::Mlir, false),
        ("cse", StepKind::Mlir, true),
        ("translate-to-llvm-ir", StepKind::LlvmIr, true),
    ];
    let steps = steps.map(|(name, kind, changed)| Step {
        name: name.into(),
        kind,
        changed,
        lines: 9,
        ..Step::default()
    });
    let trace = Trace { steps: steps.into(), ..Trace::default() };
    let notes = vec![Note { step: 4, line: 2, text: "Why?".into() }];
    Compiled::of_link(&Link { trace, notes, ..Link::default() })
}
