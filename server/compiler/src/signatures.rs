//! Follows each function's type through the lowering, so that it can be called at the end.
//!
//! The source says what the values mean, the last `func.func` says how the memrefs are laid out,
//! and the LLVM function says how they are passed.

use crate::foreign::UNSIGNED;
use itertools::{Itertools, izip};
use lowerdeck_api::{Container, ElemType, Function, Parameter, TypeClass, ValueType};
use lowerdeck_llvm::C_INTERFACE;
use lowerdeck_mlir::{
    Attribute, AttributeExt, MemRef, Op, RENAMED, Type, TypeExt, TypeLike, default_entry,
    definitions, layout_map, layout_of, postfix, signature_of, ty, types_of,
};
use lowerdeck_passes::{drop_layout_maps::DROP_LAYOUT_MAPS, note_types::EARLIER_TYPES};
use lowerdeck_runtime::{Callable, LayoutMap, LlvmFunction, Slot};
use lowerdeck_tensorflow::{INPUT_NAMES, OUTPUT_NAMES, types::dtype_of};
use std::collections::HashMap;

type Signature = (Vec<Type>, Vec<Type>);

pub struct Signatures {
    pub functions: Vec<Function>,
    pub entry: Option<String>,
    lowered: HashMap<String, Lowered>,
}

/// A function's parameters and results as they now are.
struct Lowered {
    inputs: Vec<Followed>,
    outputs: Vec<Followed>,
}

#[derive(Clone)]
struct Followed {
    now: Type,
    /// Its place and its type in the source, unless a pass has left no telling which it was.
    source: Option<(usize, Type)>,
    /// The layout that a pass has worked into the code.
    map: Option<LayoutMap>,
}

fn signature(function: Op) -> Signature {
    function.signature().unwrap_or_else(|| {
        // An `llvm.func`: its arguments and its `llvm.return` tell its types.
        let returned = function.find_all("llvm.return").first().map(|op| op.operands());
        let types = types_of;
        (types(&function.body().arguments()), types(&returned.unwrap_or_default()))
    })
}

/// What a function has been in a tool's steps, or before its text became the source.
fn earlier(function: Op) -> Vec<Signature> {
    let types = function.attribute(EARLIER_TYPES).and_then(AttributeExt::as_array);
    types.into_iter().flatten().filter_map(|it| signature_of(it.as_type()?)).collect()
}

/// With what a tool has dropped.
fn as_meant(function: Op) -> Signature {
    let first = earlier(function).into_iter().next();
    let (mut inputs, mut outputs) = first.unwrap_or_else(|| signature(function));
    let unsigned = function.integers(UNSIGNED);
    for (of, place) in inputs.iter_mut().chain(&mut outputs).zip(0..) {
        if let Some(bits) = of.bits().filter(|_| unsigned.contains(&Some(place))) {
            *of = of.with_element(ty(&format!("ui{bits}")));
        }
    }
    (inputs, outputs)
}

impl Signatures {
    pub fn of(module: Op) -> Self {
        let lowered = definitions(module).map(|op| (op.symbol().unwrap_or_default(), as_meant(op)));
        let lowered = lowered.collect_vec();
        let functions =
            izip!(definitions(module), &lowered).map(|(op, (name, (inputs, outputs)))| Function {
                name: name.clone(),
                inputs: parameters(inputs, op.attribute(INPUT_NAMES)),
                outputs: parameters(outputs, op.attribute(OUTPUT_NAMES)),
            });
        let entry = default_entry(module).and_then(Op::symbol);
        let functions = functions.collect();
        let lowered = izip!(definitions(module), lowered).map(|(op, (name, signature))| {
            let mut lowered = Lowered::new(signature);
            earlier(op).into_iter().for_each(|it| lowered.follow(it, true));
            (name, lowered)
        });
        Self { functions, entry, lowered: lowered.collect() }
    }

    /// Call after each pass.
    pub fn follow(&mut self, module: Op, pass: &str) {
        for function in definitions(module).filter(|op| op.name() == "func.func") {
            let name = function.symbol().unwrap_or_default();
            let old = name.strip_suffix(RENAMED).filter(|old| self.lowered.contains_key(*old));
            if let Some(lowered) = self.lowered.get_mut(old.unwrap_or(&name)) {
                lowered.follow(signature(function), pass != DROP_LAYOUT_MAPS);
            }
        }
    }

    /// `exported` describes a function that the LLVM module exports.
    pub fn callables(&self, exported: impl Fn(&str) -> Option<LlvmFunction>) -> Vec<Callable> {
        let callable = |function: &Function| {
            let Lowered { inputs, outputs } = &self.lowered[&function.name];
            let renamed = format!("{}{RENAMED}", function.name);
            let symbol = if exported(&renamed).is_some() { renamed } else { function.name.clone() };
            Callable {
                name: function.name.clone(),
                inputs: inputs.iter().map(Followed::slot).collect(),
                outputs: outputs.iter().map(Followed::slot).collect(),
                given_inputs: function.inputs.len().min(inputs.len()),
                has_c_interface: exported(&format!("{C_INTERFACE}{}", function.name)).is_some(),
                llvm: exported(&symbol),
                symbol,
            }
        };
        self.functions.iter().map(callable).collect()
    }
}

