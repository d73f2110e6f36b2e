//! The manual's commands work, and its links lead somewhere.

use crate::server::{Server, files, repository};
use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |it| it.strip_prefix(language)?.strip_prefix('\n'))
}

/// A program whose first line names a file is saved as that. `serve` stops as soon as it is up.
fn follow(page: &Path, server: &Server) {
    let (text, folder) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    symlink(repository().join("static"), folder.path().join("static")).unwrap();
    for program in blocks(&text, "mlir") {
        let name = program.lines().next().unwrap().strip_prefix("// ").unwrap();
        fs::write(folder.path().join(name), program).unwrap();
    }
    let lines = blocks(&text, "sh").flat_map(str::lines).map(|line| {
        match line.split_once("# exits with ") {
            Some((command, status)) => {
                format!("status=0; {command} || status=$?; test $status = {status}\n")
            }
            None => format!("{line}\n"),
        }
    });
    let script: String = lines.collect();
    assert!(script.contains("lowerdeck "), "{page:?} has no command");
    let programs = Path::new(env!("CARGO_BIN_EXE_lowerdeck")).parent().unwrap();
    let mut shell = Command::new("bash");
    shell.args(["-exc", &script]).current_dir(folder.path()).envs([
        ("PATH", &*format!("{}:{}", programs.display(), std::env::var("PATH").unwrap())),
        ("LOWERDECK_SERVER", &server.url),
        ("LOWERDECK_LISTEN", "127.0.0.1:0"),
        ("LOWERDECK_UNTIL_INPUT_ENDS", "1"),
        ("LOWERDECK_DATA", "data"),
    ]);
    let ran = crate::cli::run(&mut shell);
    assert_eq!(ran.status, 0, "{page:?}\n{}\n{}", ran.stdout, ran.stderr);
}

#[test]
fn every_command_of_the_tutorial_and_the_guides_works() {
    let (docs, server) = (repository().join("docs"), Server::start());
    for page in files(&docs.join("guides"), "md").into_iter().chain([docs.join("tutorial.md")]) {
        follow(&page, &server);
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_ ".contains(*letter);
    let slug = |title: &str| {
        title
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .chars()
            .filter(is_kept)
            .collect::<String>()
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && slug(line).replace(' ', "-") == anchor)
}

#[test]
fn every_link_leads_somewhere() {
    let folders = ["", "docs", "docs/guides", "docs/reference", "docs/internals"];
    let pages: Vec<PathBuf> =
        folders.iter().flat_map(|it| files(&repository().join(it), "md")).collect();
    let mut broken = Vec::new();
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        let prose: String = text.split("````").step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|it| it.split(')').next())
            .filter(|it| !it.contains("://"))
        {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            if !(target.exists() && (anchor.is_empty() || has_heading(&target, anchor))) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(pages.len() > 30 && broken.is_empty(), "{broken:#?}");
}
