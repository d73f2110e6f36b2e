//! How MLIR's lowering to LLVM passes values, and the thunk that lets us call any such function.
//!
//! LLVM returns structs by rules of its own, not C's, so the caller too must be made by LLVM.

use crate::{Callable, LlvmFunction, Program, Slot, buffer::ALIGNMENT, placement::Strided};
use itertools::{Itertools, izip};
use lowerdeck_api::{Container, Diagnostic, ElemType, Kind, TypeClass, ValueType};

/// `void thunk(void **arguments, void **results)`, with a pointer to each LLVM value.
pub const THUNK: &str = "lowerdeck.thunk";

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// A scalar or a vector, as itself.
    Direct,
    /// `allocated, aligned, offset, sizes.., strides..`
    Ranked,
    /// `rank, pointer to a ranked descriptor`
    Unranked,
    /// Only the pointer, under `use-bare-ptr-memref-call-conv`.
    Bare,
}

/// A slot that can be passed, and how.
pub struct Passed<'a> {
    pub slot: &'a Slot,
    pub value: &'a ValueType,
    pub passing: Passing,
}

pub struct Convention<'a> {
    pub inputs: Vec<Passed<'a>>,
    pub outputs: Vec<Passed<'a>>,
    function: &'a LlvmFunction,
}

/// With these the callee gets a copy of what a pointer leads to, or a place on the stack.
const BY_MEMORY: [&str; 5] = ["byval", "sret", "inalloca", "preallocated", "swifterror"];

/// Where a value's elements go in memory, if its slot has no map.
pub fn strided(slot: &Slot, value: &ValueType, shape: &[u64]) -> Strided {
    match (&slot.layout, shape) {
        (Some(layout), _) => Strided::of(shape, layout, (ALIGNMENT / value.dtype.bytes()) as i64),
        // LLVM pads each row of a vector to a power of two.
        (None, [outer @ .., _, row]) if value.container == Container::Vector => {
            let mut fixed = vec![None; outer.len()];
            fixed.push(Some(row.next_power_of_two() as i64));
            Strided::new(shape, &fixed)
        }
        (None, _) => Strided::new(shape, &[]),
    }
}

fn scalar_type(dtype: ElemType) -> String {
    match dtype {
        ElemType::I1 => "i1".into(),
        ElemType::F16 => "half".into(),
        ElemType::Bf16 => "bfloat".into(),
        ElemType::F32 => "float".into(),
        ElemType::F64 => "double".into(),
        _ if dtype.class() == TypeClass::Complex => {
            format!("{{ {0}, {0} }}", scalar_type(dtype.real()))
        }
        _ => format!("i{}", 8 * dtype.bytes()),
    }
}

impl Passed<'_> {
    /// That of its descriptor.
    pub fn rank(&self) -> usize {
        self.slot.layout.as_ref().map_or(0, |layout| layout.strides.len())
    }

    fn llvm_type(&self) -> String {
        let narrow = self.slot.bits.map(|bits| format!("i{bits}"));
        let (scalar, rank) = (narrow.unwrap_or_else(|| scalar_type(self.value.dtype)), self.rank());
        match self.passing {
            Passing::Direct if self.value.container == Container::Scalar => scalar,
            Passing::Direct => {
                let mut sizes = self.value.static_shape().unwrap_or_default();
                let row = format!("<{} x {scalar}>", sizes.pop().unwrap_or(1));
                sizes.iter().rfold(row, |inner, size| format!("[{size} x {inner}]"))
            }
            Passing::Ranked if rank == 0 => "{ ptr, ptr, i64 }".into(),
            Passing::Ranked => format!("{{ ptr, ptr, i64, [{rank} x i64], [{rank} x i64] }}"),
            Passing::Unranked => "{ i64, ptr }".into(),
            Passing::Bare => "ptr".into(),
        }
    }

    /// A descriptor is spread over several parameters.
    fn parameter_types(&self) -> Vec<String> {
        let words = match self.passing {
            Passing::Ranked => [vec!["ptr"; 2], vec!["i64"; 1 + 2 * self.rank()]].concat(),
            Passing::Unranked => vec!["i64", "ptr"],
            Passing::Direct | Passing::Bare => return vec![self.llvm_type()],
        };
        words.into_iter().map(str::to_owned).collect()
    }
}

