//! Runs one of LLVM's programs for a test, confined, and with no flag that is not known to be safe.

use crate::{
    Limits, Toolchains,
    tool::{Failure, TOOLCHAIN, Tool},
};
use lowerdeck_api::{Diagnostic, Kind, PassInfo};
use lowerdeck_text::{
    lit::{FILE_NAME, Invocation, Invoked, Program},
    words,
};
use std::{io, path::Path};
use tokio::sync::OnceCell;

pub async fn invoke(
    invocation: &Invocation,
    toolchains: &Toolchains,
    limits: &Limits,
) -> Result<Invoked, Diagnostic> {
    static FOUND: [OnceCell<Tool>; 4] = [const { OnceCell::const_new() }; 4];
    let name = invocation.program.file_name();
    let (cell, package) = match &invocation.program {
        Program::MlirOpt(toolchain) => {
            let opened = toolchains.open_any(toolchain.as_deref(), limits).await?;
            check_flags(invocation, &opened.passes)?;
            return run(&opened.tool, invocation, limits).await;
        }
        Program::Translate => (&FOUND[0], "mlir-22-tools"),
        Program::Opt => (&FOUND[1], "llvm-22"),
        Program::Llc => (&FOUND[2], "llvm-22"),
        Program::FileCheck => (&FOUND[3], "llvm-22-tools"),
    };
    check_flags(invocation, &[])?;
    // `mlir-translate` has no flag to do without threads.
    let path = Path::new(TOOLCHAIN).join("bin").join(name);
    let find = || async { Tool::find(path).await.map(Tool::with_threads) };
    let tool = cell.get_or_try_init(find).await.map_err(|_| {
        let message =
            format!("`{name}` is not installed where the jobs run. Debian has it in `{package}`.");
        Diagnostic::error(Kind::NoToolchain, message)
    })?;
    run(tool, invocation, limits).await
}

fn check_flags(
    Invocation { program, flags, .. }: &Invocation,
    passes: &[PassInfo],
) -> Result<(), Diagnostic> {
    let is_known = |flag: &&String| {
        let name = Invocation::name_of(flag);
        flag.starts_with('-') && (program.takes(name) || passes.iter().any(|it| it.name == name))
    };
    let Some(flag) = flags.iter().find(|it| !is_known(it)) else { return Ok(()) };
    let (name, program) = (Invocation::name_of(flag), program.file_name());
    let near = words::did_you_mean(name, passes.iter().map(|it| &*it.name));
    let message =
        format!("`--{name}` is no pass of `{program}`, and no flag that it is given here.{near}");
    Err(Diagnostic::error(Kind::UnknownPass, message).of_pass(name))
}

async fn run(tool: &Tool, invocation: &Invocation, limits: &Limits) -> Result<Invoked, Diagnostic> {
    let Invocation { program, flags, file, input } = invocation;
    let failed = |kind, cause: String| {
        Diagnostic::error(kind, format!("`{}` {cause}.", program.file_name()))
    };
    let ran = async {
        let folder = tempfile::tempdir()?;
        let path = folder.path().canonicalize()?.join(FILE_NAME);
        let mut arguments = flags.clone();
        if matches!(program, Program::MlirOpt(_)) {
            arguments.retain(|it| Invocation::name_of(it) != "mlir-disable-threading");
            arguments.push("--mlir-disable-threading".into());
        }
        if let Some(file) = file {
            tokio::fs::write(&path, file).await?;
            arguments.push(path.display().to_string());
        }
        if matches!(program, Program::Opt | Program::Llc) {
            arguments.push("-o=-".into());
        }
        let limits = Limits { output: limits.trace, ..*limits };
        io::Result::Ok((tool.feed(&arguments, input, vec![&path], &limits).await?, path))
    };
    let (output, path) =
        ran.await.map_err(|it| failed(Kind::Server, format!("cannot be run: {it}")))?;
    let (has_failed, has_crashed) = match output.failure {
        None => (false, false),
        Some(Failure::Refused(_)) => (true, false),
        Some(Failure::Crashed(_)) => (true, true),
        Some(limit) => return Err(failed(Kind::OverLimit, limit.to_string())),
    };
    // Locations name the file, and the folder is nobody's business. Bytecode stays as it is.
    let path = path.display().to_string();
    let errors = output.stderr.replace(&path, FILE_NAME);
    let text = str::from_utf8(&output.stdout).ok().filter(|it| !it.contains('\0'));
    let output = text.map(|it| it.replace(&path, FILE_NAME).into_bytes()).unwrap_or(output.stdout);
    Ok(Invoked { output, errors, has_failed, has_crashed })
}
