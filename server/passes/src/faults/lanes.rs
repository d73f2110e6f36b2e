//! A vector's load or store as a loop of scalar ones.

use lowerdeck_mlir::{Builder, Op, Type, TypeExt, TypeLike, Value};

/// The operands that every access of a memref by a vector has in this order.
pub struct Access {
    pub op: Op,
    pub base: Value,
    pub indices: Vec<Value>,
    /// Those after the indices.
    pub rest: Vec<Value>,
}

/// Where a lane is in memory, and whether that is within bounds, if it need not be.
pub type Place = (Vec<Value>, Option<Value>);

impl Access {
    /// `None` unless the memory holds scalars, and the op stands by itself with a fixed length.
    pub fn of(op: Op) -> Option<Self> {
        let operands = op.operands();
        let at = operands.iter().position(|operand| operand.r#type().is_mem_ref())?;
        let (base, after) = (operands[at], &operands[at + 1..]);
        let (indices, rest) = after.split_at_checked(base.r#type().shape()?.len())?;
        let is_simple = base.r#type().element().is_number()
            && operands.iter().chain(&op.results()).all(|value| !value.r#type().is_scalable())
            && op.parent()?.name() != "vector.mask";
        is_simple.then(|| Self { op, base, indices: indices.to_vec(), rest: rest.to_vec() })
    }

    /// Replaces the op. `lanes` is what it stores, or what a load gives for the lanes that it
    /// skips. `place` gets a lane's number, and how many lanes before it were not masked.
    pub fn by_lane(
        &self,
        lanes: Value,
        mask: Option<Value>,
        place: impl FnOnce(Builder, Value, Value) -> Place,
    ) {
        let (b, is_load) = (Builder::before(self.op), !self.op.results().is_empty());
        let (flat, mask) = (flatten(b, lanes), mask.map(|mask| flatten(b, mask)));
        let (zero, count) = (b.index(0), b.index(length(lanes)));
        let ends = b.fold(zero, count, &[flat, zero], |b, lane, so_far| {
            let (indices, is_inside) = place(b, lane, so_far[1]);
            let access = |b: Builder| {
                let taken = b.addi(so_far[1], b.index(1));
                if is_load {
                    return vec![b.with_lane(so_far[0], lane, b.load(self.base, &indices)), taken];
                }
                b.store(b.lane(flat, lane), self.base, &indices);
                vec![so_far[0], taken]
            };
            let conditions = mask.map(|mask| b.lane(mask, lane)).into_iter().chain(is_inside);
            match conditions.reduce(|x, y| b.and(x, y)) {
                Some(is_on) => {
                    b.branch(is_on, |b, on| if on { access(b) } else { so_far.to_vec() })
                }
                None => access(b),
            }
        });
        let loaded = is_load.then(|| reshape(b, ends[0], lanes.r#type()));
        self.op.replace(loaded.as_slice());
    }
}

fn length(vector: Value) -> u64 {
    vector.r#type().shape().into_iter().flatten().flatten().product()
}

pub fn flatten(b: Builder, vector: Value) -> Value {
    reshape(b, vector, vector.r#type().element().vector_of(length(vector)))
}

fn reshape(b: Builder, vector: Value, to: Type) -> Value {
    if vector.r#type() == to { vector } else { b.convert("vector.shape_cast", vector, to) }
}
