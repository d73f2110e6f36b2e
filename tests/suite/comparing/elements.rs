//! Tensors, element by element.

use super::of_runs;
use lowerdeck_api::{
    ElemType::{self, Bf16, F16, F32, F64},
    Element, Numbers, Run, Tensor,
    agreement::{
        Agreement, Tolerance,
        Verdict::{self, Close, Different, Same, Unknown},
    },
};
use lowerdeck_runtime::encode;
use serde_json::json;

const DEFAULT: Tolerance = Tolerance { rtol: None, atol: None };

fn compare(tensors: [Tensor; 2], tolerance: Tolerance) -> Agreement {
    of_runs(tensors.map(|tensor| Run { outputs: vec![tensor], ..Run::default() }), tolerance)
}

/// Rounded to the type, as a run gives them.
fn tensor(dtype: ElemType, values: &[Element]) -> Tensor {
    let mut bytes = vec![0; values.len() * dtype.bytes()];
    for (&value, slot) in values.iter().zip(bytes.chunks_mut(dtype.bytes())) {
        encode(value, dtype, slot);
    }
    Tensor::of_numbers(dtype, vec![values.len() as u64], Numbers::from_bytes(dtype, bytes))
}

fn singles(values: impl IntoIterator<Item = f32>) -> Tensor {
    tensor(F32, &values.into_iter().map(|it| Element::Float(it.into())).collect::<Vec<_>>())
}

fn typed(dtype: &str, texts: [&str; 2]) -> [Tensor; 2] {
    texts.map(|text| {
        let values: Vec<_> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        tensor(dtype.parse().unwrap(), &values)
    })
}

#[test]
fn each_type_has_its_own_tolerance() {
    let cases: &[(&str, &str, &str, Verdict)] = &[
        ("f32", "1 nan inf -inf", "1 -nan inf -inf", Same),
        ("f32", "", "", Same),
        ("f32", "1", "1.0000001", Close),
        ("f32", "1", "1.00001", Different),
        ("f64", "1", "1.0000000000000002", Close),
        ("f64", "1", "1.0000001", Different),
        ("f16", "1", "1.001", Close),
        ("f16", "1", "1.01", Different),
        ("bf16", "1", "1.008", Close),
        ("bf16", "1", "1.06", Different),
        ("bf16", "1", "0.97", Different),
        ("bf16", "100 100 1", "100 100 1.06", Different),
        ("f32", "0", "-0", Close),
        ("f32", "0", "1e-45", Close),
        ("f32", "0", "1e-30", Different),
        ("f32", "1", "nan", Different),
        ("f32", "inf", "nan", Different),
        ("f32", "inf", "-inf", Different),
        ("f32", "inf", "3.4e38", Different),
        ("f64", "1.7e308", "-1.7e308", Different),
        // An `expm1` that loses its digits, and a sum that cancels.
        ("f32", "1 2 1e-10", "1 2 0", Different),
        ("f32", "1 2 1e-10", "1 2.0000002 1e-7", Close),
        ("bf16", "100 100 1", "100.5 100.5 1.06", Close),
        // One huge element excuses no other.
        ("f32", "1e9 1 1", "1.0000001e9 1 1.001", Different),
        ("c64", "1+1e-9i nan+1i", "1-1e-9i nan+1i", Close),
        ("c64", "1+1i", "1-1i", Different),
        ("c64", "nan+1i", "nan+2i", Different),
        ("c128", "inf+1i", "1+infi", Different),
        ("i1", "true false", "true true", Different),
        ("i64", "9007199254740992", "9007199254740993", Different),
        ("ui64", "18446744073709551615", "18446744073709551614", Different),
    ];
    for &(dtype, a, b, verdict) in cases {
        let agreement = compare(typed(dtype, [a, b]), DEFAULT);
        assert_eq!(agreement.verdict, verdict, "{dtype}: {a} and {b}: {agreement:?}");
    }
}

#[test]
fn a_given_tolerance_replaces_the_types() {
    for (dtype, a, b, rtol, atol, verdict) in [
        ("f32", "1", "1.0000001", Some(0.0), None, Different),
        ("f32", "100", "101", Some(0.011), None, Close),
        ("f32", "100", "101", None, Some(0.5), Different),
        ("f32", "100", "101", Some(0.006), Some(0.5), Close),
        ("f32", "1 2 1e-10", "1 2.0000002 1e-7", None, Some(0.0), Different),
        ("f64", "1e300", "inf", Some(1e300), Some(1e300), Different),
        ("i8", "-128 5", "-127 4", None, Some(1.0), Close),
        ("i8", "-128", "127", None, Some(1.0), Different),
        ("i1", "true", "false", None, Some(1.0), Different),
    ] {
        let agreement = compare(typed(dtype, [a, b]), Tolerance { rtol, atol });
        assert_eq!(agreement.verdict, verdict, "{dtype}: {a} and {b}: {agreement:?}");
    }
}

