//! `lowerdeck plot`

use super::{chart::Chart, flags::StudyFlags};
use crate::cli::figures::three_digits;
use crate::cli::terminal::printable;
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{
    Element,
    study::{Accuracy, Mismatches, Plot, Range, WorstError},
};
use lowerdeck_studies::counted;
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(Args)]
pub struct PlotCommand {
    /// The least x [default: the function's own, or -5]
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = finite)]
    from: Option<f64>,
    /// The greatest x [default: the function's own, or 5]
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = finite)]
    to: Option<f64>,
    #[command(flatten)]
    flags: StudyFlags,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|x: &f64| x.is_finite()).ok_or("give a finite number")
}

impl PlotCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let ends = [self.from, self.to];
        let plot = self.flags.study(
            async |subject, local| lowerdeck_studies::plot(&subject, ends, local).await,
            show,
        );
        plot.await.map(|_| ExitCode::SUCCESS)
    }
}

fn reals(values: &[Element]) -> Vec<f64> {
    values.iter().map(|value| value.as_complex().0).collect()
}

fn show(plot: &Plot, out: &mut dyn Write) -> io::Result<()> {
    let chart = |rows| Chart { xs: &plot.xs, is_logarithmic: plot.logarithmic, rows };
    writeln!(out, "f(x), at {} of {}", counted(plot.xs.len() as u64, "value"), plot.input_type)?;
    if let Some(scale) = plot.scale {
        chart(14).draw(&reals(&plot.ys), scale, out)?;
    }
    let left_out =
        [(plot.nans, "NaN"), (plot.infinities, "infinite"), (plot.off_scale, "far off the scale")];
    let left_out = left_out.iter().filter(|(count, _)| *count > 0);
    let left_out = left_out.map(|(count, kind)| format!("{count} {kind}")).join(", ");
    if !left_out.is_empty() {
        writeln!(out, "Results not on the curve: {left_out}.")?;
    }
    if let Some(obstacle) = &plot.obstacle {
        writeln!(out, "\n{}", printable(&obstacle.message))?;
    }
    let Some(Accuracy { reference, ulps, in_ulp_of_one, worst, mismatches }) = &plot.accuracy
    else {
        return Ok(());
    };
    let name = |x| Element::Float(x).display(plot.input_type);
    writeln!(out)?;
    if let Some(WorstError { x, ulps: most }) = *worst {
        let mut place = String::new();
        if most > 0.0 {
            writeln!(out, "error, in ulp of {}", plot.output_type)?;
            chart(7).draw(&reals(ulps), Range { from: -most, to: most }, out)?;
            place = format!(" at x = {}", name(x));
        }
        let (most, reference) = (three_digits(most), reference.name());
        writeln!(out, "Worst error: {most} ulp{place}, against {reference}.")?;
        if *in_ulp_of_one {
            writeln!(out, "A result below 1 is measured in the ulp of 1.")?;
        }
    }
    if let Some(Mismatches { count, first_x }) = *mismatches {
        let (points, first) = (counted(count as u64, "point"), name(first_x));
        writeln!(
            out,
            "The kernel and the reference disagree on a NaN or an infinity at {points}, first at \
             x = {first}."
        )?;
    }
    Ok(())
}
