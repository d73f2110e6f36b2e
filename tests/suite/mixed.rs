//! Programs that hold tf ops beside ops of their own, which must mean what they mean alone.

use crate::{
    goldens::assert_none_fails,
    server::{Checks, Server, files, repository, typed},
};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;
use std::path::PathBuf;

const LENGTH: usize = 70;
const TABLE: [i32; 4] = [11, -3, 0, 40];

/// The kernel passes, given by hand, on tiles so small that there are several.
const BY_HAND: &str = "kernel-fuse,one-shot-bufferize{bufferize-function-boundaries \
    function-boundary-type-conversion=identity-layout-map},kernel-free-temporaries,\
    kernel-tile{tile-size=24},kernel-vectorize{vector-bits=128 unroll=1},kernel-threads,plain";

type Arithmetic = (&'static str, fn(i32, i32) -> i32);

const TOTAL: [Arithmetic; 3] =
    [("addi", i32::wrapping_add), ("muli", i32::wrapping_mul), ("xori", |x, y| x ^ y)];
/// For a positive divisor.
const DIVISIONS: [Arithmetic; 5] = [
    ("divsi", |x, y| x / y),
    ("remsi", |x, y| x % y),
    ("floordivsi", i32::div_euclid),
    ("divui", |x, y| (x as u32 / y as u32) as i32),
    ("remui", |x, y| (x as u32 % y as u32) as i32),
];

/// What the body of a loop computes.
enum Term {
    /// An element of the last loop's result, or what the output held, or an argument that is zero.
    Named(&'static str),
    Index,
    Number(i32),
    Total(Arithmetic, Box<[Term; 2]>),
    /// The dividend, unless the divisor is positive. The flag puts the division on the else-side.
    Guarded(Arithmetic, bool, Box<[Term; 2]>),
    /// An element of the table, or the index itself if that is out of range.
    Lookup(Box<Term>),
    /// -1 to a power, which may be negative.
    Sign(Box<Term>),
    /// A call of a function that counts its calls.
    Count,
}

/// The values of one turn of a loop.
struct Turn<'a> {
    named: [(&'static str, i32); 4],
    index: usize,
    calls: &'a mut i32,
}

impl Term {
    fn random(random: &mut Rng, depth: u32) -> Self {
        let pair = |random: &mut Rng| Box::new([(); 2].map(|()| Self::random(random, depth - 1)));
        match random.u8(..if depth == 0 { 12 } else { 36 }) {
            0..4 => Self::Named("%last"),
            4..6 => Self::Named("%other"),
            6 => Self::Named(if random.bool() { "%held" } else { "%last" }),
            7 => Self::Named("%zero"),
            8 => Self::Index,
            9 if random.bool() => Self::Count,
            9..12 => Self::Number(random.i32(-3..9)),
            12..17 => Self::Total(TOTAL[random.usize(..3)], pair(random)),
            17..20 => {
                let terms = [Self::random(random, depth - 1), Self::Number(random.i32(1..9))];
                Self::Total(DIVISIONS[random.usize(..5)], Box::new(terms))
            }
            20..30 => Self::Guarded(DIVISIONS[random.usize(..5)], random.bool(), pair(random)),
            30..34 => Self::Lookup(Box::new(Self::random(random, depth - 1))),
            _ => Self::Sign(Box::new(Self::random(random, depth - 1))),
        }
    }

    fn value(&self, turn: &mut Turn<'_>) -> i32 {
        match self {
            Self::Named(name) => turn.named.iter().find(|it| it.0 == *name).unwrap().1,
            Self::Index => turn.index as i32,
            Self::Number(number) => *number,
            Self::Total((_, apply), terms) => apply(terms[0].value(turn), terms[1].value(turn)),
            Self::Guarded((_, divide), _, terms) => {
                let (x, y) = (terms[0].value(turn), terms[1].value(turn));
                if y > 0 { divide(x, y) } else { x }
            }
            Self::Lookup(at) => {
                let at = at.value(turn);
                TABLE.get(at as usize).copied().unwrap_or(at)
            }
            Self::Sign(power) => 1 - 2 * (power.value(turn) & 1),
            Self::Count => {
                *turn.calls += 1;
                *turn.calls
            }
        }
    }

    /// Adds its lines, and gives the name of its value.
    fn write(&self, lines: &mut Vec<String>) -> String {
        let operands = match self {
            Self::Named(name) => return (*name).into(),
            Self::Total(_, terms) | Self::Guarded(_, _, terms) => &terms[..],
            Self::Lookup(term) | Self::Sign(term) => std::slice::from_ref(&**term),
            _ => &[],
        };
        let operands = operands.iter().map(|term| term.write(lines)).collect_vec();
        let (v, x, both) = (format!("%v{}", lines.len()), operands.first(), operands.join(", "));
        let (x, y) = (x.map_or("", |x| x), operands.last().map_or("", |y| y));
        let branch = |test: String, sides: [String; 2]| {
            let [yes, no] = sides;
            format!("{v}_on = arith.cmpi {test} : i32\n{v} = scf.if {v}_on -> i32 {yes} else {no}")
        };
        let side = |ops: String| format!("{{\n{ops}\nscf.yield {v}_in : i32 }}");
        let unchanged = format!("{{ scf.yield {x} : i32 }}");
        lines.push(match self {
            Self::Named(_) => unreachable!(),
            Self::Index => format!(
                "{v}_at = linalg.index 0 : index\n{v} = arith.index_cast {v}_at : index to i32"
            ),
            Self::Number(number) => format!("{v} = arith.constant {number} : i32"),
            Self::Total((op, _), _) => format!("{v} = arith.{op} {both} : i32"),
            Self::Guarded((op, _), on_else_side, _) => {
                let divides = side(format!("{v}_in = arith.{op} {both} : i32"));
                match on_else_side {
                    true => branch(format!("sle, {y}, %c0"), [unchanged, divides]),
                    false => branch(format!("sgt, {y}, %c0"), [divides, unchanged]),
                }
            }
            Self::Lookup(_) => {
                let reads = side(format!(
                    "{v}_at = arith.index_cast {x} : i32 to index
                     {v}_in = tensor.extract %table[{v}_at] : tensor<4xi32>"
                ));
                branch(format!("uge, {x}, %c4"), [unchanged, reads])
            }
            Self::Sign(_) => format!("{v} = math.ipowi %minus_one, {x} : i32"),
            Self::Count => format!("{v} = func.call @count() : () -> i32"),
        });
        v
    }
}

/// A chain of loops on the negated `%x`, which `negation` makes.
fn program(negation: &str, bodies: &[Term]) -> String {
    let each_loop = bodies.iter().enumerate().map(|(at, body)| {
        let mut lines = Vec::new();
        let (value, next) = (body.write(&mut lines), at + 1);
        // An argument may be the same buffer as another, and a loop that writes it is not tiled.
        let reads_output = value == "%held" || lines.iter().any(|line| line.contains("%held"));
        let output = if reads_output { "%x" } else { "%blank" };
        format!(
            "%t{next} = linalg.generic #each ins(%t{at}, %y : !T, !T) outs({output} : !T) {{
             ^bb0(%last: i32, %other: i32, %held: i32):
               {}
               linalg.yield {value} : i32
             }} -> !T",
            lines.join("\n")
        )
    });
    format!(
        r#"!T = tensor<?xi32>
        #id = affine_map<(i) -> (i)>
        #each = {{indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]}}
        memref.global "private" @calls : memref<i32> = dense<0>
        func.func private @count() -> i32 {{
          %calls = memref.get_global @calls : memref<i32>
          %one = arith.constant 1 : i32
          %before = memref.load %calls[] : memref<i32>
          %now = arith.addi %before, %one : i32
          memref.store %now, %calls[] : memref<i32>
          return %now : i32
        }}
        func.func @main(%x: !T, %y: !T, %zero: i32) -> !T {{
          %c0 = arith.constant 0 : i32
          %c4 = arith.constant 4 : i32
          %minus_one = arith.constant -1 : i32
          %table = arith.constant dense<{TABLE:?}> : tensor<4xi32>
          %first = arith.constant 0 : index
          %length = tensor.dim %x, %first : !T
          %blank = tensor.empty(%length) : !T
          %t0 = {negation}
          {}
          return %t{} : !T
        }}"#,
        each_loop.format("\n"),
        bodies.len()
    )
}

fn answer(bodies: &[Term], x: &[i32], y: &[i32]) -> Vec<i32> {
    let mut calls = 0;
    bodies.iter().fold(x.iter().map(|x| -x).collect(), |last: Vec<i32>, body| {
        let element = |index: usize| {
            let named =
                [("%last", last[index]), ("%other", y[index]), ("%held", x[index]), ("%zero", 0)];
            body.value(&mut Turn { named, index, calls: &mut calls })
        };
        (0..LENGTH).map(element).collect()
    })
}

#[test]
fn a_loop_gives_the_same_beside_a_tf_op_and_under_the_kernel_passes() {
    let by_tf = r#""tf.Neg"(%x) : (!T) -> !T"#;
    let by_linalg = "linalg.generic #each ins(%x, %x : !T, !T) outs(%blank : !T) {
        ^bb0(%in: i32, %same: i32, %out: i32):
          %negated = arith.subi %c0, %in : i32
          linalg.yield %negated : i32
        } -> !T";
    let (server, mut vectorized) = (Server::start(), 0);
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let bodies = (0..random.usize(1..4)).map(|_| Term::random(&mut random, 2)).collect_vec();
        let [x, y] = [(); 2].map(|()| (0..LENGTH).map(|_| random.i32(-6..7)).collect_vec());
        let wanted = format!("i32 [{LENGTH}] [{}]", answer(&bodies, &x, &y).iter().join(","));
        let inputs = typed(&[&format!("{x:?}"), &format!("{y:?}"), "0"]);
        for (negation, pipeline) in [(by_tf, "auto"), (by_linalg, "auto"), (by_linalg, BY_HAND)] {
            let source = program(negation, &bodies);
            let request =
                json!({"source": source, "pipeline": pipeline, "run": {"inputs": inputs}});
            let trace = server.compile(request);
            assert_eq!(trace.messages(), "", "seed {seed}, {pipeline}:\n{source}");
            assert_eq!(trace.outputs(), [&*wanted], "seed {seed}, {pipeline}:\n{source}");
            if pipeline == BY_HAND {
                vectorized +=
                    usize::from(trace.text_after("kernel-vectorize").contains("vector.reduction"));
            }
        }
    }
    assert!(vectorized > 0, "no program has a branch that is vectorized");
}

