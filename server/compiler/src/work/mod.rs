//! Counts the floating-point operations of a call from its source. An addition, a product, a
//! maximum and a function such as `exp` are each one, and a fused multiply-add is two.

mod sizes;

use lowerdeck_mlir::{AttributeExt, Block, Op, Symbols, TypeExt, TypeLike, results_of};
use lowerdeck_runtime::{Flops, Formula, Symbol};
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::matches;
use sizes::{Frame, join, number};
use std::{cell::Cell, collections::HashMap};

/// How many ops are looked at, with each call followed anew.
const FUEL: usize = 200_000;
const MAX_CALLS_DEEP: usize = 32;

const ARITHMETIC: &str = "arith.addf arith.subf arith.mulf arith.divf arith.remf \
    arith.maximumf arith.minimumf arith.maxnumf arith.minnumf";
const FREE: &str = "math.absf math.copysign math.is* tf.Identity tf.Cast tf.Neg tf.Abs";
/// What these compute is not told by their names or their regions.
const UNCOUNTED: &str = "llvm.* complex.* sparse_tensor.* gpu.launch* func.call_indirect spirv.* \
    quant.* linalg.winograd* vector.outerproduct vector.scan";

pub fn flops(module: Op, entry: Option<&str>) -> Option<Flops> {
    let function = Symbols::of(module).get(entry?).filter(|it| it.name() == "func.func")?;
    let (fuel, has_doubles) = (Cell::new(FUEL), Cell::new(false));
    let formula = Counter { frame: Frame::of_entry(&fuel), has_doubles: &has_doubles, depth: 0 }
        .held(function, None)?;
    Some(Flops { formula, has_doubles: has_doubles.get() })
}

struct Counter<'a> {
    frame: Frame<'a>,
    has_doubles: &'a Cell<bool>,
    depth: usize,
}

fn is_none(formula: &Formula) -> bool {
    *formula == number(0)
}

impl Counter<'_> {
    fn block(&self, block: Block) -> Option<Formula> {
        block
            .ops()
            .into_iter()
            .try_fold(number(0), |sum, op| Some(join(sum, self.op(op)?, Symbol::Add)))
    }

    /// Those of an op's blocks. `turns` is how often its one block runs, if that is known.
    fn held(&self, op: Op, turns: Option<&dyn Fn() -> Option<Formula>>) -> Option<Formula> {
        let mut counts =
            op.blocks().into_iter().map(|it| self.block(it)).collect::<Option<Vec<_>>>()?;
        match (op.name(), turns) {
            _ if counts.iter().all(is_none) => Some(number(0)),
            ("scf.if" | "affine.if", _) => {
                counts.into_iter().reduce(|x, y| join(x, y, Symbol::Most))
            }
            _ if counts.len() > 1 => None,
            ("func.func" | "scf.execute_region" | "vector.mask" | "memref.alloca_scope", _) => {
                counts.pop()
            }
            (_, turns) => Some(join(counts.pop()?, turns?()?, Symbol::Multiply)),
        }
    }

    fn op(&self, op: Op) -> Option<Formula> {
        self.frame.spend()?;
        let (name, frame) = (op.name(), &self.frame);
        if let Some(function) = op.callee() {
            let (frame, depth) = (frame.calling(op), self.depth + 1);
            return (depth < MAX_CALLS_DEEP)
                .then(|| Counter { frame, depth, ..*self }.held(function, None))?;
        }
        if !op.blocks().is_empty() && !matches(UNCOUNTED, name) {
            return self.held(op, Some(&|| frame.turns(op)));
        }
        let Some(&first) = op.operands().first() else { return Some(number(0)) };
        let of = first.r#type().element();
        if matches(UNCOUNTED, name) {
            return None;
        }
        let each = match name {
            _ if !of.is_float() || matches(FREE, name) => return Some(number(0)),
            "math.fma" | "vector.fma" | "vector.contract" => 2,
            // A maximum, a difference, an exponential, a sum and a quotient.
            "linalg.softmax" => 5,
            "vector.reduction" | "vector.multi_reduction" => 1,
            _ if matches(ARITHMETIC, name) || op.dialect() == "math" => 1,
            _ if op.dialect() == "tf" && kernels::all().iter().any(|it| it.op == name) => 1,
            _ => return Some(number(0)),
        };
        self.has_doubles.update(|it| it || of.is_f64());
        let elements = match name {
            "vector.contract" => products(op)?,
            _ if op.dialect() == "tf" => {
                frame.elements(op.result()).unwrap_or(vec![Symbol::Elements])
            }
            _ => frame.elements(first)?,
        };
        Some(join(number(each), elements, Symbol::Multiply))
    }
}

/// Of a `vector.contract`: the turns of all its loops.
fn products(op: Op) -> Option<Formula> {
    let mut sizes = HashMap::new();
    for (map, operand) in op.attribute("indexing_maps")?.as_array()?.into_iter().zip(op.operands())
    {
        let loops = results_of(map.as_affine_map()?).into_iter().map(|it| it.dim_position());
        sizes.extend(loops.zip(operand.r#type().shape().unwrap_or_default()));
    }
    Some(number(sizes.into_values().product::<Option<u64>>()? as i64))
}
