//! What a structured op does to its elements, on vectors of them.

use super::lanes::Lanes;
use crate::{
    cpu::widen::Widener,
    folds::{Fold, add_product, needed_for},
    linear::Linear,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Op, Type, TypeExt, TypeLike, Value, ty};

pub struct Body {
    op: Op,
    /// What it calls each of its nest's inputs, and each output.
    pub inputs: Vec<Value>,
    outputs: Vec<Value>,
    pub folds: Option<Vec<Fold>>,
}

impl Body {
    pub fn new(linear: &Linear, inputs: Vec<Value>) -> Self {
        Self { op: linear.op, inputs, outputs: linear.elements().1, folds: Fold::all(linear) }
    }

    /// Whether each of its ops has a vector form, and is harmless in a lane that has no element.
    pub fn has_vector_form(linear: &Linear) -> bool {
        let counters = linear.counters().into_iter().map(|(op, _)| op.result());
        let scalars = linear.op.body().arguments().into_iter().chain(counters).collect_vec();
        let (b, mut possible) = (Builder::before(linear.op), false);
        let trial = b.repeat([b.index(0); 3], &[], |b, _, _| {
            let any = |of: Type| b.op("ub.poison", &[], &[of.vector_of(2)]).value();
            let mut widener = Widener::new(2, Some(any(ty("i1"))));
            scalars.iter().for_each(|&it| widener.replace(it, any(it.r#type())));
            possible = widen(b, widener, linear.op, &linear.op.body().contents().1).is_some();
            Vec::new()
        });
        trial.erase();
        possible
    }

    /// The widest of its values.
    pub fn bits(&self) -> i64 {
        let results = self.op.walk().into_iter().flat_map(Op::results);
        let values = results.chain(self.op.body().arguments()).map(|it| it.r#type());
        values.filter(|of| !of.is_index()).filter_map(|of| of.bits()).fold(8, u32::max).into()
    }

    pub fn is_light(&self) -> bool {
        self.op.walk().len() <= 8
    }

    /// The places of the inputs that a value is made from.
    pub fn inputs_of(&self, value: Value) -> Vec<usize> {
        let used = needed_for(self.op, &[value]).1;
        self.inputs.iter().positions(|it| used.contains(it)).collect()
    }

    /// Some of its values, from what is `given` for some of its own.
    pub fn values(
        &self,
        b: Builder,
        lanes: &Lanes,
        given: impl Iterator<Item = (Value, Value)>,
        wanted: &[Value],
    ) -> Vec<Value> {
        let mut widener = Widener::new(lanes.count as u64, lanes.mask);
        given.for_each(|(scalar, with)| widener.replace(scalar, with));
        widen(b, widener, self.op, wanted).expect("it has a vector form")
    }

    /// The outputs after one turn.
    pub fn step(
        &self,
        b: Builder,
        lanes: &Lanes,
        inputs: &[Value],
        outputs: &[Value],
    ) -> Vec<Value> {
        let given = izip!(&self.inputs, inputs).chain(izip!(&self.outputs, outputs));
        let given = given.map(|(&scalar, &with)| (scalar, with));
        let Some(folds) = &self.folds else {
            return self.values(b, lanes, given, &self.op.body().contents().1);
        };
        let parts = |fold: &Fold| fold.multiplier().map_or(vec![fold.term], Op::operands);
        let made = self.values(b, lanes, given, &folds.iter().flat_map(parts).collect_vec());
        let mut made = made.into_iter();
        let next = |(fold, &so_far): (&Fold, &Value)| match made
            .by_ref()
            .take(parts(fold).len())
            .collect_vec()[..]
        {
            [x, y] => add_product(b.located(fold.combiner.location()), [x, y], so_far),
            ref term => fold.combine(b, so_far, term[0]),
        };
        izip!(folds, outputs).map(next).collect()
    }
}

fn widen(b: Builder, mut widener: Widener, op: Op, wanted: &[Value]) -> Option<Vec<Value>> {
    let mut ops = needed_for(op, wanted).0.into_iter().filter(|op| op.name() != "linalg.index");
    ops.try_for_each(|op| widener.op(b.located(op.location()), op))?;
    widener.vectors(b, wanted)
}
