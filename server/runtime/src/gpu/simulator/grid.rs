//! How threads are numbered, and what messages call them.

pub const WARP: usize = 32;

/// x varies fastest.
pub fn coordinates(number: u64, [x, y, _]: [u64; 3]) -> [u64; 3] {
    [number % x, number / x % y, number / (x * y)]
}

pub fn name(number: u64, sizes: [u64; 3]) -> String {
    match coordinates(number, sizes) {
        [x, ..] if sizes[1..] == [1, 1] => x.to_string(),
        [x, y, z] => format!("({x}, {y}, {z})"),
    }
}
