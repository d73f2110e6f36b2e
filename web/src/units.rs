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
