//! Seeded reductions and contractions of every kind, with masks, against loops in Rust.

use super::{dense, printed, row, vector};
use crate::server::Server;
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use std::fmt::Write;

type Combine = fn(f64, f64) -> f64;

/// As an `i32` that is read without its sign.
fn unsigned(x: f64) -> u32 {
    (x as i32).cast_unsigned()
}

const FOR_FLOATS: [(&str, Combine); 6] = [
    ("add", |x, y| x + y),
    ("mul", |x, y| x * y),
    ("maximumf", f64::max),
    ("minimumf", f64::min),
    ("maxnumf", f64::max),
    ("minnumf", f64::min),
];

const FOR_INTEGERS: [(&str, Combine); 9] = [
    ("add", |x, y| x + y),
    ("mul", |x, y| x * y),
    ("maxsi", f64::max),
    ("minsi", f64::min),
    ("maxui", |x, y| if unsigned(x) > unsigned(y) { x } else { y }),
    ("minui", |x, y| if unsigned(x) < unsigned(y) { x } else { y }),
    ("and", |x, y| (x as i32 & y as i32).into()),
    ("or", |x, y| (x as i32 | y as i32).into()),
    ("xor", |x, y| (x as i32 ^ y as i32).into()),
];

/// A `@main` that prints rows, and what they should be.
struct Program {
    random: Rng,
    element: &'static str,
    globals: String,
    body: String,
    wanted: Vec<String>,
    names: usize,
}

impl Program {
    fn value(&mut self, op: &str) -> String {
        self.names += 1;
        writeln!(self.body, "%v{} = {op}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    /// From memory, so that nothing folds.
    fn input(&mut self, elements: &[String], shape: &[usize], element: &str) -> String {
        let (name, count) = (format!("@g{}", self.names), elements.len());
        let (memref, flat) = (format!("memref<{count}x{element}>"), vector(&[count], element));
        writeln!(
            self.globals,
            "memref.global {name} : {memref} = dense<{}>",
            dense(elements, &[count])
        )
        .unwrap();
        let global = self.value(&format!("memref.get_global {name} : {memref}"));
        let lanes = self.value(&format!("vector.load {global}[%c0] : {memref}, {flat}"));
        self.value(&format!("vector.shape_cast {lanes} : {flat} to {}", vector(shape, element)))
    }

    /// Small, so that any type holds their products, and often all of one sign.
    fn numbers(&mut self, shape: &[usize]) -> (String, Vec<f64>) {
        let choices =
            [&[-2.0, -1.0][..], &[1.0, 2.0], &[-2.0, -1.0, 1.0, 2.0]][self.random.usize(..3)];
        let numbers =
            (0..shape.iter().product()).map(|_| choices[self.random.usize(..choices.len())]);
        let (numbers, digits) = (numbers.collect_vec(), usize::from(self.element.contains('f')));
        let texts = numbers.iter().map(|number| format!("{number:.digits$}")).collect_vec();
        (self.input(&texts, shape, self.element), numbers)
    }

    /// Puts `op` under a random mask, or under none.
    fn masked(&mut self, op: &str, shape: &[usize], result: &str) -> (String, Vec<bool>) {
        let count = shape.iter().product();
        if self.random.u8(..4) == 0 {
            return (self.value(op), vec![true; count]);
        }
        let on = (0..count).map(|_| self.random.bool()).collect_vec();
        let mask = self.input(&on.iter().map(bool::to_string).collect_vec(), shape, "i1");
        let of = vector(shape, "i1");
        (self.value(&format!("vector.mask {mask} {{ {op} }} : {of} -> {result}")), on)
    }

    /// `terms` are in the mask's order, each with the place of the result that it goes to.
    fn reduce(
        &mut self,
        op: impl Fn(&str, &str) -> String,
        (shape, results): (&[usize], Option<usize>),
        terms: impl Iterator<Item = (usize, f64)>,
        combine: Combine,
    ) {
        let (element, length) = (self.element, results.unwrap_or(1));
        let ((mut start, mut sums), lanes) = (self.numbers(&[length]), vector(&[length], element));
        if results.is_none() {
            start = self.value(&format!("vector.extract {start}[0] : {element} from {lanes}"));
        }
        let of = if results.is_some() { &lanes } else { element };
        let (result, on) = self.masked(&op(&start, of), shape, of);
        for ((at, term), _) in terms.zip(on).filter(|(_, on)| *on) {
            sums[at] = combine(sums[at], term);
        }
        let result = self.value(&format!("vector.broadcast {result} : {of} to {lanes}"));
        let convert = if element.contains('f') { "fptosi" } else { "extsi" };
        let whole = vector(&[length], "i64");
        let result = self.value(&format!("arith.{convert} {result} : {lanes} to {whole}"));
        writeln!(self.body, "vector.print {result} : {whole}").unwrap();
        self.wanted.push(row(sums.iter().map(|&sum| sum as i64)));
    }

    fn reduce_in_each_way(&mut self, kind: &str, combine: Combine) {
        let (rows, columns) = (self.random.usize(1..4), self.random.usize(1..3));
        let (count, shape, element) = (rows * columns, [rows, columns], self.element);
        let (x, xs) = self.numbers(&[count]);
        let of = vector(&[count], element);
        let op = |start: &str, to: &str| {
            format!("vector.reduction <{kind}>, {x}, {start} : {of} into {to}")
        };
        self.reduce(op, (&[count], None), xs.into_iter().map(|x| (0, x)), combine);

        let ((m, ms), matrix) = (self.numbers(&shape), vector(&shape, element));
        let places = || iproduct!(0..rows, 0..columns);
        let (axes, results) =
            [("0", Some(columns)), ("1", Some(rows)), ("0, 1", None)][self.random.usize(..3)];
        let op = |start: &str, to: &str| {
            format!("vector.multi_reduction <{kind}>, {m}, {start} [{axes}] : {matrix} to {to}")
        };
        let place = |(i, j)| results.map_or(0, |_| if axes == "0" { j } else { i });
        self.reduce(op, (&shape, results), places().map(place).zip(ms.clone()), combine);

        // Along the rows, so that the result's loop is not the first.
        let ((y, ys), column) = (self.numbers(&[rows]), vector(&[rows], element));
        let op = |start: &str, to: &str| {
            format!(
                r#"vector.contract {{indexing_maps = [affine_map<(i, j) -> (i, j)>,
                    affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>], kind = #vector.kind<{kind}>,
                    iterator_types = ["reduction", "parallel"]}}
                    {m}, {y}, {start} : {matrix}, {column} into {to}"#
            )
        };
        let terms = places().map(|(i, j)| (j, ms[i * columns + j] * ys[i]));
        self.reduce(op, (&shape, Some(columns)), terms, combine);
    }
}

#[test]
fn every_kind_gives_what_a_loop_does() {
    let server = Server::start();
    for (seed, element) in (0..).zip(["f16", "bf16", "f32", "f64", "i16", "i32"]) {
        let (globals, body, wanted) = Default::default();
        let mut program =
            Program { random: Rng::with_seed(seed), element, globals, body, wanted, names: 0 };
        let kinds = if element.contains('f') { &FOR_FLOATS[..] } else { &FOR_INTEGERS };
        kinds.iter().for_each(|&(kind, combine)| program.reduce_in_each_way(kind, combine));
        let Program { globals, body, wanted, .. } = program;
        let source = format!(
            "{globals}func.func @main() {{\n%c0 = arith.constant 0 : index\n{body}return\n}}"
        );
        assert_eq!(printed(&server, &source), wanted, "{source}");
    }
}