impl<'a> Convention<'a> {
    /// Finds the convention that accounts for the function's LLVM type.
    pub fn of(callable: &'a Callable) -> Result<Self, Diagnostic> {
        let name = &callable.name;
        let error = |cause: &str| {
            let message = format!("`{name}` cannot be run: {cause}.");
            Diagnostic::error(Kind::BadEntry, message).of_symbol(name)
        };
        let gone = || error("the passes removed it, or made it internal");
        let function = callable.llvm.as_ref().ok_or_else(gone)?;
        let refuse = |cause: String| error(&format!("{cause}. Call it from a `main`"));
        if let Some(attribute) =
            function.attributes.iter().flatten().find(|it| BY_MEMORY.contains(&it.as_str()))
        {
            return Err(refuse(format!("a run has no way to pass a `{attribute}` parameter")));
        }
        let is_unsized = |slot: &&Slot| {
            slot.map.is_some() && slot.value.as_ref().and_then(ValueType::static_shape).is_none()
        };
        if let Some(Slot { text, .. }) = callable.outputs.iter().find(is_unsized) {
            return Err(refuse(format!(
                "its result `{text}` lost its sizes when it was normalized"
            )));
        }
        // Address spaces make no difference on a CPU.
        let pieces = function.text.split(" addrspace(").enumerate();
        let actual = pieces
            .map(|(n, s)| if n == 0 { s } else { s.split_once(')').map_or(s, |s| s.1) })
            .join("");
        for ranked in [Passing::Ranked, Passing::Bare] {
            let pass = |slot: &'a Slot| {
                let unknown = || refuse(format!("a run has no way to pass `{}`", slot.text));
                let value = slot.value.as_ref().ok_or_else(unknown)?;
                let passing = match value.container {
                    Container::Scalar | Container::Vector => Passing::Direct,
                    _ if value.shape.is_none() => Passing::Unranked,
                    _ => ranked,
                };
                Ok::<_, Diagnostic>(Passed { slot, value, passing })
            };
            let (inputs, outputs) =
                (callable.inputs.iter().map(pass), callable.outputs.iter().map(pass));
            let convention =
                Self { inputs: inputs.try_collect()?, outputs: outputs.try_collect()?, function };
            if format!("{} ({})", convention.result_type(), convention.parameter_types().join(", "))
                == actual
            {
                return Ok(convention);
            }
        }
        Err(error(&format!("the pipeline gave it the unexpected type `{actual}`")))
    }

    fn parameter_types(&self) -> Vec<String> {
        self.inputs.iter().flat_map(Passed::parameter_types).collect()
    }

    fn result_type(&self) -> String {
        match &self.outputs[..] {
            [] => "void".into(),
            [only] => only.llvm_type(),
            several => format!("{{ {} }}", several.iter().map(Passed::llvm_type).join(", ")),
        }
    }

    /// The LLVM IR of [`THUNK`].
    pub fn thunk(&self, name: &str, program: &Program) -> String {
        let callee = format!("@\"{}\"", name.bytes().map(|byte| format!("\\{byte:02X}")).join(""));
        let (parameters, result) = (self.parameter_types(), self.result_type());
        let address = |list: &str, index: usize| {
            format!(
                "%{list}.slot{index} = getelementptr ptr, ptr %{list}, i64 {index}\n\
                 %{list}{index} = load ptr, ptr %{list}.slot{index}\n"
            )
        };
        let mut body = String::new();
        for (index, of) in parameters.iter().enumerate() {
            body += &address("in", index);
            body += &format!("%x{index} = load {of}, ptr %in{index}, align 1\n");
        }
        let LlvmFunction { convention, attributes, .. } = self.function;
        let arguments = izip!(&parameters, attributes, 0..)
            .map(|(of, attributes, n)| format!("{of} {} %x{n}", attributes.join(" ")))
            .join(", ");
        let assign = if self.outputs.is_empty() { "" } else { "%y = " };
        body += &format!("{assign}call cc {convention} {result} {callee}({arguments})\n");
        for (index, output) in self.outputs.iter().enumerate() {
            let mut value = "%y".to_owned();
            if self.outputs.len() > 1 {
                value = format!("%y{index}");
                body += &format!("{value} = extractvalue {result} %y, {index}\n");
            }
            body += &address("out", index);
            body += &format!("store {} {value}, ptr %out{index}, align 1\n", output.llvm_type());
        }
        let (parameters, Program { cpu, features, .. }) = (parameters.join(", "), program);
        format!(
            "declare cc {convention} {result} {callee}({parameters})\n\
             define void @{THUNK}(ptr %in, ptr %out) noinline optnone nounwind \
             \"target-cpu\"=\"{cpu}\" \"target-features\"=\"{features}\" {{\n{body}ret void\n}}\n"
        )
    }
}
