//! The conversions to bf16 that LLVM calls and GCC 12's libgcc lacks. A bf16 is returned in the low
//! bits of a float register, which an `f32` stands for here.

#[unsafe(no_mangle)]
pub extern "C" fn __truncsfbf2(value: f32) -> f32 {
    let bits = value.to_bits();
    let rounded = if value.is_nan() { bits | 1 << 22 } else { bits + 0x7fff + (bits >> 16 & 1) };
    f32::from_bits(rounded >> 16)
}

#[unsafe(no_mangle)]
pub extern "C" fn __truncdfbf2(value: f64) -> f32 {
    __truncsfbf2(narrow_to_odd(value))
}

/// Rounds toward zero and sets the last bit if anything was lost, so that rounding the result to 16
/// bits gives what rounding the `f64` would.
pub fn narrow_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let (back, exact) = (f64::from(nearest).abs(), value.abs());
    f32::from_bits((nearest.to_bits() - u32::from(back > exact)) | u32::from(back != exact))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_double_is_rounded_once() {
        // Just above a tie of bf16, and a tie once it is an f32.
        let above_tie = 1.0 + 2f64.powi(-8) + 2f64.powi(-40);
        assert_eq!(super::__truncdfbf2(above_tie).to_bits(), 0x3f81);
        assert_eq!(super::__truncsfbf2(above_tie as f32).to_bits(), 0x3f80);
    }
}
