//! The C header of a kernel library.

use anyhow::{Context, ensure};
use itertools::Itertools;
use lowerdeck_api::{Container, ElemType, TypeClass};
use lowerdeck_runtime::{Callable, Slot};

const TEMPLATE: &str = include_str!("c_header.h.in");

const ON_A_GPU: &str = "//
// They run on the first NVIDIA GPU, of @ARCH@ or later. The first call loads libcuda.so.1, so fork
// before it. Tensors are in the host's memory, and each call copies them in and out. If the GPU
// fails, the call returns an error, and its result holds nothing of use.
";

pub fn header(declarations: &[String], cpu: &str, gpu_arch: Option<&str>) -> String {
    let gpu = gpu_arch.map(|arch| ON_A_GPU.replace("@ARCH@", arch)).unwrap_or_default();
    let header = TEMPLATE.replace("@CPU@", cpu).replace("@GPU@", &gpu);
    header.replace("@KERNELS@", &declarations.join("\n"))
}

/// The `_mlir_ciface_` wrapper of a function.
pub fn declare(function: &Callable) -> anyhow::Result<String> {
    let name = &function.name;
    ensure!(function.has_c_interface, "`{name}` needs `attributes {{llvm.emit_c_interface}}`");
    ensure!(
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
        "`{name}` is not a name that C can call"
    );
    let c_types = |slots: &[Slot]| {
        let c_type = |slot: &Slot| {
            c_type(slot).with_context(|| format!("C has no type for `{}`", slot.text))
        };
        slots.iter().map(c_type).collect::<anyhow::Result<Vec<_>>>()
    };
    let (inputs, outputs) = (c_types(&function.inputs)?, c_types(&function.outputs)?);
    let is_tensor = |c_type: &str| c_type.starts_with("lowerdeck_");

    // The wrapper returns anything but one scalar through its first parameter.
    let (returned, result) = match &outputs[..] {
        [] => ("void", None),
        [only] if !is_tensor(only) => (&**only, None),
        [only] => ("void", Some(format!("{only} *result"))),
        several if several.iter().all(|c_type| c_type == "lowerdeck_unranked") => {
            ("void", Some(format!("lowerdeck_unranked results[{}]", several.len())))
        }
        _ => ("void", Some("void *results".into())),
    };
    let inputs = inputs.iter().enumerate().map(|(index, c_type)| match is_tensor(c_type) {
        true => format!("const {c_type} *x{index}"),
        false => format!("{c_type} x{index}"),
    });
    let parameters = result.into_iter().chain(inputs).pad_using(1, |_| "void".into()).join(", ");
    let [from, to] = [&function.inputs, &function.outputs]
        .map(|slots| slots.iter().map(|slot| &slot.text).join(", "));
    let summary = format!("({from}) -> {to}").replace(['\n', '\r'], " ");
    Ok(format!("// {summary}\n{returned} _mlir_ciface_{name}(\n    {parameters});\n"))
}

fn c_type(slot: &Slot) -> Option<String> {
    let value = slot.value.as_ref().filter(|_| slot.bits.is_none())?;
    let bits = 8 * value.dtype.bytes();
    Some(match (value.container, value.dtype.class()) {
        (Container::Memref, _) if value.shape.is_none() => "lowerdeck_unranked".into(),
        (Container::Memref, _) => "lowerdeck_descriptor".into(),
        (Container::Scalar, TypeClass::Signed) => format!("int{bits}_t"),
        (Container::Scalar, TypeClass::Unsigned) => format!("uint{bits}_t"),
        (Container::Scalar, _) if value.dtype == ElemType::F32 => "float".into(),
        (Container::Scalar, _) if value.dtype == ElemType::F64 => "double".into(),
        _ => return None,
    })
}