impl Lowered {
    fn new((inputs, outputs): Signature) -> Self {
        let start = |(number, now)| Followed { now, source: Some((number, now)), map: None };
        let [inputs, outputs] =
            [inputs, outputs].map(|types| types.into_iter().enumerate().map(start).collect());
        Self { inputs, outputs }
    }

    /// `keeps_layouts` says that a layout which has gone from a type is now in the code.
    fn follow(&mut self, (inputs, outputs): Signature, keeps_layouts: bool) {
        // As `buffer-results-to-out-params` moves them.
        let is_buffer = |result: &Followed| result.now.is_buffer();
        if inputs.len()
            == self.inputs.len() + self.outputs.iter().filter(|it| is_buffer(it)).count()
        {
            self.inputs.extend(self.outputs.extract_if(.., |result| is_buffer(result)));
        }
        for (known, types) in [(&mut self.inputs, inputs), (&mut self.outputs, outputs)] {
            if known.len() == types.len() {
                izip!(known, types).for_each(|(it, now)| it.change_to(now, keeps_layouts));
                continue;
            }
            // Passes that add or drop parameters break the pairing. A map is known by its type.
            let maps = known.iter().filter(|it| it.map.is_some()).collect_vec();
            let anew = |now| {
                let alike = maps.iter().find(|it| it.now == now).map(|&it| it.clone());
                alike.unwrap_or(Followed { now, source: None, map: None })
            };
            *known = types.into_iter().map(anew).collect();
        }
    }
}

impl Followed {
    fn change_to(&mut self, now: Type, keeps_layouts: bool) {
        let before = std::mem::replace(&mut self.now, now);
        let (Some(old), Some(new)) = (MemRef::of(before), MemRef::of(now)) else { return };
        if keeps_layouts && old.layout.is_some() && new.layout.is_none() {
            let map = layout_map(before).filter(|map| map.result_count() == new.shape.len());
            self.map = map.and_then(postfix).map(|terms| LayoutMap { terms, sizes: new.shape });
        }
    }

    fn slot(&self) -> Slot {
        let (number, source) = self.source.unwrap_or((usize::MAX, self.now));
        let (of, meant, layout) = (self.now, value_type(source), layout_of(self.now));
        let passable = !of.is_tensor() && (layout.is_some() || !of.is_mem_ref());
        let value = value_type(of).filter(|_| passable).zip(meant).map(|(lowered, meant)| {
            // Lowering drops signs, and makes integers of strings and variants.
            let same_size = meant.dtype.bytes() == lowered.dtype.bytes();
            ValueType {
                dtype: if same_size { meant.dtype } else { lowered.dtype },
                shape: if self.map.is_some() { meant.shape } else { lowered.shape },
                ..lowered
            }
        });
        let (map, bits) = (self.map.clone(), narrow_integer(of).map(|(_, bits)| bits));
        let (text, was_tensor) = (source.to_string(), source.is_tensor());
        Slot { text, value, layout, map, bits, number, was_tensor }
    }
}

fn parameters(types: &[Type], names: Option<Attribute>) -> Vec<Parameter> {
    let names = names.and_then(AttributeExt::as_array).unwrap_or_default();
    let name = |at: usize| {
        String::from_utf8(names.get(at)?.as_bytes()?.to_vec()).ok().filter(|it| !it.is_empty())
    };
    let parameter = |(at, &of): (usize, &Type)| Parameter {
        name: name(at),
        text: of.to_string(),
        value: value_type(of),
    };
    types.iter().enumerate().map(parameter).collect()
}

/// For an integer element that the API has no name for: the next wider type, and its own width.
fn narrow_integer(of: Type) -> Option<(ElemType, u32)> {
    let bits = of.bits().filter(|_| of.element().is_integer() && of.elem_type().is_none())?;
    let class = if of.is_unsigned() { TypeClass::Unsigned } else { TypeClass::Signed };
    let holds = |elem: &ElemType| (1..=8 * elem.bytes() as u32).contains(&bits);
    let wider = ElemType::all().filter(|elem| elem.class() == class).find(holds)?;
    Some((wider, bits))
}

fn value_type(of: Type) -> Option<ValueType> {
    let narrow = narrow_integer(of).map(|(wider, _)| wider);
    let small_float =
        || of.element().to_string().parse().ok().filter(|it: &ElemType| it.is_small_float());
    let dtype = dtype_of(of).or(narrow).or_else(small_float)?;
    let container = match of {
        _ if of.is_tensor() => Container::Tensor,
        _ if of.is_mem_ref() || of.is_unranked_mem_ref() => Container::Memref,
        _ if of.is_scalable() => return None,
        // Such a vector is packed into bits.
        _ if of.is_vector() && (dtype == ElemType::I1 || narrow.is_some()) => return None,
        _ if of.is_vector() => Container::Vector,
        _ => Container::Scalar,
    };
    let shape = if container == Container::Scalar { Some(Vec::new()) } else { of.shape() };
    Some(ValueType { container, dtype, shape })
}
