//! A run's rates and its profile, for a terminal.

use super::{figures::three_digits, terminal::printable};
use itertools::Itertools;
use lowerdeck_api::{LineShare, Profile, Step, Trace, Work};
use std::io::{self, Write};

const HOTTEST: usize = 8;

pub fn rates(work: &Work, out: &mut impl Write) -> io::Result<()> {
    let flops =
        work.gigaflops.filter(|&it| it > 0.0).map(|it| format!("{} GFLOP/s", three_digits(it)));
    let bytes =
        (work.bytes > 0).then(|| format!("{} GB/s", three_digits(work.gigabytes_per_second)));
    match flops.into_iter().chain(bytes).join(", ") {
        rates if rates.is_empty() => Ok(()),
        rates => writeln!(out, "rate: {rates}"),
    }
}

pub fn show(profile: &Profile, trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let Profile { samples, elsewhere, source, assembly, hottest_loop, .. } = profile;
    let elsewhere = 100.0 * elsewhere;
    writeln!(out, "\nprofile: {samples} samples, {elsewhere:.0}% of them in libraries or waiting")?;
    lines("source", source, trace.steps.first(), out)?;
    lines("assembly", assembly, trace.steps.last(), out)?;
    let Some(hot) = hottest_loop else { return Ok(()) };
    let cycles = hot.cycles.map(|it| format!(" in {it} cycles")).unwrap_or_default();
    let (first, last, share) = (hot.first_line, hot.last_line, 100.0 * hot.share);
    writeln!(
        out,
        "hottest loop: lines {first} to {last}, {share:.0}%, {} instructions{cycles}",
        hot.instructions
    )?;
    writeln!(out, "{}", printable(&hot.bottleneck))
}

fn lines(
    name: &str,
    shares: &[LineShare],
    step: Option<&Step>,
    out: &mut impl Write,
) -> io::Result<()> {
    let text = step.and_then(|it| it.text.as_deref()).unwrap_or_default().lines().collect_vec();
    let hottest = shares.iter().k_largest_by(HOTTEST, |x, y| x.share.total_cmp(&y.share));
    writeln!(out, "{name}:")?;
    for LineShare { line, share } in hottest.sorted_by_key(|it| it.line) {
        let text = text.get(line.wrapping_sub(1)).unwrap_or(&"").split_whitespace().join(" ");
        writeln!(out, "{:6.1}% {line:6}  {:.80}", 100.0 * share, printable(&text))?;
    }
    Ok(())
}
