//! One program of a `RUN:` line: LLVM's own where there is one, since a test is written for that.

use super::{
    inside::{self, Ended},
    words::Words,
};
use crate::runner::Invoker;
use lowerdeck_api::{Diagnostic, Kind, Request, Toolchain, question::Mark};
use lowerdeck_text::lit::{self, FILE_NAME, Invocation, Invoked, Program};
use std::collections::HashMap;

/// What a test's programs share.
pub struct Desk<'a, R> {
    pub runner: &'a R,
    pub tested: &'a Request,
    pub source: &'a str,
    /// The test itself, and what its commands have written.
    pub files: HashMap<String, Vec<u8>>,
    pub marks: Vec<Mark>,
    /// A pass of Lowerdeck's own may stand in a command of `mlir-opt`.
    pub stands_in: bool,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn printing(output: Vec<u8>) -> Ended {
    Ok(Invoked { output, ..Invoked::default() })
}

fn holding(is_so: bool, otherwise: String) -> Ended {
    Ok(Invoked {
        has_failed: !is_so,
        errors: if is_so { String::new() } else { otherwise },
        ..Invoked::default()
    })
}

impl<R: Invoker> Desk<'_, R> {
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        let lack = format!(
            "It reads `{name}`, and a test has only its own file and those that it writes."
        );
        self.files.get(name).cloned().ok_or_else(|| Diagnostic::error(Kind::Ignored, lack))
    }

    /// The inner error names what cannot be followed.
    pub async fn run(&mut self, command: &[String], mut input: Vec<u8>) -> Result<Ended, R::Error> {
        let (path, rest) =
            command.split_first().map_or(("", command), |(first, rest)| (first, rest));
        let name = path.rsplit('/').next().unwrap_or(path).trim_start_matches('%');
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        let is_ours = name == "lowerdeck" && rest.first().is_some_and(|it| it == "run");
        let mut words = Words::read(&rest[usize::from(is_ours)..]);
        let target = words.take("o").filter(|it| it != "-");
        let reads = !matches!(name, "echo" | "count" | "rm" | "mkdir" | "tee");
        let named =
            words.take("input-file").into_iter().map(|it| self.read(&it).map(|it| input = it));
        let files = named.collect::<Result<(), _>>().and_then(|()| {
            words
                .files
                .iter()
                .filter(|_| reads)
                .map(|it| self.read(it))
                .collect::<Result<Vec<_>, _>>()
        });
        let files = match files {
            Ok(files) => files,
            Err(lack) => return Ok(Err(lack)),
        };
        let whole = || if files.is_empty() { input.clone() } else { files.concat() };
        let mut ended = match name {
            "true" | "rm" | "mkdir" => printing(Vec::new()),
            "cat" => printing(whole()),
            "echo" => printing((words.files.join(" ") + "\n").into()),
            "tee" => {
                self.files.extend(words.files.into_iter().map(|it| (it, input.clone())));
                printing(input)
            }
            "count" => {
                let lines = text(&input).lines().count().to_string();
                holding(words.files == [lines.clone()], format!("There are {lines} lines."))
            }
            "diff" | "cmp" if words.flags.is_empty() => {
                holding(files.first() == files.get(1).or(Some(&input)), "The files differ.".into())
            }
            "mlir-runner" | "mlir-cpu-runner" => {
                inside::run(words, text(&whole()), self.runner).await?
            }
            "FileCheck" => self.check(words, files.concat(), input).await?,
            _ if is_ours => {
                let pipeline = words.take("p pass-pipeline pipeline").unwrap_or("auto".into());
                words.flags.push(format!("--pipeline={pipeline}"));
                self.stand_in(words, text(&whole())).await?
            }
            _ => self.transform(name, words, files.into_iter().next(), input).await?,
        };
        if let Some((name, ended)) = target.zip(ended.as_mut().ok()) {
            self.files.insert(name, std::mem::take(&mut ended.output));
        }
        Ok(ended)
    }

    async fn check(
        &mut self,
        mut words: Words,
        checks: Vec<u8>,
        input: Vec<u8>,
    ) -> Result<Ended, R::Error> {
        words.take("v vv dump-input* color");
        let flags = [words.flags, vec!["-vv".into(), "--dump-input=never".into()]].concat();
        let (read, is_own) = (text(&input), checks == self.source.as_bytes());
        let invocation =
            Invocation { program: Program::FileCheck, flags, file: Some(checks), input };
        let ended = self.runner.invoke(invocation).await?;
        Ok(ended.map(|mut it| {
            let marks = lit::of_file_check(&it.errors, &read);
            let failures =
                marks.iter().filter(|it| !it.passed).map(|it| format!("{}\n", it.message));
            // With no marks it has refused to begin, and has said why.
            if !marks.is_empty() {
                it.errors = failures.collect();
            }
            self.marks.extend(marks.into_iter().filter(|_| is_own));
            it
        }))
    }

    async fn stand_in(&mut self, words: Words, source: String) -> Result<Ended, R::Error> {
        let verifies = words.switch("verify-diagnostics").is_some() && source == self.source;
        let ended = inside::optimize(words, source, self.tested, self.runner).await?;
        self.mark_expectations(&ended, verifies);
        Ok(ended)
    }

    fn mark_expectations(&mut self, ended: &Ended, verifies: bool) {
        if let Some(it) = ended.as_ref().ok().filter(|it| verifies && !it.has_crashed) {
            let said = it.errors.replace("<stdin>", FILE_NAME);
            let marks = lit::of_verifier(&said, self.source);
            // It may have failed before it read the text, and then has met nothing.
            if !it.has_failed || marks.iter().any(|it| !it.passed) {
                self.marks.extend(marks);
            }
        }
    }

    async fn transform(
        &mut self,
        name: &str,
        words: Words,
        file: Option<Vec<u8>>,
        input: Vec<u8>,
    ) -> Result<Ended, R::Error> {
        let chosen = self.tested.toolchain.as_ref().map(|it| it.trim().to_ascii_lowercase());
        let chosen = chosen.filter(|it| !it.is_empty() && it != Toolchain::BUILTIN);
        let program = match (name, name.strip_suffix("-opt")) {
            ("mlir-translate", _) => Program::Translate,
            ("opt", _) => Program::Opt,
            ("llc", _) => Program::Llc,
            (_, Some("mlir")) => Program::MlirOpt(chosen.clone()),
            ("stablehlo-opt" | "torch-mlir-opt", _) if chosen.is_none() => {
                Program::MlirOpt(Some(Toolchain::FOR_FRAMEWORKS.into()))
            }
            (_, Some(own)) => Program::MlirOpt(chosen.clone().or(Some(own.into()))),
            _ => {
                let message = format!("`{name}` is not a program that a test can run here.");
                return Ok(Err(Diagnostic::error(Kind::Ignored, message)));
            }
        };
        let source = text(file.as_ref().unwrap_or(&input));
        let may_stand_in =
            self.stands_in && chosen.is_none() && matches!(name, "mlir-opt" | "tf-opt");
        let ended = self
            .runner
            .invoke(Invocation { program, flags: words.flags.clone(), file, input })
            .await?;
        if may_stand_in && needs_us(&ended) {
            let ours = self.stand_in(words, source).await?;
            // If neither can follow it, upstream's program has the better words.
            return Ok(if ours.is_err() && name == "mlir-opt" { ended } else { ours });
        }
        self.mark_expectations(
            &ended,
            words.switch("verify-diagnostics").is_some() && source == self.source,
        );
        Ok(ended)
    }
}

fn needs_us(ended: &Ended) -> bool {
    match ended {
        Ok(it) => it.has_failed && lowerdeck_text::prose::tells_of_unknown_pass(&it.errors),
        Err(it) => matches!(it.kind, Kind::UnknownPass | Kind::NoToolchain),
    }
}
