//! What holds for any text. tests/suite/old_text.rs checks with MLIR that the results are right.

use fastrand::Rng;
use lowerdeck_text::upgrade::{removed_at, upgrade};
use std::{fs, path::Path};

fn samples(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn upgraded(text: &str) -> String {
    upgrade(text).apply(text)
}

/// Without comments and white space.
fn code(text: &str) -> String {
    let lines = text.lines().filter_map(|line| line.split("//").next());
    lines.flat_map(str::split_whitespace).collect()
}

#[test]
fn text_of_today_is_left_alone() {
    let folders =
        "tests/programs tests/passes tests/gpu op_definitions/math op_definitions/math/device";
    for text in folders.split(' ').flat_map(samples) {
        let notes = upgrade(&text).notes;
        assert!(notes.is_empty(), "{}", notes[0].message);
    }
}

#[test]
fn a_second_upgrade_finds_nothing() {
    for text in samples("tests/old") {
        let notes = upgrade(&upgraded(&text)).notes;
        assert!(notes.is_empty(), "{}", notes[0].message);
    }
}

#[test]
fn layout_makes_no_difference_and_comments_stay() {
    let mut random = Rng::with_seed(1);
    for text in samples("tests/old").iter().cycle().take(200) {
        let (mut spread, mut comments) = (String::new(), 0);
        for line in text.lines() {
            // A comma and a colon never end an op, so a line can be broken after one.
            let can_break = !line.contains("//") && !line.contains('"');
            for word in line.split_inclusive(' ') {
                spread += word;
                match random.u8(..6) {
                    _ if !can_break => {}
                    0 if word.ends_with(", ") || word == ": " => {
                        spread += &format!("// é addf <{comments}>\n");
                        comments += 1;
                    }
                    1 if word.ends_with(' ') => spread += "\t ",
                    _ => {}
                }
            }
            spread += if random.bool() { "\n" } else { " \n\n" };
        }
        let new = upgraded(&spread);
        assert_eq!(code(&new), code(&upgraded(text)), "{spread}");
        for comment in (0..comments).map(|number| format!("// é addf <{number}>\n")) {
            assert_eq!(new.matches(&comment).count(), 1, "{comment} in {new}");
        }
    }
}

#[test]
fn damaged_text_gives_edits_in_order_and_in_range() {
    let marks = [
        "(",
        ")",
        "{",
        "}",
        "<",
        ">",
        "[",
        "]",
        "\"",
        ",",
        ":",
        "=",
        "\n",
        "é",
        "…",
        "%",
        "^",
        "//",
        "-1",
        "99999999999999999999",
        "loc(",
    ];
    let mut random = Rng::with_seed(2);
    for text in samples("tests/old").iter().cycle().take(3000) {
        let mut text = text.clone();
        for _ in 0..random.usize(1..30) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..8));
            text.replace_range(
                start..end,
                if random.bool() { "" } else { marks[random.usize(..marks.len())] },
            );
        }
        let found = upgrade(&text);
        assert!(found.edits.is_sorted_by(|a, b| a.old.end <= b.old.start), "{text}");
        assert!(found.notes.iter().all(|note| text.is_char_boundary(note.offset)), "{text}");
        assert_eq!(found.apply(&text) == text, found.edits.is_empty(), "{text}");
        removed_at(&text, random.usize(..=text.len()));
    }
}

#[test]
fn deep_and_long_text_ends() {
    for (open, close) in
        [("func @f() { ", "}"), ("(", ") -> (d0)"), ("!llvm.ptr<", ">"), ("%a, ", "")]
    {
        let text = format!("addf {}{}", open.repeat(20_000), close.repeat(20_000));
        assert!(upgraded(&text).starts_with("arith.addf"));
    }
}
