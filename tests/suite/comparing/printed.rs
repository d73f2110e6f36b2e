//! Printed text.

use super::of_runs;
use lowerdeck_api::{
    Run,
    agreement::{
        Agreement, Tolerance,
        Verdict::{Close, Different, Same},
    },
};

fn compare(texts: [&str; 2]) -> Agreement {
    of_runs(texts.map(|it| Run { stdout: it.into(), ..Run::default() }), Tolerance::default())
}

#[test]
fn words_are_exact_and_numbers_are_rounded() {
    for (a, b, verdict) in [
        ("Memref base@ = 0x7f00a0 rank = 1\n", "Memref base@ = 0x55e4 rank = 1\n", Same),
        ("mask 0x7f00a0", "mask 0x7f00a1", Different),
        ("( nan, 1 )", "( -nan, 1 )", Same),
        ("nan", "1", Different),
        ("inf", "-inf", Different),
        ("0", "-0", Close),
        ("0.333333", "0.333334", Close),
        ("0.333333", "0.33334", Different),
        ("1", "0.999999", Close),
        ("1e+06", "999999", Close),
        ("1.23457e-20", "1.23456e-20", Close),
        ("0.5", "0.6", Different),
        ("0", "1e-09", Different),
        ("[2.50001, 3.5, 0]", "[2.5, 3.5, 1e-07]", Close),
        ("[2.50001, 3, 7000000]", "[2.5, 3, 7000001]", Different),
        ("1234.567871", "1234.567993", Close),
        ("0.10000000000000001", "0.10000000000000002", Close),
        ("0.10000000000000001", "0.10000000100000001", Different),
        ("18446744073709551615", "18446744073709551614", Different),
        (
            "340282366920938463463374607431768211455",
            "340282366920938463463374607431768211454",
            Different,
        ),
        ("f32", "f33", Different),
        ("1 2", "1 2 3", Different),
        ("é\n", "é", Different),
        ("", "\n", Different),
    ] {
        for texts in [[a, b], [b, a]] {
            let agreement = compare(texts);
            assert_eq!(agreement.verdict, verdict, "{texts:?}: {agreement:?}");
        }
    }
}

#[test]
fn a_finding_has_the_line() {
    let said = |a, b| compare([a, b]).findings.remove(0).text;
    assert_eq!(
        said("1\n( 2.5, 3 )\n", "1\n( 2.5, 4 )\n"),
        "Printed text: 1 of 3 numbers differs, at line 2: 3 in A and 4 in B."
    );
    assert_eq!(
        said("1\nyes\n", "1\n"),
        r#"Printed text: line 2 is "yes\n" in A and missing in B."#
    );
}

#[test]
fn one_rounding_never_differs_however_it_is_printed() {
    let mut random = fastrand::Rng::with_seed(17);
    let ways: [fn(f32) -> String; 4] = [
        |x| format!("{x:.5e}"),
        |x| format!("{x:.8e}"),
        |x| format!("{:.16e}", f64::from(x)),
        |x| format!("{x:e}"),
    ];
    for _ in 0..3000 {
        let x = f32::from_bits(random.u32(0x0100_0000..0x7e00_0000) | random.u32(..2) << 31);
        let print = ways[random.usize(..4)];
        let [text, near, far] = [x, x.next_up(), x * 1.0001].map(print);
        assert!(compare([&text, &near]).verdict.agrees(), "{text} and {near}");
        assert_eq!(compare([&text, &far]).verdict, Different, "{text} and {far}");
    }
}
