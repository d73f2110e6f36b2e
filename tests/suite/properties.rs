//! What holds for any input to the readers that are our own. Each test has a fixed seed.
//!
//! server/text/tests has the properties of old syntax that need no MLIR.

use crate::{
    logs,
    server::{Checks, Server, files, repository},
};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::{ElemType, Element, Input, Status, Target, Trace};
use lowerdeck_text::source::{Placeholders, expand};
use serde_json::json;
use std::fs;

fn pick<T: Copy>(random: &mut Rng, from: &[T]) -> T {
    from[random.usize(..from.len())]
}

/// A text with a few parts cut out or typed over.
fn damaged(random: &mut Rng, text: &str) -> String {
    let marks =
        ["", "", "(", ")", "{", "}", "[", "]", "<", "\"", ",", "=", "\n", "\r", "é", "\u{a0}"];
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..4) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..6));
        text.replace_range(start..end, pick(random, &marks));
    }
    text
}

/// Nothing crashed, an error has a message, and each place is in the source.
#[track_caller]
fn assert_sound(trace: &Trace, source: &str) {
    let messages = trace.messages();
    assert!(
        !messages.contains("crashed") && !messages.contains("panicked"),
        "{messages}\n{source}"
    );
    assert_eq!(trace.status == Status::Error, trace.diagnostics.iter().any(|it| it.is_error()));
    let unix = source.replace("\r\n", "\n").replace('\r', "\n");
    for (line, column) in trace.diagnostics.iter().filter_map(|it| it.line.zip(it.column)) {
        let width = unix.split('\n').nth(line - 1).map(|line| line.chars().count());
        assert!(width.is_some_and(|width| column <= width + 1), "{line}:{column} in {source}");
    }
}

#[test]
fn a_template_is_filled_as_by_replacing_in_order() {
    // Three quotes in a row would be those around a pasted string of Python.
    let words =
        ["platform", "elem_type", "output_type", "_", "x", "<", "é", " ", "\n", "\"x", "elem"];
    let (mut random, types) = (Rng::with_seed(1), ElemType::all().collect_vec());
    for _ in 0..2000 {
        let template: String = (0..random.usize(..12)).map(|_| pick(&mut random, &words)).collect();
        let (elem_type, output_type) = (pick(&mut random, &types), pick(&mut random, &types));
        let (target, platform) = pick(&mut random, &[(Target::Cpu, "CPU"), (Target::Gpu, "GPU")]);
        let expected = (template.replace("platform", platform))
            .replace("_elem_type", &format!("_{elem_type}"))
            .replace("elem_type", elem_type.mlir())
            .replace("_output_type", &format!("_{output_type}"))
            .replace("output_type", output_type.mlir());
        let saved = format!("\u{feff}{}", template.replace('\n', "\r\n"));
        for text in [template, saved] {
            assert_eq!(expand(&text, Placeholders { target, elem_type, output_type }), expected);
        }
    }
}

#[test]
fn damaged_templates_and_old_text_get_errors_in_their_own_lines() {
    let (server, mut random) = (Server::start(), Rng::with_seed(2));
    for (folder, extension, elem_type) in
        [("op_definitions", "tmpl", Some("f32")), ("tests/old", "mlir", None)]
    {
        let paths = files(&repository().join(folder), extension);
        for _ in 0..100 {
            let text = fs::read_to_string(&paths[random.usize(..paths.len())]).unwrap();
            let source = damaged(&mut random, &text);
            let request = json!({
                "source": source, "elem_type": elem_type, "pipeline": "cse", "until": "mlir",
            });
            assert_sound(&server.compile(request), &source);
        }
    }
}

#[test]
fn an_error_in_old_text_is_placed_where_it_was_typed() {
    let (server, mut random) = (Server::start(), Rng::with_seed(3));
    let uses = regex::Regex::new(r"vector\.print (%\w+)|linalg\.yield (%\w+)").unwrap();
    for name in ["standard", "affine-2019", "tensors", "vectors"].repeat(10) {
        let mut source =
            fs::read_to_string(repository().join(format!("tests/old/{name}.mlir"))).unwrap();
        let values = uses.captures_iter(&source).filter_map(|it| it.get(1).or(it.get(2)));
        let at = pick(&mut random, &values.map(|value| value.start()).collect_vec());
        source.insert_str(at + 1, "missing_");
        let before = source[..at].split('\n').collect_vec();
        let place = (before.len(), before[before.len() - 1].len() + 1);
        let source = source.replace('\n', pick(&mut random, &["\n", "\r\n"]));
        assert_eq!(server.compile(json!({"source": source})).place(), place, "{source}");
    }
}

