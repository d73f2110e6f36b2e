//! Moving among the steps, and trails through them.

use crate::samples::link;
use lowerdeck_api::{
    RelatedLines,
    agreement::{Change, ChangeKind},
};
use lowerdeck_model::trace::{
    Look, Spot, Standing, Viewing,
    trail::{self, Turn},
};

#[test]
fn a_key_names_its_step() {
    let mut trace = link();
    trace.trace.steps[3].name = "pass.1".into();
    for step in 0..trace.trace.steps.len() {
        assert_eq!(trace.find(&trace.key(step)), Some(step));
    }
    assert_eq!(["", "gone", "cse.3"].map(|key| trace.find(key)), [Some(5); 3]);
    trace.standing = Standing::Growing;
    assert_eq!(trace.find("cse.3"), None);
}

#[test]
fn arrows_pass_over_what_changed_nothing_and_has_no_note() {
    let by = |step: &str, rows| {
        Viewing { step: step.into(), ..Viewing::default() }.step_by(&link(), rows).unwrap()
    };
    assert_eq!([by("cse", 1), by("sccp", 1), by("symbol-dce", -1)], ["sccp", "cse.2", "cse"]);
    assert_eq!([by("cse", isize::MIN), by("cse", isize::MAX)], ["source", "translate-to-llvm-ir"]);
}

#[test]
fn a_diff_stays_in_one_language() {
    let trace = link();
    assert_eq!([trace.base(5, "parse"), trace.base(5, "translate-to-llvm-ir")], [Some(1), Some(4)]);
    assert_eq!([trace.base(6, "parse"), trace.base(0, "")], [None; 2]);
}

#[test]
fn choosing_a_thing_again_lets_it_go() {
    let (mut viewing, [op, value]) =
        (Viewing::default(), ["cse:2", "cse:2:%0"].map(|it| it.parse::<Spot>().unwrap()));
    for spot in [&op, &value, &op] {
        viewing.apply(Look::Choose(spot.clone()));
    }
    assert_eq!((viewing.op, viewing.value), (None, Some(value)));
}

#[test]
fn a_trail_marks_where_an_op_appears_changes_and_goes() {
    let steps = ["", "arith.addi", "arith.addi", "llvm.add", ""].map(|op| {
        let ops: Vec<_> = op.split_whitespace().map(String::from).collect();
        RelatedLines { step: 0, lines: vec![1; ops.len()], ops }
    });
    let turns: Vec<_> = trail::of_op(&link(), &steps).iter().map(|it| it.turn).collect();
    assert_eq!(turns, [None, Some(Turn::Appears), None, Some(Turn::Changes), Some(Turn::Goes)]);
}

#[test]
fn today_answers_only_for_the_steps_before_its_first_change() {
    let kept = |steps: &[[Option<usize>; 2]]| {
        let change =
            |&steps| Change { kind: ChangeKind::Step, text: String::new(), steps, parting: None };
        link().steps_kept(&steps.iter().map(change).collect::<Vec<_>>())
    };
    assert_eq!([kept(&[]), kept(&[[None, None]]), kept(&[[None, Some(9)]])], [7; 3]);
    assert_eq!(kept(&[[Some(5), Some(5)], [Some(6), Some(6)]]), 5);
    assert_eq!(kept(&[[None, Some(2)], [Some(4), Some(5)]]), 2);
    assert_eq!(kept(&[[Some(3), None]]), 3);
}
