//! A stable merge sort of each row's places. The results are then gathered by those.

use crate::{bodies, hlo::Hlo};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Value, ty};
use lowerdeck_passes::counts::carry;
use lowerdeck_tensors::{
    Count, Counting, dynamic, element, has_no_elements, nest, rank, read, sizes, tabulate, with,
    write,
};

pub fn sort(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let inputs = op.0.operands();
    let own = sizes(b, inputs[0]);
    if has_no_elements(&own) {
        return Some(inputs);
    }
    let axis = op.0.integer("dimension").unwrap_or(-1).checked_rem_euclid(rank(inputs[0]) as i64)?
        as usize;
    let rounds = match own[axis].known() {
        Some(length) => i64::from((length as u64).next_power_of_two().ilog2()).into(),
        None => {
            let last =
                b.index_cast(b.most(b.minus(own[axis], 1.into()), 0.into()).value(b), ty("i64"));
            b.minus(64.into(), dynamic(b.as_index(b.apply("math.ctlz", &[last]))))
        }
    };
    // Each round merges from one half of this into the other.
    let places =
        tabulate(b, &[&[2.into()], &own[..]].concat(), ty("index"), |b, at| at[1 + axis].value(b));
    let sorted = nest(b, &with(&own, axis, 1.into()), &[places], &|b, row, places| {
        carry(b, [0.into(), rounds, 1.into()], places, &mut |b, round, places| {
            vec![Row { op, row, axis, length: own[axis] }.merge(b, round, places[0])]
        })
    });
    let half = b.remainder(rounds, 2.into());
    let gathered = |&input: &Value| {
        tabulate(b, &own, element(input), |b, at| {
            read(b, input, &with(at, axis, dynamic(read(b, sorted[0], &[&[half], at].concat()))))
        })
    };
    Some(inputs.iter().map(gathered).collect())
}

struct Row<'a> {
    op: Hlo,
    row: &'a [Count],
    axis: usize,
    length: Count,
}

impl Row<'_> {
    /// Merges each two sorted runs of `2 ^ round` places.
    fn merge(&self, b: Builder, round: Count, places: Value) -> Value {
        let run = dynamic(b.apply("arith.shli", &[b.index(1), round.value(b)]));
        let from = b.remainder(round, 2.into());
        let (to, last) = (b.minus(1.into(), from), b.minus(self.length, 1.into()));
        let at =
            |half: Count, place: Count| [&[half], &with(self.row, self.axis, place)[..]].concat();
        let pairs = [0.into(), self.length, b.times(run, 2.into())];
        let merged = carry(b, pairs, &[places], &mut |b, start, places| {
            let middle = b.least(b.plus(start, run), self.length);
            let end = b.least(b.plus(middle, run), self.length);
            let carried = [places[0], start.value(b), middle.value(b)];
            let ends = carry(b, [start, end, 1.into()], &carried, &mut |b, next, it| {
                let [left, right] = [it[1], it[2]]
                    .map(|head| read(b, it[0], &at(from, b.least(dynamic(head), last))));
                let (has_left, has_right) = (
                    b.compare("ult", it[1], middle.value(b)),
                    b.compare("ult", it[2], end.value(b)),
                );
                let takes_right =
                    b.and(has_right, b.or(b.not(has_left), self.precedes(b, [right, left])));
                let step = |head| b.addi(head, b.index(1));
                vec![
                    write(b, b.select(takes_right, right, left), it[0], &at(to, next)),
                    b.select(takes_right, it[1], step(it[1])),
                    b.select(takes_right, step(it[2]), it[2]),
                ]
            });
            vec![ends[0]]
        });
        merged[0]
    }

    fn precedes(&self, b: Builder, places: [Value; 2]) -> Value {
        let elements = self.op.0.operands().into_iter().cartesian_product(places);
        let elements = elements
            .map(|(input, place)| read(b, input, &with(self.row, self.axis, dynamic(place))));
        bodies::apply(b, self.op, 0, &elements.collect_vec())[0]
    }
}