#[test]
fn a_pipeline_means_the_same_in_each_spelling() {
    let source = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}";
    let all = [
        ("cse", ""),
        ("symbol-dce", ""),
        ("canonicalize", "max-iterations=3"),
        ("canonicalize", "top-down=false max-iterations=2"),
        ("affine-loop-tile", "tile-sizes=4,8"),
    ];
    let (server, mut random) = (Server::start(), Rng::with_seed(4));
    let compile = |pipeline: &str| {
        server.compile(json!({"source": source, "pipeline": pipeline, "until": "mlir"}))
    };
    for _ in 0..25 {
        let passes = (0..random.usize(1..5)).map(|_| pick(&mut random, &all)).collect_vec();
        let listed = passes.iter().map(|(name, options)| format!("{name}{{{options}}}"));
        let listed =
            listed.map(|pass| pass.replace("{}", "")).join(pick(&mut random, &[",", " ,\r\n\t"]));
        let flags = |between: &str, dashes: &str| {
            let flags =
                passes.iter().map(|(name, options)| format!("{dashes}{name}=\"{options}\""));
            flags.map(|flag| flag.replace("=\"\"", "")).join(between)
        };
        let first = compile(&listed);
        assert_eq!(first.ok().names()[2..], passes.iter().map(|pass| pass.0).collect_vec());
        for spelling in [
            first.pipeline.clone(),
            format!("--pass-pipeline='{}'", first.pipeline),
            flags(" ", "--"),
            format!("$ mlir-opt in.mlir {} -o out.mlir", flags(" \\\n  ", "-")),
            format!("// RUN: mlir-opt %s {} | FileCheck %s", flags(" \\\r\n// RUN: ", "--")),
        ] {
            assert_eq!(compile(&spelling).ok().pipeline, first.pipeline, "{spelling}");
            assert_sound(&compile(&damaged(&mut random, &spelling)), source);
        }
    }
}

/// Values in nested brackets, with any white space.
fn typed(random: &mut Rng, shape: &[u64], values: &mut impl Iterator<Item = String>) -> String {
    let Some((&rows, inner)) = shape.split_first() else { return values.next().unwrap() };
    let between = pick(random, &[",", ", ", " ", ",\r\n\t", "\u{a0}"]);
    format!("[{}]", (0..rows).map(|_| typed(random, inner, values)).join(between))
}

#[test]
fn a_tensor_survives_being_typed_and_being_sent() {
    let mut random = Rng::with_seed(5);
    let bits = |input: &Input| {
        let values = input.data.iter().flatten().map(|value: Element| value.as_complex().0);
        values.map(|value| if value.is_nan() { 0 } else { value.to_bits() }).collect_vec()
    };
    for _ in 0..2000 {
        let shape = (0..random.usize(..4)).map(|_| random.u64(1..4)).collect_vec();
        let mut value = || match random.u8(..4) {
            0 => f64::from(random.i32(..)),
            1 => pick(&mut random, &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -0.0, 5e-324]),
            _ => f64::from_bits(random.u64(..)),
        };
        let values = (0..shape.iter().product::<u64>()).map(|_| value()).collect_vec();
        let text = typed(&mut random, &shape, &mut values.iter().map(|value| format!("{value:?}")));
        let input: Input = text.parse().unwrap();
        let expected = values.iter().map(|value| if value.is_nan() { 0 } else { value.to_bits() });
        assert_eq!(
            (input.shape.as_ref(), bits(&input)),
            (Some(&shape), expected.collect()),
            "{text}"
        );
        let sent: Input = serde_json::from_str(&serde_json::to_string(&input).unwrap()).unwrap();
        assert_eq!((&sent.shape, bits(&sent)), (&input.shape, bits(&input)), "{text}");
        if let Ok(input) = damaged(&mut random, &text).parse::<Input>() {
            assert_eq!(input.check(), Ok(()));
        }
    }
}

#[test]
fn what_surrounds_the_dumps_of_a_log_makes_no_difference() {
    let (server, mut random) = (Server::start(), Rng::with_seed(6));
    let log = logs::log_of(&["--mlir-print-ir-after-all"]);
    let clean = logs::open(&server, &log);
    let noise = ["[3/9] Building x.o", "x.mlir:1:2: warning: é {", "  %0 = x.y {", "}", "Done."];
    for _ in 0..40 {
        let (style, ending) = (random.u8(..5), pick(&mut random, &["\n", "\r\n"]));
        let mut lines = vec![pick(&mut random, &noise).to_owned()];
        for line in log.lines() {
            if line.contains("IR Dump") {
                lines.extend((0..random.u8(..3)).map(|_| pick(&mut random, &noise).to_owned()));
            }
            lines.push(if random.bool() {
                format!("\x1b[1;31m{line}\x1b[0m")
            } else {
                line.into()
            });
        }
        let stamp = |line: &String| match (style, random.u32(..20_000)) {
            (0, time) => format!("2025-01-02T03:04:05.{time:07}Z {line}{ending}"),
            (1, time) => format!("[{time:>5}.5] {line}{ending}"),
            (2, time) => format!("#12 {time}.1 {line}{ending}"),
            (3, _) => format!("# | {line}{ending}"),
            _ => format!("{line}{ending}"),
        };
        let noisy: String = lines.iter().map(stamp).collect();
        assert_eq!(logs::open(&server, &noisy).steps[1..], clean.steps[1..], "{noisy}");
    }
}

#[test]
fn a_damaged_log_opens_or_says_why() {
    let (server, mut random) = (Server::start(), Rng::with_seed(7));
    let log = logs::log_of(&["--mlir-print-ir-after-all", "--mlir-disable-threading"]);
    for _ in 0..150 {
        let mut lines = log[..random.usize(..log.len())].lines().collect_vec();
        lines.retain(|_| random.u8(..20) > 0);
        let log = damaged(&mut random, &lines.join("\n"));
        let trace = logs::open(&server, &log);
        assert_sound(&trace, &log);
        for (before, step) in trace.steps[1..].iter().tuple_windows() {
            assert_eq!(step.changed, step.text != before.text, "{log}");
            assert_eq!(step.lines, step.text.as_ref().unwrap().lines().count());
        }
    }
}
