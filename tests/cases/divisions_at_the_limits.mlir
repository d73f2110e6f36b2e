func.func @main(%lowest: index, %next: index, %minus_one: index) -> (index, index, index, index) {
  %affine = affine.apply affine_map<()[n] -> (n ceildiv 7)>()[%lowest]
  %floor = index.floordivs %next, %minus_one
  %constant = index.constant -9223372036854775808
  %two = index.constant 2
  %folded = index.ceildivs %constant, %two
  %arith = arith.ceildivsi %lowest, %two : index
  return %affine, %floor, %folded, %arith : index, index, index, index
}
