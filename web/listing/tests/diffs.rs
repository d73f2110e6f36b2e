//! Diffs, by the rows that they give.

use lowerdeck_listing::{Change, Diff};

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let rows = Diff::new(old.into(), new.into()).inline();
    let changes = rows.into_iter().filter_map(|row| match row.change {
        Change::Same | Change::Filler => None,
        Change::Removed => Some(format!("-{}", row.text)),
        Change::Added => Some(format!("+{}", row.text)),
        Change::Gap => Some(row.text),
    });
    assert_eq!(changes.collect::<Vec<_>>(), expected);
}

#[test]
fn renumbering_is_no_change() {
    check("%0 = a\n%1 = b\nc %1", "%0 = b\n  c %0", &["-%0 = a"]);
    check("%c-1_0 = a\nb %c-1_0", "%c-1 = a\nb %c-1", &[]);
}

#[test]
fn another_operand_is_a_change() {
    let defined = "%0 = a\n%1 = b\n";
    let [old, new] = ["sub %0, %1", "sub %1, %0"].map(|line| format!("{defined}{line}"));
    check(&old, &new, &["-sub %0, %1", "+sub %1, %0"]);
}

#[test]
fn a_use_of_a_merged_value_is_a_change() {
    check("%0 = a\n%1 = a\nb %0, %1", "%0 = a\nb %0, %0", &["-%1 = a", "-b %0, %1", "+b %0, %0"]);
}

#[test]
fn far_lines_fold() {
    let old: String = (0..100).map(|n| format!("line {n}\n")).collect();
    let expected = ["⋯ 46 unchanged lines", "-line 50", "+other", "⋯ 45 unchanged lines"];
    check(&old, &old.replace("line 50", "other"), &expected);
    check(&old, &old, &["⋯ 100 unchanged lines"]);
    check("", "a", &["+a"]);
}

/// Lines that repeat in no order, and so offer no place to cut.
fn noise(seed: u64, count: usize, kind: &str) -> String {
    let numbers = std::iter::successors(Some(seed), |n| Some(n * 48_271 % 2_147_483_647));
    numbers.take(count).map(|n| format!("{kind}{}\n", n % 7)).collect()
}

/// Gives the counts, once every line that is called unchanged has proved to be so.
fn counts(old: &[&str], new: &[&str]) -> [usize; 2] {
    let diff = Diff::new(old.concat().into(), new.concat().into());
    let [left, right] = diff.side_by_side();
    let mut same = left.iter().zip(&right).filter(|it| it.0.change == Change::Same);
    assert!(same.all(|(left, right)| left.text == right.text));
    let kept = [diff.old.lines().count() - diff.removed(), diff.new.lines().count() - diff.added()];
    assert_eq!(kept[0], kept[1]);
    [diff.removed(), diff.added()]
}

#[test]
fn changes_longer_than_a_window_leave_the_rest_unchanged() {
    let [a, b, other] = [noise(1, 5000, "a"), noise(2, 5000, "a"), noise(3, 3000, "b")];
    assert_eq!(counts(&[&a, &b, "x\n"], &[&a, &other, &b, "y\n"]), [1, 3001]);
    assert_eq!(counts(&[&a, "once\n", &b], &["once\n", &b, &a]), [5000, 5000]);
    assert_eq!(counts(&[&a], &[&other]), [5000, 3000]);
}

#[test]
fn unrelated_texts_still_match_in_part() {
    let [removed, _] = counts(&[&noise(1, 5000, "a")], &[&noise(5, 5000, "a")]);
    assert!((1..3000).contains(&removed), "{removed}");
}
