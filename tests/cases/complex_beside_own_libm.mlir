func.func private @log1p(%x: i32) -> i32 {
  return %x : i32
}
func.func @expm1(%z: complex<f64>, %n: i32) -> (complex<f64>, complex<f64>, i32) {
  %a = complex.expm1 %z : complex<f64>
  %b = complex.log1p %z : complex<f64>
  %c = call @log1p(%n) : (i32) -> i32
  return %a, %b, %c : complex<f64>, complex<f64>, i32
}
