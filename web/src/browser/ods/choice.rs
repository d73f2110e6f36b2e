//! The chosen word, in the address.

use crate::site::Address;

/// The parameters that hold the chosen place, in the source or in the output.
pub const AT: &str = "at";
pub const OUTPUT_AT: &str = "output_at";

pub fn choose(address: Address, key: &str, line: u32, column: u32) -> Address {
    address.with(AT, "").with(OUTPUT_AT, "").with(key, &format!("{line}:{column}"))
}
