//! How far results are from their reference, in ulp.

use super::{format::Format, reference::Exact};
use lowerdeck_api::{
    Element,
    study::{Accuracy, Mismatches, WorstError},
};

/// A result smaller than `floor` is measured in the ulp of that.
pub fn measure(format: Format, floor: f64, [xs, ys]: [&[f64]; 2], exact: &Exact) -> Accuracy {
    let error = |(&y, &[high, low]): (&f64, &[f64; 2])| {
        if y.is_finite() && high.is_finite() {
            ((y - high) - low) / format.ulp(high.abs().max(floor))
        } else if y == format.round(high) || (y.is_nan() && high.is_nan()) {
            0.0
        } else {
            f64::INFINITY
        }
    };
    let ulps: Vec<_> = ys.iter().zip(&exact.values).map(error).collect();
    let errors = xs.iter().zip(&ulps).map(|(&x, ulps)| WorstError { x, ulps: ulps.abs() });
    let (finite, unlike): (Vec<_>, Vec<_>) = errors.partition(|it| it.ulps.is_finite());
    Accuracy {
        reference: exact.reference,
        in_ulp_of_one: floor > 0.0,
        worst: finite.into_iter().max_by(|a, b| a.ulps.total_cmp(&b.ulps)),
        mismatches: unlike.first().map(|it| Mismatches { count: unlike.len(), first_x: it.x }),
        ulps: ulps.into_iter().map(Element::Float).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lowerdeck_api::{ElemType, study::Reference};

    /// Each x is its point's index.
    fn measured(elem: ElemType, floor: f64, points: &[(f64, [f64; 2])]) -> Accuracy {
        let (ys, values): (Vec<_>, _) = points.iter().copied().unzip();
        let xs: Vec<_> = (0..ys.len()).map(|index| index as f64).collect();
        let exact = Exact { reference: Reference::LongDouble, values };
        measure(Format::of(elem).unwrap(), floor, [&xs, &ys], &exact)
    }

    #[test]
    fn an_error_is_the_number_of_values_between() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            // The steps stay within one power of two, where all are equally long.
            let mut point = || {
                let bits = random.u32(..255) << 23 | random.u32(1000..(1 << 23) - 1000);
                let (steps, sign) = (random.i32(-1000..1000), [1, -1][random.usize(..2)]);
                let value = |bits| f64::from(sign) * f64::from(f32::from_bits(bits));
                ((value(bits.wrapping_add_signed(steps)), [value(bits), 0.0]), sign * steps)
            };
            let (points, steps): (Vec<_>, Vec<_>) = (0..50).map(|_| point()).unzip();
            let found = measured(ElemType::F32, 0.0, &points);
            let wanted: Vec<_> = steps.iter().map(|&it| Element::Float(it.into())).collect();
            assert_eq!(found.ulps, wanted);
            let WorstError { x, ulps } = found.worst.unwrap();
            let most = steps.iter().map(|it| it.abs()).max().unwrap();
            assert_eq!((ulps, steps[x as usize].abs()), (most.into(), most));
        }
    }

    #[test]
    fn the_low_part_and_the_floor_count() {
        let quarter = f64::EPSILON / 4.0;
        let found = measured(ElemType::F64, 1.0, &[(1.0, [1.0, quarter]), (quarter, [0.0, 0.0])]);
        assert_eq!(found.ulps, [-0.25, 0.25].map(Element::Float));
    }

    #[test]
    fn a_nan_or_an_infinity_is_right_only_where_the_reference_rounds_to_it() {
        let (nan, inf) = (f64::NAN, f64::INFINITY);
        let pairs = [(nan, nan), (inf, 1e6), (-inf, -inf), (inf, 6e4), (1.0, nan), (inf, -inf)];
        let found = measured(ElemType::F16, 0.0, &pairs.map(|(y, exact)| (y, [exact, 0.0])));
        assert_eq!(found.mismatches, Some(Mismatches { count: 3, first_x: 3.0 }));
        assert_eq!(found.worst.map(|it| it.ulps), Some(0.0));
    }
}
