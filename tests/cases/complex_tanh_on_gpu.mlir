!list = tensor<1xcomplex<f32>>
func.func @main(%zs: !list) -> !list {
  %empty = tensor.empty() : !list
  %ws = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                        iterator_types = ["parallel"]} ins(%zs : !list) outs(%empty : !list) {
  ^bb0(%z: complex<f32>, %unused: complex<f32>):
    %w = complex.tanh %z : complex<f32>
    linalg.yield %w : complex<f32>
  } -> !list
  return %ws : !list
}
