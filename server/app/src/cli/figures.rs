//! Measurements, to the digits that mean something.

/// `0.512`, `-41.0`, `1250`, `3.20e9`.
pub fn three_digits(value: f64) -> String {
    let decimals = match value.abs() {
        0.0 => 0,
        ..0.001 | 1e6.. => return format!("{value:.2e}"),
        size => (2.0 - (size * 1.0005).log10().floor()).max(0.0) as usize,
    };
    format!("{value:.decimals$}")
}
