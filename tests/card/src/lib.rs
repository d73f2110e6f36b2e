//! TensorFlow's answers for the kernels, for the test suite and for `check-card`.

pub mod goldens;
pub mod ulp;
