//! Runs the function at each sample, and then its reference.

use super::{
    accuracy,
    format::Format,
    reference,
    samples::{SAMPLES, Samples},
};
use crate::{
    math_ops::{self, USUAL_RANGE},
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    subject::Subject,
};
use lowerdeck_api::{
    ElemType, Element, TypeClass,
    study::{Plot, Range},
};

/// Fails if the subject cannot be plotted.
pub fn default_range(subject: &Subject) -> Result<Range, Obstacle> {
    input_type(subject)?;
    let [from, to] = math_ops::alone_in(&subject.source).map_or(USUAL_RANGE, |op| op.range);
    Ok(Range { from, to })
}

fn input_type(subject: &Subject) -> Result<ElemType, Obstacle> {
    let ([input], [output]) = (&subject.entry.inputs[..], &subject.entry.outputs[..]) else {
        return Err(Obstacle::NotUnary);
    };
    let input = input.value.as_ref().filter(|value| value.admits(&[SAMPLES.into()]));
    let input = input.filter(|value| value.static_shape().is_none());
    let input = input.ok_or(Obstacle::FixedLength)?.dtype;
    let is_real = |elem: ElemType| !matches!(elem.class(), TypeClass::Complex | TypeClass::Bytes);
    match is_real(input) && output.value.as_ref().is_some_and(|value| is_real(value.dtype)) {
        true => Ok(input),
        false => Err(Obstacle::NotReal),
    }
}

/// An end that is not given is the function's own. The request's inputs play no part.
pub async fn plot<R: Runner>(
    subject: &Subject,
    [from, to]: [Option<f64>; 2],
    runner: &R,
) -> Result<Plot, StudyError<R::Error>> {
    let (input_type, default) = (input_type(subject)?, default_range(subject)?);
    let range = Range { from: from.unwrap_or(default.from), to: to.unwrap_or(default.to) };
    let range = Some(range).filter(|it| it.from < it.to).ok_or(Obstacle::Backwards)?;
    let Samples { xs, is_logarithmic } = Samples::of(input_type, range);
    if xs.len() < 2 {
        return Err(Obstacle::TooFewValues { dtype: input_type }.into());
    }
    let (request, entry) = (subject.request.clone(), subject.call().entry);
    let (output_type, ys) = reference::evaluate(request, entry, &xs, runner).await?;
    if ys.len() != xs.len() {
        return Err(Obstacle::NotElementwise.into());
    }
    let floor = math_ops::alone_in(&subject.source).map_or(0.0, |op| op.ulp_floor);
    let accuracy = match Format::of(output_type) {
        None => Err(Obstacle::NoUlp { dtype: output_type }),
        Some(format) => {
            match reference::at(subject, [input_type, output_type], &xs, runner).await {
                Ok(exact) => Ok(accuracy::measure(format, floor, [&xs, &ys], &exact)),
                Err(StudyError::Obstacle(obstacle)) => Err(obstacle),
                Err(refusal) => return Err(refusal),
            }
        }
    };
    let scale = scale(&ys);
    let count = |test: &dyn Fn(f64) -> bool| ys.iter().filter(|&&y| test(y)).count();
    Ok(Plot {
        input_type,
        output_type,
        logarithmic: is_logarithmic,
        scale,
        nans: count(&f64::is_nan),
        infinities: count(&f64::is_infinite),
        off_scale: count(&|y| y.is_finite() && scale.is_some_and(|it| y < it.from || it.to < y)),
        obstacle: accuracy.as_ref().err().map(Obstacle::public),
        accuracy: accuracy.ok(),
        ys: ys.into_iter().map(Element::Float).collect(),
        xs,
    })
}