#[test]
fn the_programs_for_auto_print_the_same_beside_a_tf_op() {
    let beside = r#"func.func @beside(%x: tensor<*xf32>, %n: tensor<?xi32>)
        -> (tensor<*xf32>, tensor<?xi32>) {
      %0 = "tf.Exp"(%x) : (tensor<*xf32>) -> tensor<*xf32>
      %1 = "tf.Div"(%n, %n) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
      return %0, %1 : tensor<*xf32>, tensor<?xi32>
    }"#;
    let server = Server::start();
    let failure = |path: &PathBuf| {
        let source = std::fs::read_to_string(path).unwrap();
        let wanted = source.lines().filter_map(|line| line.strip_prefix("// prints: "));
        let trace = server.run(&format!("{source}\n{beside}"), &[]);
        let printed = trace.run.as_ref().map_or("", |run| &run.stdout);
        (!printed.lines().eq(wanted))
            .then(|| format!("{}: {printed} {}", path.display(), trace.messages()))
    };
    assert_none_fails(&files(&repository().join("tests/programs"), "mlir"), failure);
}

#[test]
fn tf_ops_keep_their_schedule_and_the_others_their_functions() {
    let source = r#"func.func @f(%x: tensor<?xf32>, %y: f32) -> (tensor<?xf32>, f32) {
      %0 = "tf.Tanh"(%x) : (tensor<?xf32>) -> tensor<?xf32>
      %1 = math.exp %y : f32
      return %0, %1 : tensor<?xf32>, f32
    }"#;
    let trace = Server::start().run(source, &["[0, 100]", "0"]);
    assert_eq!(trace.outputs(), ["f32 [2] [0.0,1.0]", "f32 [] [1.0]"]);
    let threaded = trace.text_after("kernel-threads");
    assert!(threaded.contains("vector.store") && threaded.contains("@lowerdeck_parallel_for"));
    assert!(threaded.contains("math.exp") && !threaded.contains("math.tanh"));
}

#[test]
fn a_template_with_other_ops_is_rehearsed() {
    let source = |line: &str| {
        let source = format!(
            r#"func.func @f(%x: tensor<?xelem_type>) attributes {{llvm.emit_c_interface}} {{
              %0 = "tf.Neg"(%x) : (tensor<?xelem_type>) -> tensor<?xelem_type>
              {line}
              func.return
            }}"#
        );
        serde_json::from_value(json!({"source": source, "elem_type": "f32"})).unwrap()
    };
    assert!(!lowerdeck_compiler::needs_rehearsal(&source("")));
    assert!(lowerdeck_compiler::needs_rehearsal(&source("%1 = vector.step : vector<4xindex>")));
}
