//! How far a result is from the right one, and how far it may be: see tests/goldens/README.md.

use lowerdeck_api::{ElemType, Element, TypeClass};

const ALWAYS_EXACT: &str = "add_v2 sub bias_add neg cast complex conj real imag";
const EXACT_IF_REAL: &str =
    "abs ceil floor rint round mul div floor_div maximum minimum relu sign square sqrt reciprocal";

/// The ulps that a kernel's result may be off by; zero if it must be equal.
pub fn bound(kernel: &str, output: ElemType) -> f64 {
    let among = |names: &str| names.split(' ').any(|name| name == kernel);
    match output.class() {
        _ if among(ALWAYS_EXACT) => 0.0,
        TypeClass::Complex => 16.0,
        TypeClass::Float if among(EXACT_IF_REAL) => 0.0,
        TypeClass::Float if output.bytes() == 2 => 2.0,
        TypeClass::Float if among("lgamma digamma") => 16.0,
        TypeClass::Float => 4.0,
        _ => 0.0,
    }
}

/// The gap between the floats of this type around `value`.
pub fn ulp(value: f64, dtype: ElemType) -> f64 {
    let (digits, least_exponent) = match dtype.real() {
        ElemType::F16 => (10, -14),
        ElemType::Bf16 => (7, -126),
        ElemType::F32 => (23, -126),
        _ => (52, -1022),
    };
    let exponent = ((value.to_bits() >> 52) & 0x7ff) as i32 - 1023;
    2f64.powi(exponent.max(least_exponent)) * 2f64.powi(-digits)
}

/// The error in ulps. It is infinite for a wrong NaN, infinity or exact value.
pub fn error(kernel: &str, dtype: ElemType, got: Element, wanted: Element) -> f64 {
    if dtype.int_range().is_some() {
        return if got.as_int() == wanted.as_int() { 0.0 } else { f64::INFINITY };
    }
    let [got, wanted] = [got, wanted].map(|value| <[f64; 2]>::from(value.as_complex()));
    let floor = if matches!(kernel, "lgamma" | "digamma") { 1.0 } else { 0.0 };
    let scale =
        wanted.into_iter().filter(|part| part.is_finite()).map(f64::abs).fold(floor, f64::max);
    let part_error = |(got, wanted): (f64, f64)| match () {
        () if got.to_bits() == wanted.to_bits() || (got.is_nan() && wanted.is_nan()) => 0.0,
        () if bound(kernel, dtype) == 0.0 || !got.is_finite() || !wanted.is_finite() => {
            f64::INFINITY
        }
        () => (got - wanted).abs() / ulp(scale, dtype),
    };
    got.into_iter().zip(wanted).map(part_error).fold(0.0, f64::max)
}