#[test]
fn a_finding_says_what_is_unlike() {
    let said = |a, b| {
        let [a, b] = [a, b].map(|it| serde_json::from_value(it).unwrap());
        let runs = [a, b].map(|outputs| Run { outputs, ..Run::default() });
        let agreement = of_runs(runs, DEFAULT);
        assert_eq!(agreement.verdict, Different);
        itertools::join(agreement.findings.iter().map(|it| &it.text), " ")
    };
    let one = |dtype, shape: &[u64], data| json!([{"dtype": dtype, "shape": shape, "data": data}]);
    let square = || one("i32", &[2, 2], json!([1, 2, 3, 4]));
    assert_eq!(
        said(square(), one("i32", &[2, 2], json!([1, 3, 9, 4]))),
        "Output 1: 2 of 4 elements differ. The worst is at [1, 0]: 3 in A and 9 in B."
    );
    assert_eq!(
        said(square(), one("i32", &[4], json!([1, 2, 3, 4]))),
        "Output 1 is i32 of shape [2, 2] in A and i32 of shape [4] in B."
    );
    assert!(said(square(), one("i64", &[2, 2], json!([1, 2, 3, 4]))).contains("and i64 of"));
    assert_eq!(said(square(), json!([])), "The number of outputs is 1 in A and 0 in B.");
    assert_eq!(
        said(one("string", &[2], json!(["", "YQ=="])), one("string", &[2], json!(["", "Yg=="]))),
        r#"Output 1: 1 of 2 elements differs, at [1]: b"a" in A and b"b" in B."#
    );
}

/// Moves elements by whole steps of their bits, so the answer is known without any arithmetic.
#[test]
fn it_finds_the_elements_that_were_moved() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..400 {
        // The bits of 1.0, those of its mantissa, and the steps that are surely near and far.
        let (dtype, one, mantissa, near, far) = [
            (Bf16, 0x3f80u64, 7, 2, 10),
            (F16, 0x3c00, 10, 4, 20),
            (F32, 0x3f80_0000, 23, 32, 400),
            (F64, 0x3ff0 << 48, 52, 32, 400),
        ][random.usize(..4)];
        let shape = [random.u64(1..6), random.u64(1..6), random.u64(1..90)];
        let (mut a, mut b) = (Vec::new(), Vec::new());
        let (mut unequal, mut moved) = (0, Vec::new());
        let chances = [random.f64().powi(3), random.f64().powi(9)];
        for index in itertools::iproduct!(0..shape[0], 0..shape[1], 0..shape[2]) {
            let sign = u64::from(random.bool()) << (8 * dtype.bytes() - 1);
            let bits = sign | (one + random.u64(..1 << (mantissa - 1)));
            let steps = match chances.map(|chance| random.f64() < chance) {
                [_, true] => far,
                [true, _] => random.u64(1..=near),
                _ => 0,
            };
            // The first that is moved far is moved furthest.
            let extra = if steps == far && moved.is_empty() { far } else { 0 };
            unequal += u64::from(steps > 0);
            moved.extend((steps == far).then(|| vec![index.0, index.1, index.2]));
            a.extend_from_slice(&bits.to_le_bytes()[..dtype.bytes()]);
            b.extend_from_slice(&(bits + steps + extra).to_le_bytes()[..dtype.bytes()]);
        }
        let tensors = [a, b]
            .map(|it| Tensor::of_numbers(dtype, shape.into(), Numbers::from_bytes(dtype, it)));
        let Agreement { verdict, findings, .. } = compare(tensors, DEFAULT);
        if unequal == 0 {
            assert_eq!((verdict, findings.len()), (Same, 0));
            continue;
        }
        let tally = findings[0].tally.clone().unwrap();
        assert_eq!(verdict, if moved.is_empty() { Close } else { Different }, "{findings:?}");
        let counts = [shape.iter().product(), unequal, moved.len() as u64];
        assert_eq!([tally.seen, tally.unequal, tally.differing], counts, "{findings:?}");
        assert_eq!(tally.first.as_ref().map(|it| &it.index), moved.first());
        assert!(moved.is_empty() || tally.worst == tally.first, "{findings:?}");
    }
}

