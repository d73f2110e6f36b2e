func.func private @classify(%key: index) -> i32 {
  %r = scf.index_switch %key -> i32
  case 4294967297 {
    %a = arith.constant 1 : i32
    scf.yield %a : i32
  }
  case 1 {
    %b = arith.constant 2 : i32
    scf.yield %b : i32
  }
  case -9223372036854775808 {
    %c = arith.constant 3 : i32
    scf.yield %c : i32
  }
  default {
    %d = arith.constant 4 : i32
    scf.yield %d : i32
  }
  return %r : i32
}

func.func @main(%keys: tensor<4xindex>) -> tensor<4xi32> {
  %classes = tensor.generate {
  ^bb0(%i: index):
    %key = tensor.extract %keys[%i] : tensor<4xindex>
    %class = func.call @classify(%key) : (index) -> i32
    tensor.yield %class : i32
  } : tensor<4xi32>
  return %classes : tensor<4xi32>
}
