//! A trace, for a terminal.

use super::{profile, terminal::printable, wording::worded};
use itertools::Itertools;
use lowerdeck_api::{
    Counts, Device, DeviceCode, Diagnostic, GpuRun, Parameter, Run, StepKind, Tensor, Trace,
};
use std::{
    io::{self, Write},
    time::Duration,
};

/// Past this many elements, only the first are printed.
const MAX_SHOWN: usize = 1024;

pub fn diagnostics(trace: &Trace, file: &str, out: &mut impl Write) -> io::Result<()> {
    let source = trace.steps.first().and_then(|step| step.text.as_deref()).unwrap_or_default();
    for diagnostic in &trace.diagnostics {
        let (file, source) =
            if diagnostic.in_rewrites { super::rewrites::file() } else { (file, source) };
        let place = diagnostic.line.zip(diagnostic.column);
        let at = place.map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
        let severity = format!("{:?}", diagnostic.severity).to_lowercase();
        writeln!(out, "{}{at}: {severity}: {}", printable(file), worded(&diagnostic.message))?;
        let line = place
            .and_then(|(line, column)| Some((source.lines().nth(line.checked_sub(1)?)?, column)));
        if let Some((line, column)) = line.filter(|(line, _)| line.len() <= 200) {
            let indent = line
                .chars()
                .take(column.saturating_sub(1))
                .map(|c| if c == '\t' { c } else { ' ' });
            writeln!(out, "{}\n{}^", printable(line), indent.collect::<String>())?;
        }
        backtrace(diagnostic, out)?;
        if let Some(fix) = &diagnostic.fix {
            let flags = [
                fix.allow_unregistered.map(|_| "--allow-unregistered".into()),
                fix.pipeline
                    .as_ref()
                    .map(|it| format!("--pipeline '{}'", it.replace('\'', r"'\''"))),
                fix.language.map(|language| format!("--language {language:?}").to_lowercase()),
                fix.source.as_ref().map(|_| format!("{} in the source", fix.label)),
                fix.kernel.as_ref().map(|kernel| format!("--kernel {kernel}")),
                fix.part.map(|part| format!("--part {part}")),
                fix.simulate.map(|_| "--simulate".into()),
            ];
            writeln!(out, "hint: {}", printable(&flags.into_iter().flatten().join(" ")))?;
        }
    }
    Ok(())
}

pub fn backtrace(error: &Diagnostic, out: &mut dyn Write) -> io::Result<()> {
    let mut frames = error.facts.backtrace.iter().enumerate();
    frames.try_for_each(|(at, frame)| writeln!(out, "  #{at} {}", printable(frame)))
}

pub fn passes(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let steps = || trace.steps.iter().enumerate().filter(|(_, step)| step.kind != StepKind::Source);
    let Some(width) = steps().map(|(_, step)| step.name.len()).max() else { return Ok(()) };
    // A log has no times.
    let total: u64 = steps().map(|(_, step)| step.micros).sum();
    let column = |text: String| if total > 0 { format!("  {text:>11}") } else { String::new() };
    let time = |micros: u64| column(format!("{:.3} ms", micros as f64 / 1000.0));
    writeln!(out, "  #  {:width$}{}  {:>7}  {:>7}", "step", column("time".into()), "ops", "lines")?;
    for (index, step) in steps() {
        let (name, note) = (printable(&step.name), if step.changed { "" } else { "  unchanged" });
        writeln!(
            out,
            "{index:3}  {name:width$}{}  {:7}  {:7}{note}",
            time(step.micros),
            step.ops,
            step.lines
        )?;
    }
    if total > 0 {
        writeln!(out, "     {:width$}{}\n", "total", time(total))?;
    }
    trace.gpu.iter().try_for_each(|code| resources(code, out))
}

fn resources(code: &DeviceCode, out: &mut impl Write) -> io::Result<()> {
    for kernel in &code.kernels {
        writeln!(
            out,
            "{} on {}: {} registers; bytes: {} stack, {} spilled, {} shared",
            printable(&kernel.name),
            printable(&code.arch),
            kernel.registers,
            kernel.stack_bytes,
            kernel.spill_store_bytes,
            kernel.shared_bytes
        )?;
    }
    Ok(())
}