/// From the least result to the greatest, but for the few that are far from the bulk of them.
fn scale(ys: &[f64]) -> Option<Range> {
    let mut sorted: Vec<_> = ys.iter().copied().filter(|y| y.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    if let [low, .., high] = sorted[sorted.len() / 25..sorted.len() - sorted.len() / 25]
        && low < high
    {
        sorted.retain(|y| (low - (high - low)..=high + (high - low)).contains(y));
    }
    Some(Range { from: *sorted.first()?, to: *sorted.last()? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, finish, subject, xs_of};
    use lowerdeck_api::{
        Request, Run, Tensor,
        study::{ObstacleKind, Reference},
    };

    /// A kernel that is `f`, and at f32 is that rounded and then one step too high at x = 1.
    fn kernel(f: fn(f64) -> f64) -> Fake<impl Fn(&Request) -> Option<Run> + Sync> {
        Fake::new(move |request: &Request| {
            let dtype = request.elem_type?;
            let y = |x| match dtype {
                ElemType::F32 if x == 1.0 => (f(x) as f32).next_up().into(),
                ElemType::F32 => (f(x) as f32).into(),
                _ => f(x),
            };
            let ys = xs_of(request).into_iter().map(y).map(Element::Float).collect();
            Some(Run { outputs: vec![Tensor::of_numbers(dtype, vec![], ys)], ..Run::default() })
        })
    }

    #[test]
    fn the_worst_point_is_found_against_the_template_at_f64() {
        let mut subject = subject("tf.Sqrt", ElemType::F32, &[None]);
        subject.request.fast_math = true;
        let runner = kernel(f64::sqrt);
        let plot = finish(plot(&subject, [Some(-1.0), None], &runner)).unwrap();
        assert_eq!((plot.xs[0], plot.xs.last()), (-1.0, Some(&10.0)));
        assert_eq!(plot.nans, plot.xs.iter().filter(|&&x| x < 0.0).count());
        let accuracy = plot.accuracy.unwrap();
        assert_eq!((accuracy.reference, accuracy.mismatches), (Reference::TemplateAtF64, None));
        assert_eq!(accuracy.worst.map(|it| (it.x, it.ulps)), Some((1.0, 1.0)));
        let fast_math: Vec<_> = runner.requests().iter().map(|it| it.fast_math).collect();
        assert_eq!(fast_math, [true, false]);
    }

    #[test]
    fn a_pole_is_off_the_scale() {
        let subject = subject("tf.Reciprocal", ElemType::F32, &[None]);
        let plot = finish(plot(&subject, [None; 2], &kernel(f64::recip))).unwrap();
        // 4% of the points at each end lie within 0.4 of the pole, so the bulk ends at 2.5.
        let Range { from, to } = plot.scale.unwrap();
        assert!((-7.6..-7.0).contains(&from) && (7.0..7.6).contains(&to), "{from} to {to}");
        let near = plot.xs.iter().filter(|&&x| x != 0.0 && !(from..=to).contains(&(1.0 / x)));
        assert!(plot.infinities == 1 && plot.off_scale.abs_diff(near.count()) <= 2);
        assert_eq!(scale(&[f64::NAN]), None);
    }

    #[test]
    fn a_reference_that_fails_leaves_the_curve() {
        // The long double's request is no template, so this runner fails it.
        let subject = subject("tf.Exp", ElemType::F64, &[None]);
        let plot = finish(plot(&subject, [None; 2], &kernel(f64::exp))).unwrap();
        assert_eq!((plot.accuracy, plot.obstacle.unwrap().kind), (None, ObstacleKind::NoReference));
    }

    #[test]
    fn what_cannot_be_plotted_is_not_run() {
        let (any, fixed) = (None, Some(&[Some(4096)][..]));
        for (dtype, shapes, ends, kind) in [
            (ElemType::F32, &[any, any][..], [None; 2], ObstacleKind::Signature),
            (ElemType::F32, &[fixed], [None; 2], ObstacleKind::Signature),
            (ElemType::C64, &[any], [None; 2], ObstacleKind::Signature),
            (ElemType::F32, &[any], [Some(6.0), None], ObstacleKind::Range),
            (ElemType::F32, &[any], [Some(f64::NAN), None], ObstacleKind::Range),
            (ElemType::I8, &[any], [Some(0.1), Some(0.4)], ObstacleKind::Range),
        ] {
            let runner = kernel(f64::abs);
            let found = finish(plot(&subject("tf.Abs", dtype, shapes), ends, &runner));
            assert!(matches!(found, Err(StudyError::Obstacle(it)) if it.kind() == kind));
            assert!(runner.requests().is_empty());
        }
    }
}
