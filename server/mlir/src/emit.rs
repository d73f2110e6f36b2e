//! The upstream ops that our passes make, a method for each.

use crate::{
    AffineMap, Attribute, Builder, Loop, Op, Region, Type, TypeExt, Value, affine_map_attr,
    array_attr, attr, attribute_type, context, dense_attr, float_attr, i64_attr, integer_attr,
    integers_attr, layout_of, string_attr, ty, type_attr,
};
use itertools::Itertools;
use melior::ir::{TypeLike, attribute::FlatSymbolRefAttribute, r#type::FunctionType};

/// In the order of `arith::CmpIPredicate` and `arith::CmpFPredicate`.
const INT_PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const FLOAT_PREDICATES: &str = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";

pub fn types_of(values: &[Value]) -> Vec<Type> {
    values.iter().map(|value| value.r#type()).collect()
}

pub fn function_type(inputs: &[Type], results: &[Type]) -> Type {
    FunctionType::new(context(), inputs, results).into()
}

/// Asks LLVM to leave a loop as it is: unrolling a short one costs compile time and gains nothing.
pub fn keep_rolled(for_op: Op) {
    let hint = "#llvm.loop_annotation<vectorize = <disable = true>, unroll = <disable = true>>";
    for_op.set_attribute("loop_annotation", attr(hint));
}

/// Arithmetic.
impl Builder {
    /// An op whose result has the type of its first operand.
    pub fn apply(self, name: &str, operands: &[Value]) -> Value {
        self.op(name, operands, &[operands[0].r#type()]).value()
    }

    /// An op of one operand whose result has another type.
    pub fn convert(self, name: &str, value: Value, to: Type) -> Value {
        self.op(name, &[value], &[to]).value()
    }

    pub fn constant(self, value: Attribute) -> Value {
        self.op("arith.constant", &[], &[attribute_type(value)]).attr("value", value).value()
    }

    /// A scalar, or a vector with that scalar in each lane.
    pub fn splat(self, scalar: Attribute, of: Type) -> Value {
        self.constant(if of.is_vector() { dense_attr(of, &[scalar]) } else { scalar })
    }

    /// A whole number, in an integer or a float type, or in each lane of a vector of them.
    pub fn number(self, value: impl Into<i128>, of: Type) -> Value {
        let scalar = match of.element().is_float() {
            true => float_attr(value.into() as f64, of.element()),
            false => integer_attr(value, of.element()),
        };
        self.splat(scalar, of)
    }

    pub fn index(self, value: u64) -> Value {
        self.number(value, ty("index"))
    }

    pub fn boolean(self, value: bool) -> Value {
        self.number(value, ty("i1"))
    }

    /// `arith.cmpi` or `arith.cmpf`, by the operands' type.
    pub fn compare(self, predicate: &str, x: Value, y: Value) -> Value {
        let (name, predicates) = match x.r#type().element().is_float() {
            true => ("arith.cmpf", FLOAT_PREDICATES),
            false => ("arith.cmpi", INT_PREDICATES),
        };
        let number = predicates.split(' ').position(|known| known == predicate);
        let predicate = i64_attr(number.expect("a known predicate") as i64);
        self.op(name, &[x, y], &[x.r#type().with_element(ty("i1"))])
            .attr("predicate", predicate)
            .value()
    }

    pub fn compare_with(self, predicate: &str, x: Value, number: i64) -> Value {
        self.compare(predicate, x, self.number(number, x.r#type()))
    }

    pub fn select(self, condition: Value, yes: Value, no: Value) -> Value {
        self.op("arith.select", &[condition, yes, no], &[yes.r#type()]).value()
    }

    /// `arith.addi` or `arith.addf`, by the operands' type.
    pub fn add(self, x: Value, y: Value) -> Value {
        self.apply(
            if x.r#type().element().is_float() { "arith.addf" } else { "arith.addi" },
            &[x, y],
        )
    }

    pub fn addi(self, x: Value, y: Value) -> Value {
        self.apply("arith.addi", &[x, y])
    }

    pub fn subi(self, x: Value, y: Value) -> Value {
        self.apply("arith.subi", &[x, y])
    }

    pub fn muli(self, x: Value, y: Value) -> Value {
        self.apply("arith.muli", &[x, y])
    }

    pub fn and(self, x: Value, y: Value) -> Value {
        self.apply("arith.andi", &[x, y])
    }

    pub fn or(self, x: Value, y: Value) -> Value {
        self.apply("arith.ori", &[x, y])
    }

    pub fn not(self, x: Value) -> Value {
        self.apply("arith.xori", &[x, self.number(-1, x.r#type())])
    }

    /// Between `index` and a signed integer type.
    pub fn index_cast(self, value: Value, to: Type) -> Value {
        self.convert("arith.index_cast", value, to)
    }

    pub fn as_index(self, value: Value) -> Value {
        self.index_cast(value, ty("index"))
    }

    /// The same bits under a type that lowers to the same LLVM type, where the cast then vanishes.
    pub fn relabel(self, value: Value, to: Type) -> Value {
        if value.r#type() == to {
            return value;
        }
        self.convert("builtin.unrealized_conversion_cast", value, to)
    }
}

/// Control flow and functions.
impl Builder {
    pub fn assert(self, holds: Value, message: &str) {
        self.op("cf.assert", &[holds], &[]).attr("msg", string_attr(message)).build();
    }

    /// A region that ends by yielding what `body` gives.
    pub fn yielding(
        self,
        terminator: &str,
        arguments: &[Type],
        body: impl FnOnce(Self, &[Value]) -> Vec<Value>,
    ) -> (Region, Vec<Type>) {
        let mut types = Vec::new();
        let region = self.region(arguments, |b, arguments| {
            let yielded = body(b, arguments);
            types = types_of(&yielded);
            b.op(terminator, &yielded, &[]).build();
        });
        (region, types)
    }

    /// `scf.if`; `branch` is called for the then-side and for the else-side.
    pub fn branch(self, on: Value, mut branch: impl FnMut(Self, bool) -> Vec<Value>) -> Vec<Value> {
        let (yes, types) = self.yielding("scf.yield", &[], |b, _| branch(b, true));
        let (no, _) = self.yielding("scf.yield", &[], |b, _| branch(b, false));
        self.op("scf.if", &[on], &types).region(yes).region(no).build().results()
    }

    /// `scf.for` over `[from, to, step]`; `body` gets the index and the carried values.
    pub fn repeat(
        self,
        range: [Value; 3],
        initial: &[Value],
        body: impl FnOnce(Self, Value, &[Value]) -> Vec<Value>,
    ) -> Op {
        let arguments = [&[ty("index")][..], &types_of(initial)].concat();
        let (region, types) =
            self.yielding("scf.yield", &arguments, |b, all| body(b, all[0], &all[1..]));
        self.op("scf.for", &[&range[..], initial].concat(), &types).region(region).build()
    }

    /// A loop by ones; gives the values that it carries.
    pub fn fold(
        self,
        from: Value,
        to: Value,
        initial: &[Value],
        body: impl FnOnce(Self, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        self.repeat([from, to, self.index(1)], initial, body).results()
    }

    /// A loop by ones that carries nothing.
    pub fn each(self, from: Value, to: Value, body: impl FnOnce(Self, Value)) {
        self.fold(from, to, &[], |b, index, _| {
            body(b, index);
            Vec::new()
        });
    }

    /// `scf.if` with no else-side.
    pub fn when(self, on: Value, body: impl FnOnce(Self)) {
        let (yes, _) = self.yielding("scf.yield", &[], |b, _| {
            body(b);
            Vec::new()
        });
        self.op("scf.if", &[on], &[]).region(yes).region(Region::default()).build();
    }

    pub fn call(self, callee: &str, operands: &[Value], results: &[Type]) -> Vec<Value> {
        self.op("func.call", operands, results).attr("callee", symbol(callee)).build().results()
    }

    /// A private function; with an empty region, a declaration.
    pub fn function(self, name: &str, of: Type, body: Region) -> Op {
        self.op("func.func", &[], &[])
            .attr("sym_name", string_attr(name))
            .attr("sym_visibility", string_attr("private"))
            .attr("function_type", type_attr(of))
            .region(body)
            .build()
    }
}

pub fn symbol(name: &str) -> Attribute {
    FlatSymbolRefAttribute::new(context(), name).into()
}

/// A memref's place in its buffer, in elements.
pub struct Strided {
    pub offset: Value,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
}

/// Tensors and memrefs.
impl Builder {
    pub fn dim(self, shaped: Value, axis: Value) -> Value {
        let name = if shaped.r#type().is_tensor() { "tensor.dim" } else { "memref.dim" };
        self.op(name, &[shaped, axis], &[ty("index")]).value()
    }

    pub fn load(self, shaped: Value, indices: &[Value]) -> Value {
        let name = if shaped.r#type().is_tensor() { "tensor.extract" } else { "memref.load" };
        self.op(name, &[&[shaped], indices].concat(), &[shaped.r#type().element()]).value()
    }

    pub fn store(self, value: Value, memref: Value, indices: &[Value]) {
        self.op("memref.store", &[&[value, memref], indices].concat(), &[]).build();
    }

    /// A list of `length` indices on the stack.
    pub fn index_list(self, length: Value) -> Value {
        self.op("memref.alloca", &[length], &[ty("memref<?xindex>")]).segments(&[1, 0]).value()
    }

    /// A vector on the heap.
    pub fn alloc(self, length: Value, element: Type) -> Value {
        self.op("memref.alloc", &[length], &[element.memref_of(&[None])]).segments(&[1, 0]).value()
    }

    /// Its start is that of a line of the cache. `sizes` are the dynamic ones.
    pub fn alloc_aligned(self, of: Type, sizes: &[Value]) -> Value {
        let alloc = self.op("memref.alloc", sizes, &[of]).segments(&[sizes.len(), 0]);
        alloc.attr("alignment", i64_attr(64)).value()
    }

    pub fn dealloc(self, buffer: Value) {
        self.op("memref.dealloc", &[buffer], &[]).build();
    }

    pub fn address(self, memref: Value) -> Value {
        self.convert("memref.extract_aligned_pointer_as_index", memref, ty("index"))
    }

    /// A strided memref's base, and where it lies from there.
    pub fn strided_parts(self, memref: Value) -> (Value, Strided) {
        let (of, rank) = (memref.r#type(), memref.r#type().shape().unwrap_or_default().len());
        let types = [vec![of.base_buffer()], vec![ty("index"); 1 + 2 * rank]].concat();
        let parts = self.op("memref.extract_strided_metadata", &[memref], &types).build().results();
        let (sizes, strides) = parts[2..].split_at(rank);
        (parts[0], Strided { offset: parts[1], sizes: sizes.into(), strides: strides.into() })
    }

    /// A view of `base`, whose type takes from `view` what it leaves dynamic. `None` if that type
    /// has no strides.
    pub fn reinterpret(self, base: Value, of: Type, view: &Strided) -> Option<Value> {
        let layout = layout_of(of)?;
        let sizes = of.shape()?.into_iter().map(|size| size.map(|size| size as i64));
        let known = [vec![layout.offset], sizes.collect(), layout.strides];
        let given = [&[view.offset][..], &view.sizes, &view.strides];
        let [offset, sizes, strides] = [0, 1, 2].map(|part| {
            let pairs = known[part].iter().zip(given[part]);
            pairs.filter(|(known, _)| known.is_none()).map(|(_, &value)| value).collect_vec()
        });
        let operands = [&[base][..], &offset, &sizes, &strides].concat();
        let cast = self
            .op("memref.reinterpret_cast", &operands, &[of])
            .segments(&[1, offset.len(), sizes.len(), strides.len()])
            .attr("static_offsets", integers_attr(&known[0]))
            .attr("static_sizes", integers_attr(&known[1]))
            .attr("static_strides", integers_attr(&known[2]));
        Some(cast.value())
    }

    pub fn cast_tensor(self, tensor: Value, to: Type) -> Value {
        if tensor.r#type() == to { tensor } else { self.convert("tensor.cast", tensor, to) }
    }

    /// A tensor of dynamic sizes with no contents yet.
    pub fn empty(self, sizes: &[Value], element: Type) -> Value {
        self.op("tensor.empty", sizes, &[element.tensor_of(&vec![None; sizes.len()])]).value()
    }

    /// A `linalg.generic` that makes each element of its results from the same element of each
    /// input. `body` gets one scalar for each input.
    pub fn elementwise(
        self,
        inputs: &[Value],
        outputs: &[Value],
        body: impl FnOnce(Self, &[Value]) -> Vec<Value>,
    ) -> Op {
        let operands = [inputs, outputs].concat();
        let scalars: Vec<_> = operands.iter().map(|tensor| tensor.r#type().element()).collect();
        let (region, _) =
            self.yielding("linalg.yield", &scalars, |b, all| body(b, &all[..inputs.len()]));
        let rank = outputs[0].r#type().shape().map_or(0, |shape| shape.len());
        let identity = AffineMap::multi_dim_identity(context(), rank);
        self.op("linalg.generic", &operands, &types_of(outputs))
            .segments(&[inputs.len(), outputs.len()])
            .attr("indexing_maps", indexing_maps(&vec![identity; operands.len()]))
            .attr("iterator_types", iterator_types(&vec![Loop::Parallel; rank]))
            .region(region)
            .build()
    }

    /// Inside a structured op, the index of one of its loops.
    pub fn loop_index(self, axis: usize) -> Value {
        self.op("linalg.index", &[], &[ty("index")]).attr("dim", i64_attr(axis as i64)).value()
    }

    /// One lane of a vector.
    pub fn lane(self, vector: Value, lane: Value) -> Value {
        let extract = self.op("vector.extract", &[vector, lane], &[vector.r#type().element()]);
        extract.attr("static_position", integers_attr(&[None])).value()
    }

    pub fn with_lane(self, vector: Value, lane: Value, scalar: Value) -> Value {
        let insert = self.op("vector.insert", &[scalar, vector, lane], &[vector.r#type()]);
        insert.attr("static_position", integers_attr(&[None])).value()
    }
}

/// The attribute of this name, for a `linalg.generic`.
pub fn indexing_maps(maps: &[AffineMap]) -> Attribute {
    array_attr(&maps.iter().copied().map(affine_map_attr).collect_vec())
}

/// Likewise.
pub fn iterator_types(loops: &[Loop]) -> Attribute {
    let kind = |kind: &Loop| match kind {
        Loop::Parallel => attr("#linalg.iterator_type<parallel>"),
        Loop::Reduction => attr("#linalg.iterator_type<reduction>"),
    };
    array_attr(&loops.iter().map(kind).collect_vec())
}
