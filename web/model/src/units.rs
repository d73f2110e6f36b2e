//! Numbers as people read them.

/// Three significant digits: `41 µs`, `1.25 ms`.
pub fn duration(nanos: u64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let found = units.into_iter().find(|(size, _)| nanos as f64 >= size * 0.9995);
    let (size, unit) = found.unwrap_or((1.0, "ns"));
    let value = nanos as f64 / size;
    let decimals = match value {
        _ if value.fract() == 0.0 => 0,
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$} {unit}")
}

pub fn micros(micros: u64) -> String {
    if micros == 0 { "<1 µs".into() } else { duration(micros.saturating_mul(1000)) }
}

/// `0.512`, `41.0`, `1250`, `3.20e9`.
pub fn three_digits(value: f64) -> String {
    let decimals = match value {
        0.0 => 0,
        ..0.001 | 1e6.. => return format!("{value:.2e}"),
        _ => (2.0 - (value * 1.0005).log10().floor()).max(0.0) as usize,
    };
    format!("{value:.decimals$}")
}

/// `2.50 G`.
pub fn prefixed(value: f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let found = prefixes.into_iter().find(|(size, _)| value >= size * 0.9995);
    let (size, prefix) = found.unwrap_or((1.0, ""));
    three_digits(value / size) + prefix
}

/// `1 line`, `50,000 lines`.
pub fn count(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", groups.collect::<Vec<_>>().join(","))
}

pub fn joined(numbers: &[u64], separator: &str) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(separator)
}

/// For a job at this place among those that wait for the server. At 0 it does not wait.
pub fn waiting(place: usize) -> Option<String> {
    (place > 0).then(|| format!("Waiting: number {place} in line"))
}
