func.func @first_lanes(%n: index) -> vector<4xi32> {
  %mask = vector.create_mask %n : vector<4xi1>
  %lanes = arith.extui %mask : vector<4xi1> to vector<4xi32>
  return %lanes : vector<4xi32>
}
