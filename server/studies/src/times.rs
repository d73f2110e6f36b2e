//! What each pass and each call took, in two traces.

use lowerdeck_api::{Device, PassTimes, StepKind, Times, Trace};

pub fn times(traces: [&Trace; 2]) -> Times {
    let passes = passes(traces);
    let total_micros = [0, 1].map(|side| passes.iter().filter_map(|it| it.micros[side]).sum());
    let [a, b] = traces.map(|trace| {
        let run = trace.run.as_ref();
        let run = run.filter(|run| run.calls > 0 && run.device != Device::SimulatedGpu)?;
        Some(run.nanos.median.max(1) as f64)
    });
    Times { passes, total_micros, run_ratio: a.zip(b).map(|(a, b)| b / a) }
}

/// A's passes in their order, with each that only B has after the one that it follows there.
fn passes(traces: [&Trace; 2]) -> Vec<PassTimes> {
    let mut rows: Vec<PassTimes> = Vec::new();
    for (side, trace) in traces.into_iter().enumerate() {
        let mut next = 0;
        for step in trace.steps.iter().filter(|step| step.kind != StepKind::Source) {
            let at = rows.iter().position(|row| row.name == step.name).unwrap_or_else(|| {
                rows.insert(next, PassTimes { name: step.name.clone(), micros: [None; 2] });
                next
            });
            // A pass that comes again says nothing of where the next new one belongs.
            if rows[at].micros[side].is_none() {
                next = at + 1;
            }
            *rows[at].micros[side].get_or_insert(0) += step.micros;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use lowerdeck_api::{Nanos, Run, Step};

    /// A pass for each letter, which takes as many microseconds as its place from 1.
    fn trace(passes: &str) -> Trace {
        let step = |(name, micros): (char, u64)| Step {
            name: name.into(),
            kind: StepKind::Mlir,
            micros,
            ..Step::default()
        };
        let steps = [Step::default()].into_iter().chain(passes.chars().zip(1..).map(step));
        Trace { steps: steps.collect(), ..Trace::default() }
    }

    fn names(times: &Times) -> String {
        times.passes.iter().map(|it| &*it.name).collect()
    }

    #[test]
    fn a_pass_of_one_side_stands_where_it_ran() {
        assert_eq!(names(&times([&trace("abcd"), &trace("xacayd")])), "xabcyd");
    }

    #[test]
    fn each_pass_has_the_time_of_all_its_steps() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let mut word = || (0..random.usize(..12)).map(|_| random.char('a'..'h')).collect();
            let words: [String; 2] = [word(), word()];
            let found = times([&trace(&words[0]), &trace(&words[1])]);
            let order = names(&found);
            assert!(order.chars().sorted().eq(words.concat().chars().sorted().dedup()));
            assert!(
                order.chars().filter(|&it| words[0].contains(it)).eq(words[0].chars().unique())
            );
            for PassTimes { name, micros } in &found.passes {
                let places =
                    words.each_ref().map(|it| it.match_indices(name).map(|it| it.0 as u64 + 1));
                assert_eq!(*micros, places.map(Itertools::sum1));
            }
            assert_eq!(found.total_micros, words.map(|it| (1..=it.len() as u64).sum::<u64>()));
        }
    }

    #[test]
    fn only_timed_runs_have_a_ratio() {
        let ran = |device, calls, median| Trace {
            run: Some(Run { device, calls, nanos: Nanos { min: 0, median }, ..Run::default() }),
            ..Trace::default()
        };
        let ratio = |b: Trace| times([&ran(Device::Cpu, 1, 40), &b]).run_ratio;
        assert_eq!(ratio(ran(Device::Gpu, 9, 10)), Some(0.25));
        assert_eq!(ratio(ran(Device::SimulatedGpu, 1, 10)), None);
        assert_eq!(ratio(ran(Device::Cpu, 0, 0)), None);
    }
}
