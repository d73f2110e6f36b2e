//! Has `llvm-mca` say how long a turn of the hottest loop takes, and what holds it back.

use crate::{
    Limits,
    tool::{TOOLCHAIN, Tool},
};
use itertools::Itertools;
use lowerdeck_api::{HotLoop, Profile, Trace};
use lowerdeck_compiler::instruction;
use std::{io, path::Path};
use tokio::sync::OnceCell;

const TURNS: u32 = 200;
/// The model's time grows with the loop.
const MAX_INSTRUCTIONS: usize = 5000;

/// `cpu` is LLVM's name for the one that the trace's assembly is for.
pub async fn judged(
    profile: Option<Profile>,
    trace: &Trace,
    cpu: &str,
    limits: &Limits,
) -> Option<Profile> {
    let (mut profile, assembly) = (profile?, trace.steps.last()?.text.as_deref()?);
    if let Some(hot) = &mut profile.hottest_loop {
        let lines = assembly.lines().take(hot.last_line).skip(hot.first_line);
        let code = lines.filter_map(instruction).collect_vec();
        match run(&code, cpu, limits).await {
            Ok(report) => read(&report, hot),
            Err(error) => hot.bottleneck = format!("`llvm-mca` could not be asked: {error}."),
        }
    }
    Some(profile)
}

async fn run(code: &[&str], cpu: &str, limits: &Limits) -> io::Result<String> {
    static MCA: OnceCell<Tool> = OnceCell::const_new();
    if code.len() > MAX_INSTRUCTIONS {
        return Err(io::Error::other(format!("the loop has over {MAX_INSTRUCTIONS} instructions")));
    }
    let program = Path::new(TOOLCHAIN).join("bin/llvm-mca");
    let missing = |_| io::Error::other("it is not installed. Debian has it in `llvm-22`");
    let mca = MCA.get_or_try_init(|| Tool::find(program)).await.map_err(missing)?;
    let file = tempfile::NamedTempFile::new()?;
    tokio::fs::write(&file, code.join("\n")).await?;
    let path = file.path().canonicalize()?;
    let views =
        "--all-views=false --summary-view --bottleneck-analysis".split(' ').map(String::from);
    let given =
        [format!("--mcpu={cpu}"), format!("--iterations={TURNS}"), path.display().to_string()];
    let output = mca.run(&views.chain(given).collect_vec(), vec![&path], limits).await?;
    match output.failure {
        Some(failure) => Err(io::Error::other(format!("it {failure}"))),
        None => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
    }
}

/// Its JSON has no bottlenecks, so this reads its text.
fn read(report: &str, hot: &mut HotLoop) {
    let after = |label: &str| report.lines().find_map(|line| line.trim().strip_prefix(label));
    let percent = |text: &str| text.split(['[', '%']).nth(1)?.trim().parse::<f64>().ok();
    let cycles = after("Total Cycles:").and_then(|it| it.trim().parse::<f64>().ok());
    hot.cycles = cycles.map(|all| (100.0 * all / f64::from(TURNS)).round() / 100.0);

    let units = report.lines().skip_while(|it| !it.contains("Resource Pressure")).skip(1);
    let units = units
        .map_while(|line| Some((line.trim().strip_prefix("- ")?, percent(line)?)))
        .collect_vec();
    let busiest = units.iter().map(|it| it.1).fold(0.0, f64::max);
    let mut names =
        units.iter().filter(|it| it.1 >= busiest / 2.0).filter_map(|it| it.0.split(' ').next());
    let causes = [
        ("Resource Pressure", format!("busy units ({})", names.join(", "))),
        ("- Register Dependencies", "results that the next instruction waits for".into()),
        ("- Memory Dependencies", "loads that wait for stores".into()),
    ];
    let shares =
        causes.into_iter().filter_map(|(label, cause)| Some((percent(after(label)?)?, cause)));
    hot.bottleneck = match shares.max_by(|x, y| x.0.total_cmp(&y.0)).filter(|it| it.0 > 0.0) {
        Some((share, cause)) => format!("In {share:.0}% of its cycles it is held back by {cause}."),
        None => "It runs as fast as the CPU takes in instructions.".into(),
    };
}
