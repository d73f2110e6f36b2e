//! Runs every `RUN:` line of a test, and gives lit's verdict.

use super::programs::Desk;
use crate::{questions::conclusion::OnHeadway, runner::Invoker, units::counted};
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Kind, Request,
    question::{Command, Headway, Mark, TestReport, TestVerdict},
};
use lowerdeck_text::{
    lit::{self, FILE_NAME, RunLine, Script, Sink, Stage},
    source::cleaned,
};

const MAX_STAGES: usize = 32;
const MAX_SAID_BYTES: usize = 4000;
/// Of all that a test's commands have written.
const MAX_FILE_BYTES: usize = 256 << 20;

/// Of the request, only the source, the toolchain and what a `RUN:` line cannot hold count.
pub async fn test<R: Invoker>(
    request: &Request,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<TestReport, R::Error> {
    judge(request, true, runner, tell).await
}

/// Without `stands_in`, `mlir-opt` has upstream's passes alone.
pub(super) async fn judge<R: Invoker>(
    tested: &Request,
    stands_in: bool,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<TestReport, R::Error> {
    let source = &cleaned(tested.source.as_deref().unwrap_or_default());
    let Script { commands: lines, should_fail, ruled_out_by } = Script::read(source);
    let unrun = |verdict, summary| Ok(TestReport { verdict, ..TestReport::unresolved(summary) });
    match (lines.len(), ruled_out_by) {
        (0, _) => return unrun(TestVerdict::Unresolved, "There is no `RUN:` line.".into()),
        (_, Some(line)) => {
            return unrun(TestVerdict::Skipped, format!("`{line}` rules this machine out."));
        }
        (count, _) if count > Script::MAX_COMMANDS => {
            return unrun(
                TestVerdict::Unresolved,
                format!("A test has at most {} `RUN:` lines.", Script::MAX_COMMANDS),
            );
        }
        _ => {}
    }
    let files = [(FILE_NAME.into(), source.clone().into())].into();
    let mut desk = Desk { runner, tested, source, files, marks: Vec::new(), stands_in };
    let (mut commands, mut is_followed, planned) = (Vec::new(), true, lines.len());
    for (done, RunLine { line, text }) in lines.into_iter().enumerate() {
        tell(Headway { done, planned, doing: format!("line {line}") });
        let (known, mut said) = (desk.marks.len(), String::new());
        let ended = run_command(&text, &mut desk, &mut said).await?;
        let passed = ended == Ok(true);
        is_followed &= ended.is_ok();
        let said = ended.err().map_or(said, |it| it.message);
        let said =
            if passed { "" } else { said[..said.floor_char_boundary(MAX_SAID_BYTES)].trim_end() };
        desk.marks[known..].iter_mut().filter(|it| it.line == 0).for_each(|it| it.line = line);
        // A command that is meant to fail has done what it should.
        if passed {
            desk.marks = desk
                .marks
                .into_iter()
                .enumerate()
                .filter(|it| it.0 < known || it.1.passed)
                .map(|it| it.1)
                .collect();
        }
        let message = said.lines().next().unwrap_or_default().into();
        desk.marks.push(Mark { line, passed, message, looked: None });
        commands.push(Command { line, text, passed, said: said.into() });
    }
    // Of the verdicts on one line, the first failure counts.
    let marks = desk.marks.into_iter().sorted_by_key(|it| (it.line, it.passed));
    let marks = marks.dedup_by(|a, b| a.line == b.line).collect_vec();
    let (verdict, summary) = verdict(&commands, &marks, is_followed, should_fail);
    Ok(TestReport { verdict, summary, commands, marks })
}

fn verdict(
    commands: &[Command],
    marks: &[Mark],
    is_followed: bool,
    should_fail: bool,
) -> (TestVerdict, String) {
    let failed = commands.iter().filter(|it| !it.passed).count();
    let all = counted(commands.len() as u64, "`RUN:` line");
    let checks = counted(marks.len().saturating_sub(commands.len()) as u64, "check");
    match (failed, should_fail) {
        _ if !is_followed => (TestVerdict::Unresolved, "A `RUN:` line cannot be followed.".into()),
        (0, false) => (TestVerdict::Passed, format!("The test passes: {all}, {checks}.")),
        (0, true) => (
            TestVerdict::PassedUnexpectedly,
            "The test passes, and its `XFAIL:` says that it fails.".into(),
        ),
        (_, true) => {
            (TestVerdict::FailedAsExpected, "The test fails, as its `XFAIL:` says.".into())
        }
        (_, false) => (TestVerdict::Failed, format!("The test fails: {failed} of {all}.")),
    }
}

/// Whether it succeeded, or what cannot be followed.
type Followed = Result<bool, Diagnostic>;

async fn run_command<R: Invoker>(
    text: &str,
    desk: &mut Desk<'_, R>,
    said: &mut String,
) -> Result<Followed, R::Error> {
    let chains = match lit::parse(text) {
        Ok(chains) if chains.iter().flat_map(|it| &it.stages).count() <= MAX_STAGES => chains,
        Ok(_) => {
            return Ok(Err(Diagnostic::error(
                Kind::OverLimit,
                format!("A command has at most {MAX_STAGES} programs."),
            )));
        }
        Err(error) => return Ok(Err(error)),
    };
    let mut succeeded = true;
    for chain in chains {
        if chain.only_after.is_some_and(|it| it != succeeded) {
            continue;
        }
        // As under lit, a pipe fails if any of its programs does.
        let (mut piped, mut first_words) = (Vec::new(), None);
        for stage in chain.stages {
            let mut own = String::new();
            match run_stage(stage, &mut piped, desk, &mut own).await? {
                Ok(true) => {}
                Ok(false) => _ = first_words.get_or_insert(own),
                unfollowed => return Ok(unfollowed),
            }
        }
        succeeded = first_words.is_none();
        said.extend(first_words);
    }
    Ok(Ok(succeeded))
}

async fn run_stage<R: Invoker>(
    Stage { words, input, output, errors }: Stage,
    piped: &mut Vec<u8>,
    desk: &mut Desk<'_, R>,
    said: &mut String,
) -> Result<Followed, R::Error> {
    let (command, must_fail, must_crash) = match &words[..] {
        [not, crash, rest @ ..] if not == "not" && crash == "--crash" => (rest, true, true),
        [not, rest @ ..] if not == "not" => (rest, true, false),
        all => (all, false, false),
    };
    let input = input.map_or_else(|| Ok(std::mem::take(piped)), |name| desk.read(&name));
    let ended = match input {
        Ok(input) => desk.run(command, input).await?,
        Err(lack) => Err(lack),
    };
    let ended = match ended {
        Ok(ended) => ended,
        Err(unfollowed) => return Ok(Err(unfollowed)),
    };
    piped.clear();
    // Errors are not buffered, and the output is, so in a pipe they come first.
    let mut streams = [(errors, ended.errors.as_bytes(), false), (output, &ended.output[..], true)];
    streams.sort_by_key(|it| matches!(it.0, Sink::File { appends: true, .. }));
    for (sink, bytes, is_output) in streams {
        match sink {
            Sink::File { name, appends } => {
                let file = desk.files.entry(name).or_default();
                file.truncate(if appends { usize::MAX } else { 0 });
                file.extend(bytes);
            }
            Sink::Usual if !is_output => {}
            Sink::Usual | Sink::Pipe => piped.extend(bytes),
        }
    }
    if desk.files.values().map(Vec::len).sum::<usize>() > MAX_FILE_BYTES {
        let message = format!("A test may write {} MiB.", MAX_FILE_BYTES >> 20);
        return Ok(Err(Diagnostic::error(Kind::OverLimit, message)));
    }
    let name = command.first().map_or("", |it| it);
    *said = match (ended.has_crashed, ended.has_failed) {
        (true, _) => format!("`{name}` crashed.\n{}", ended.errors),
        (_, true) => ended.errors,
        _ => format!("`{name}` succeeded, and `not` says that it fails."),
    };
    Ok(Ok((ended.has_failed, ended.has_crashed) == (must_fail, must_crash)))
}
