//! `serve --lessons DIR`

use super::{blocks, check, list, objections, parsed};
use crate::server::{Checks, Server, binary, repository};
use lowerdeck_api::lesson::{Block, Tour};
use serde_json::json;
use std::fs;
use tempfile::TempDir;

const PROGRAM: &str = "```mlir\nfunc.func @f(%x: i32) -> i32 { return %x : i32 }\n```\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn teaching(files: &[(&str, &[u8])]) -> Server {
    Server::with(&["--lessons", folder(files).path().to_str().unwrap()])
}

#[test]
fn the_manuals_lesson_works_as_windows_saves_it() {
    let manual = fs::read_to_string(repository().join("docs/reference/lessons.md")).unwrap();
    let lesson = manual.split("````").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let saved = format!("\u{feff}{}", lesson.replace('\n', "\r\n"));
    let server = teaching(&[("Halving It.MD", saved.as_bytes())]);
    let entry = list(&server).pop().unwrap();
    assert_eq!((&*entry.id, &*entry.title, entry.exercises), ("halving-it", "Halving", 1));
    assert_eq!(server.compile(json!(entry.examples[0])).outputs(), ["i32 [] [4]"]);
    let tour: Tour = parsed(server.get("/api/v1/lessons/halving-it/examples/1"));
    assert!(tour.sights.iter().all(|sight| sight.problem.is_none()));
    let exercise = &super::exercises(&server, "halving-it")[0];
    assert!(check(&server, "halving-it", 1, &exercise.solution.text).passed);
    assert!(objections(&check(&server, "halving-it", 1, &exercise.start.text)).contains("divui"));
}

#[test]
fn files_go_by_their_numbers_and_replace_their_namesakes() {
    let server = teaching(&[
        ("10-last.md", b"# Last"),
        ("2-first.md", b"---\nauthor: me\n---\n# First"),
        ("linalg.md", b"# Our own linalg"),
        ("._2-first.md", b"\xff"),
        ("notes.txt", b"no lesson"),
    ]);
    let titles: Vec<_> = list(&server).into_iter().map(|lesson| lesson.title).collect();
    assert_eq!(titles[titles.len() - 2..], ["First", "Last"]);
    assert_eq!(titles[7], "Our own linalg");
}

#[test]
fn markup_in_a_lesson_stays_text() {
    let text = "# T\n\n<script>alert(1)</script>\n\n<b onclick=x>b</b> [j](javascript:alert(1)) \
                [J](<\tJaVaScRiPt:x>) [q](a\"onclick=\"x) ![i](data:image/png,x) [op][r]\n\n\
                | a |\n|--:|\n| b |\n\n[r]: ops/arith.addi\n";
    let blocks = blocks(&teaching(&[("t.md", text.as_bytes())]), "t");
    let [Block::Prose(html)] = &blocks[..] else { panic!("it is all prose") };
    for markup in ["<script", "<b ", "<img", "script:", "\"onclick", "style="] {
        assert!(!html.to_lowercase().contains(markup), "{markup} is in {html}");
    }
    assert!(html.contains("&lt;script&gt;") && html.contains(r#"href="ops/arith.addi""#), "{html}");
}

#[test]
fn a_sentence_about_nothing_says_so() {
    let text = format!("# T\n```example\n```\n{PROGRAM}- `cse`: a\n- `parse` at `addi`: b\n");
    let server = teaching(&[("t.md", text.as_bytes())]);
    let tour: Tour = parsed(server.get("/api/v1/lessons/t/examples/1"));
    let problems: Vec<_> = tour.sights.into_iter().filter_map(|sight| sight.problem).collect();
    assert!(problems[0].contains("no step `cse`. The steps are: source, parse"), "{problems:?}");
    assert_eq!(problems[1], "No line of this step has `addi`.");
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let example = |settings: &str, rest: &str| {
        format!("# T\n\n```example\n{settings}\n```\n{PROGRAM}{rest}").into_bytes()
    };
    let exercise = |settings: &str| format!("# T\n\n```exercise\n{settings}\n```\n").into_bytes();
    for (bytes, words) in [
        (b"\nText.\n".to_vec(), "t.md:2: a lesson begins with its title"),
        (b"# T\n\ncaf\xe9".to_vec(), "t.md:3: this is not UTF-8"),
        (b"# T\n\n```example\n```\n".to_vec(), "t.md:3: it has no program"),
        (example("fails = true\npipeline = cse", ""), "t.md:5: the settings are not TOML"),
        (example("fails = true\npipelin = 'cse'", ""), "t.md:5: `pipelin`: unknown field"),
        (example("inputs = ['[1, 2']", ""), "t.md:4: `inputs`: a `[` is not closed"),
        (example("keep = ['cpu']", ""), "t.md:4: `keep`: the example before has no `cpu`"),
        (example("opt_level = 9", ""), "t.md:3: `opt_level` is 0, 1, 2 or 3"),
        (example("", "- `cse`: a\n- parse: b"), "t.md:10: write a stop as"),
        (exercise(""), "t.md:3: `trials`: with neither"),
        (exercise("trials = [[]]"), "t.md:3: an exercise needs two blocks"),
        (exercise("[[rules]]\nsay = ''\ntext = '('"), "t.md:4: `rules`: regex parse error"),
    ] {
        let (lessons, mut command) = (folder(&[("t.md", &bytes)]), binary());
        command.args(["serve", "--listen", "127.0.0.1:0", "--lessons"]).arg(lessons.path());
        let output = command.arg("--data").arg(lessons.path().join("data")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(words), "no `{words}` in: {said}");
    }
}
