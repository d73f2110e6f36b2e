func.func @main(%a: vector<5xbf16>, %b: vector<3x4xbf16>, %c: vector<4x3xbf16>, %x: i32) -> i32 {
  return %x : i32
}
