func.func @main(%x: vector<2x2xi8>, %y: vector<2x2xf32>)
    -> (vector<2x2xi8>, vector<2x2xi8>, vector<2x2xi8>) {
  %zeros = math.ctlz %x : vector<2x2xi8>
  %low, %high = arith.mului_extended %x, %x : vector<2x2xi8>
  %is_nan = math.isnan %y : vector<2x2xf32>
  %nans = arith.extui %is_nan : vector<2x2xi1> to vector<2x2xi8>
  return %zeros, %high, %nans : vector<2x2xi8>, vector<2x2xi8>, vector<2x2xi8>
}