/// In whole numbers and eighths, NumPy's rule can be worked out exactly.
#[test]
fn a_given_tolerance_means_what_it_does_in_numpy() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..300 {
        let (eighths, atol) = (random.i64(0..4), random.i64(0..5));
        let pairs: Vec<_> = (0..50).map(|_| (random.i64(-40..40), random.i64(-9..9))).collect();
        let is_off = |(a, gap): &&(i64, i64)| 8 * gap.abs() > 8 * atol + eighths * a.abs();
        let dtype = [ElemType::I8, ElemType::I64, Bf16, F32, ElemType::C128][random.usize(..5)];
        let tensors = [0, 1].map(|side| {
            let values = pairs.iter().map(|(a, gap)| Element::Int(a + side * gap));
            tensor(dtype, &values.collect::<Vec<_>>())
        });
        let tolerance = Tolerance { rtol: Some(eighths as f64 / 8.0), atol: Some(atol as f64) };
        let tally = compare(tensors, tolerance).findings.remove(0).tally.unwrap();
        assert_eq!(tally.differing as usize, pairs.iter().filter(is_off).count());
    }
}

#[test]
fn sums_in_another_order_agree_and_a_lost_term_does_not() {
    let mut random = fastrand::Rng::with_seed(16);
    for (sums, terms) in [(4096, 3), (2048, 64), (1024, 1024), (64, 512)] {
        let mut term = || (2.0 * random.f32() - 1.0) * (2.0 * random.f32() - 1.0);
        let rows: Vec<Vec<_>> = (0..sums).map(|_| (0..terms).map(|_| term()).collect()).collect();
        let forward = || singles(rows.iter().map(|row| row.iter().sum()));
        let backward = singles(rows.iter().map(|row| row.iter().rev().sum()));
        let agreement = compare([forward(), backward], DEFAULT);
        assert_eq!(agreement.verdict, Close, "{terms} terms: {agreement:?}");

        let lost = rows.iter().position(|row| row[0].abs() > 0.01).unwrap();
        let sum = |(at, row): (_, &Vec<f32>)| row[usize::from(at == lost)..].iter().rev().sum();
        let mut agreement =
            compare([forward(), singles(rows.iter().enumerate().map(sum))], DEFAULT);
        let tally = agreement.findings.remove(0).tally.unwrap();
        assert_eq!((tally.differing, tally.worst.unwrap().index), (1, vec![lost as u64]));
    }
}

#[test]
fn a_summary_claims_no_more_than_it_shows() {
    let with = |changes: &[(usize, f32)]| {
        let mut values: Vec<_> = (0..70_000).map(|at| (at % 100) as f32).collect();
        changes.iter().for_each(|&(at, value)| values[at] = value);
        singles(values)
    };
    let of_format_1 = |mut tensor: Tensor| {
        tensor.summary.as_mut().unwrap().digest = None;
        tensor
    };
    let (whole, swapped) = (with(&[]), [(5001, 2.0), (5002, 1.0)]);
    // What B has changed, and the verdict if A is whole, has a digest, or has none.
    for (changes, verdicts) in [
        (&[][..], [Same, Same, Unknown]),
        (&swapped, [Different, Unknown, Unknown]),
        (&[(69_999, 99.00001)], [Close, Unknown, Unknown]),
        (&[(1023, 0.0)], [Different; 3]),
        (&[(69_999, 100.0)], [Different; 3]),
        (&[(69_999, f32::NAN)], [Different; 3]),
    ] {
        let kept = [whole.clone(), whole.abridged(), of_format_1(whole.abridged())];
        for (a, verdict) in kept.into_iter().zip(verdicts) {
            let agreement = compare([a, with(changes)], DEFAULT);
            assert_eq!(agreement.verdict, verdict, "{changes:?}: {agreement:?}");
        }
    }
    let read_back: Tensor = serde_json::from_value(json!(whole)).unwrap();
    assert_eq!(compare([read_back, whole.abridged()], DEFAULT).verdict, Same);

    let integers = |last: i64| {
        let values =
            (0..70_000i64).map(|at| Element::Int(if at < 69_998 { 1 } else { (at + last) % 2 }));
        tensor(ElemType::I8, &values.collect::<Vec<_>>()).abridged()
    };
    assert_eq!(compare([integers(0), integers(1)], DEFAULT).verdict, Different);
}