fn launches(gpu: &GpuRun, out: &mut impl Write) -> io::Result<()> {
    for launch in &gpu.launches {
        let [grid, block] = [launch.grid, launch.block].map(|sizes| sizes.iter().join("x"));
        let occupancy = launch.occupancy.iter().map(|it| format!("; {it}")).join("");
        writeln!(
            out,
            "launch: {}, {grid} blocks of {block} threads{occupancy}",
            printable(&launch.kernel)
        )?;
    }
    if gpu.launched > gpu.launches.len() as u64 {
        writeln!(out, "launches in all: {}", gpu.launched)?;
    }
    for it in &gpu.traffic {
        let Counts { requests, bytes, transactions, .. } = it.counts;
        let line = it.line.map(|it| format!(", line {it}")).unwrap_or_default();
        writeln!(
            out,
            "counted: {}{line}, {}: {bytes} bytes, {requests} requests, {transactions} transactions, {}",
            printable(&it.kernel),
            it.access.name(),
            it.quality()
        )?;
    }
    let Some(card) = &gpu.card else { return Ok(()) };
    let copies = Duration::from_nanos(gpu.copy_nanos.unwrap_or(0));
    writeln!(out, "device: {}, with {copies:.1?} of copies outside the time", printable(card))
}

/// `outputs` are those of the function that ran.
pub fn run(run: &Run, outputs: &[Parameter], out: &mut impl Write) -> io::Result<()> {
    eprint!("{}", printable(&run.stderr));
    write!(out, "{}", printable(&run.stdout))?;
    if !run.stdout.is_empty() && !run.stdout.ends_with('\n') {
        writeln!(out)?;
    }
    let label = |at| printable(&Parameter::label(outputs, "output", at)).to_string();
    let outputs = run.outputs.iter().enumerate().map(|(at, tensor)| (label(at), tensor));
    let written = run
        .written
        .iter()
        .map(|argument| (format!("input {}, as written", argument.index + 1), &argument.tensor));
    for (label, tensor) in outputs.chain(written) {
        let sizes = tensor.shape.iter().map(|size| format!("{size}x")).join("");
        writeln!(out, "{label} ({sizes}{}): {}", tensor.dtype, contents(tensor))?;
    }
    run.gpu.iter().try_for_each(|gpu| launches(gpu, out))?;
    if run.device == Device::SimulatedGpu {
        return writeln!(out, "device: simulated GPU (no time)");
    }
    if run.crowded {
        writeln!(out, "note: other jobs ran meanwhile, so the time may be too long")?;
    }
    run.work.iter().try_for_each(|work| profile::rates(work, out))?;
    let [min, median] = [run.nanos.min, run.nanos.median].map(Duration::from_nanos);
    match run.calls {
        0 => Ok(()),
        1 => writeln!(out, "time: {min:.1?} for one call"),
        calls => writeln!(out, "time: {median:.1?} median, {min:.1?} least, over {calls} calls"),
    }
}

fn contents(tensor: &Tensor) -> String {
    let elements = tensor.texts().take(MAX_SHOWN + 1).collect_vec();
    if elements.is_empty() {
        return "[]".into();
    }
    if tensor.summary.is_none() && elements.len() <= MAX_SHOWN {
        let nest = |items: Vec<String>, &size: &u64| {
            items.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect()
        };
        return tensor.shape.iter().rfold(elements, nest).concat();
    }
    let summary = tensor.summary.as_ref().map_or(String::new(), |summary| {
        let [min, max, mean] =
            [summary.min, summary.max, summary.mean].map(|figure| figure.display(tensor.dtype));
        format!(" min {min}, max {max}, mean {mean}, {} NaN", summary.nans)
    });
    format!("[{}, ...]{summary}", elements.iter().take(8).join(", "))
}
