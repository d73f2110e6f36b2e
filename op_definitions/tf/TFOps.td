// The ops of the tf dialect.

#ifndef LOWERDECK_TF_OPS
#define LOWERDECK_TF_OPS

include "TFBase.td"

// Arithmetic on one operand. Integers wrap around.

def TF_AbsOp : TF_UnaryOp<"Abs", "Drops the sign", TF_Signed # TF_Floats, [Idempotent]>;
def TF_NegOp : TF_UnaryOp<"Neg", "Flips the sign", TF_Signed # TF_Inexact, [Involution]>;
def TF_SignOp : TF_UnaryOp<"Sign", "x / |x|, and zero at zero", TF_Signed # TF_Inexact>;
def TF_ReluOp : TF_UnaryOp<"Relu", "Raises negative values to zero", TF_Reals, [Idempotent]>;
def TF_SquareOp : TF_UnaryOp<"Square", "x * x", TF_Numbers>;
def TF_ReciprocalOp : TF_UnaryOp<"Reciprocal", "1 / x", TF_Inexact>;
def TF_SqrtOp : TF_UnaryOp<"Sqrt", "The square root", TF_Inexact>;
def TF_RsqrtOp : TF_UnaryOp<"Rsqrt", "One over the square root", TF_Inexact>;

// Rounding.

def TF_CeilOp : TF_UnaryOp<"Ceil", "Rounds up", TF_Floats, [Idempotent]>;
def TF_FloorOp : TF_UnaryOp<"Floor", "Rounds down", TF_Floats, [Idempotent]>;
def TF_RintOp : TF_UnaryOp<"Rint", "Rounds to nearest, ties to even", [F32, F64], [Idempotent]>;
def TF_RoundOp : TF_UnaryOp<"Round", "Rounds to nearest, ties to even; keeps integers",
                            [I32, I64] # TF_Floats, [Idempotent]>;

// Exponentials and logarithms.

def TF_ExpOp : TF_UnaryOp<"Exp", "e to the power x", TF_Inexact>;
def TF_Expm1Op : TF_UnaryOp<"Expm1", "exp(x) - 1, accurate near zero", TF_Inexact>;
def TF_LogOp : TF_UnaryOp<"Log", "The logarithm to base e", TF_Inexact>;
def TF_Log1pOp : TF_UnaryOp<"Log1p", "log(1 + x), accurate near zero", TF_Inexact>;
def TF_SigmoidOp : TF_UnaryOp<"Sigmoid", "The logistic curve, 1 / (1 + exp(-x))", TF_Inexact>;

// Trigonometry, in radians.

def TF_SinOp : TF_UnaryOp<"Sin", "The sine", TF_Inexact>;
def TF_CosOp : TF_UnaryOp<"Cos", "The cosine", TF_Inexact>;
def TF_TanOp : TF_UnaryOp<"Tan", "The tangent", TF_Inexact>;
def TF_AsinOp : TF_UnaryOp<"Asin", "The angle whose sine is x", TF_Inexact>;
def TF_AcosOp : TF_UnaryOp<"Acos", "The angle whose cosine is x", TF_Inexact>;
def TF_AtanOp : TF_UnaryOp<"Atan", "The angle whose tangent is x", TF_Inexact>;
def TF_Atan2Op : TF_BinaryOp<"Atan2", "The angle of a point, given height first", TF_Floats>;
def TF_SinhOp : TF_UnaryOp<"Sinh", "The hyperbolic sine", TF_Inexact>;
def TF_CoshOp : TF_UnaryOp<"Cosh", "The hyperbolic cosine", TF_Inexact>;
def TF_TanhOp : TF_UnaryOp<"Tanh", "The hyperbolic tangent", TF_Inexact>;
def TF_AsinhOp : TF_UnaryOp<"Asinh", "Undoes sinh", TF_Inexact>;
def TF_AcoshOp : TF_UnaryOp<"Acosh", "Undoes cosh", TF_Inexact>;
def TF_AtanhOp : TF_UnaryOp<"Atanh", "Undoes tanh", TF_Inexact>;

// Special functions.

def TF_ErfOp : TF_UnaryOp<"Erf", "The error function", TF_Floats>;
def TF_ErfcOp : TF_UnaryOp<"Erfc", "1 - erf(x), accurate where that is small", TF_Floats>;
def TF_LgammaOp : TF_UnaryOp<"Lgamma", "log |gamma(x)|", [F16, F32, F64]>;
def TF_DigammaOp : TF_UnaryOp<"Digamma", "The slope of lgamma", [F16, F32, F64]>;
def TF_PolygammaOp : TF_BinaryOp<"Polygamma", "The x-th derivative of digamma, at y", [F32, F64]>;
def TF_ZetaOp : TF_BinaryOp<"Zeta", "The sum of (k + y) to the power -x, over k from zero up",
                            [F32, F64]>;

// Arithmetic on two operands. Integers wrap around.

def TF_AddV2Op : TF_BinaryOp<"AddV2", "x + y", TF_Numbers, [Commutative]>;
def TF_SubOp : TF_BinaryOp<"Sub", "x - y", TF_Numbers>;
def TF_MulOp : TF_BinaryOp<"Mul", "x * y", TF_Numbers, [Commutative]>;
def TF_DivOp : TF_BinaryOp<"Div", "x / y, toward zero for integers", TF_Numbers> {
  let description = "An integer divisor of zero fails the run.";
}
def TF_RealDivOp : TF_BinaryOp<"RealDiv", "x / y, for types that have fractions", TF_Inexact>;
def TF_FloorDivOp : TF_BinaryOp<"FloorDiv", "x / y, rounded down", TF_Reals> {
  let description = "An integer divisor of zero fails the run.";
}
def TF_ModOp : TF_BinaryOp<"Mod", "What is left of x / y, with the sign of x", TF_Reals> {
  let description = "An integer divisor of zero fails the run.";
}
def TF_NextAfterOp : TF_BinaryOp<"NextAfter", "The float that follows x on the way to y",
                                 [F32, F64]>;
def TF_PowOp : TF_BinaryOp<"Pow", "x to the power y", TF_Signed # TF_Inexact> {
  let description = "A negative integer exponent fails the run.";
}
def TF_MaximumOp : TF_BinaryOp<"Maximum", "The greater operand; NaN if either is", TF_Reals>;
def TF_MinimumOp : TF_BinaryOp<"Minimum", "The lesser operand; NaN if either is", TF_Reals>;
def TF_SquaredDifferenceOp : TF_BinaryOp<"SquaredDifference", "|x - y| squared",
                                         [I32, I64] # TF_Inexact, [Commutative]>;

def TF_BiasAddOp : TF_Op<"BiasAdd", "Adds a vector along the last axis",
                         [SameOperandsAndResultElementType]> {
  let description = [{
    `value` has at least two dimensions. `bias` has one, as long as the last of `value`: a bias of
    length one does not stretch.
  }];
  let arguments = (ins TensorOf<TF_Numbers>:$value, TensorOf<TF_Numbers>:$bias,
                       DefaultValuedOptionalAttr<StrAttr, "\"NHWC\"">:$data_format);
  let results = (outs TensorOf<TF_Numbers>:$output);
  TF_ElementTypeOf T = TF_ElementTypeOf<"getValue">;
}

// Bits and booleans. A shift's count is clamped to the range from zero to the width less one.

def TF_InvertOp : TF_UnaryOp<"Invert", "Flips every bit", TF_Integers, [Involution]>;
def TF_BitwiseAndOp : TF_BinaryOp<"BitwiseAnd", "Bits set in both", TF_Integers, [Commutative]>;
def TF_BitwiseOrOp : TF_BinaryOp<"BitwiseOr", "Bits set in either", TF_Integers, [Commutative]>;
def TF_BitwiseXorOp : TF_BinaryOp<"BitwiseXor", "Bits that differ", TF_Integers, [Commutative]>;
def TF_LeftShiftOp : TF_BinaryOp<"LeftShift", "Moves the bits of x up by y", TF_Integers>;
def TF_RightShiftOp : TF_BinaryOp<"RightShift", "Moves the bits of x down by y, keeping a sign",
                                  TF_Integers>;
def TF_LogicalNotOp : TF_UnaryOp<"LogicalNot", "True where x is false", [I1], [Involution]>;
def TF_LogicalAndOp : TF_BinaryOp<"LogicalAnd", "True where both are", [I1], [Commutative]>;
def TF_LogicalOrOp : TF_BinaryOp<"LogicalOr", "True where either is", [I1], [Commutative]>;

// Tests. Every comparison with NaN is false, but for NotEqual.

def TF_EqualOp : TF_EqualityOp<"Equal", "x == y">;
def TF_NotEqualOp : TF_EqualityOp<"NotEqual", "x != y">;
def TF_LessOp : TF_OrderOp<"Less", "x < y">;
def TF_LessEqualOp : TF_OrderOp<"LessEqual", "x <= y">;
def TF_GreaterOp : TF_OrderOp<"Greater", "x > y">;
def TF_GreaterEqualOp : TF_OrderOp<"GreaterEqual", "x >= y">;
def TF_IsFiniteOp : TF_PredicateOp<"IsFinite", "True for all but infinities and NaN">;
def TF_IsInfOp : TF_PredicateOp<"IsInf", "True for an infinity of either sign">;
def TF_IsNanOp : TF_PredicateOp<"IsNan", "True for NaN">;

// Complex numbers.

def TF_RealOp : TF_ComplexPartOp<"Real", "The real part">;
def TF_ImagOp : TF_ComplexPartOp<"Imag", "The imaginary part">;
def TF_ComplexAbsOp : TF_ComplexPartOp<"ComplexAbs", "The distance from zero">;
def TF_AngleOp : TF_ComplexPartOp<"Angle", "The angle from the positive real axis">;
def TF_ConjOp : TF_UnaryOp<"Conj", "Negates the imaginary part", TF_Complex, [Involution]>;
def TF_ComplexOp : TF_BroadcastOp<"Complex", "x + yi", [F32, F64], TF_Complex,
                                  [TF_IsComplexOf<"z", "x">]> {
  TF_ElementTypeOf Tout = TF_ElementTypeOf<"getZ">;
}

// Moving values around.

def TF_CastOp : TF_MapOp<"Cast", "Converts to another element type", TF_All, TF_All> {
  let description = [{
    A float result is rounded once, to nearest. A float becomes an integer by dropping its fraction;
    one out of range gives the nearest integer that fits, and NaN gives zero. An integer keeps its
    low bits. A complex number loses its imaginary part. Anything but zero is true.
  }];
  let arguments = (ins TensorOf<TF_All>:$x,
                       DefaultValuedOptionalAttr<BoolAttr, "false">:$Truncate);
  TF_ElementTypeOf SrcT = TF_ElementTypeOf<"getX">;
  TF_ElementTypeOf DstT = TF_ElementTypeOf<"getY">;
}

def TF_IdentityOp : TF_UnaryOp<"Identity", "Its operand, unchanged", TF_Any, [Idempotent]>;

def TF_SelectV2Op : TF_Op<"SelectV2", "Picks each element from one of two tensors",
    [ResultsBroadcastableShape, AllElementTypesMatch<["on_true", "on_false", "output"]>]> {
  let arguments = (ins TensorOf<[I1]>:$condition,
                       TensorOf<TF_All>:$on_true, TensorOf<TF_All>:$on_false);
  let results = (outs TensorOf<TF_All>:$output);
  TF_ElementTypeOf T = TF_ElementTypeOf<"getOnTrue">;
}

def TF_ConstOp : TF_Op<"Const", "A tensor that is known when compiling", [
    AllElementTypesMatch<["value", "output"]>,
    PredOpTrait<"`value` has the result's shape", CPred<
        "::mlir::verifyCompatibleShape($value.getType(), $output.getType()).succeeded()">>,
    PredOpTrait<"a `value` of strings is dense", CPred<
        "!::llvm::isa<StringType>(::mlir::getElementTypeOrSelf($output)) || "
        "::llvm::isa<::mlir::DenseStringElementsAttr>(getValue())">>]> {
  let arguments = (ins ElementsAttr:$value);
  let results = (outs TensorOf<TF_All # [TF_String]>:$output);
  TF_ElementTypeOf dtype = TF_ElementTypeOf<"getOutput">;
}

// Results whose sizes depend on the data. A ragged tensor is a tensor of values and vectors of
// splits, outermost first: row i of a level runs from splits[i] up to splits[i + 1] in the next.

def TF_BincountOp : TF_WholeOp<"Bincount", "Counts how often each integer occurs",
                               [AllElementTypesMatch<["weights", "bins"]>]> {
  let description = [{
    Makes `size` bins, and adds to bin i the weight of each element of `arr` that equals i. Empty
    `weights` give every element the weight one. An element of `size` or more is skipped, and a
    negative one fails the run.
  }];
  let arguments = (ins TensorOf<[I32]>:$arr, TensorOf<[I32]>:$size,
                       TensorOf<[I32, I64, F32, F64]>:$weights);
  let results = (outs TF_VectorOf<[I32, I64, F32, F64]>:$bins);
  TF_ElementTypeOf T = TF_ElementTypeOf<"getWeights">;
}

defvar TF_Steps = [I32, I64, BF16, F32, F64];

def TF_RaggedRangeOp : TF_WholeOp<"RaggedRange", "A ragged tensor with a range in each row",
    [AllElementTypesMatch<["starts", "limits", "deltas", "rt_dense_values"]>]> {
  let description = [{
    Row i begins at `starts[i]`, moves by `deltas[i]` and stops short of `limits[i]`. The operands
    are vectors of one length, or scalars, which serve every row. A delta of zero fails the run.
  }];
  let arguments = (ins TensorOf<TF_Steps>:$starts, TensorOf<TF_Steps>:$limits,
                       TensorOf<TF_Steps>:$deltas);
  let results = (outs TF_VectorOf<TF_Indices>:$rt_nested_splits,
                      TF_VectorOf<TF_Steps>:$rt_dense_values);
  TF_ElementTypeOf T = TF_ElementTypeOf<"getStarts">;
  TF_ElementTypeOf Tsplits = TF_ElementTypeOf<"getRtNestedSplits">;
}

def TF_RaggedGatherOp : TF_WholeOp<"RaggedGather", "Picks rows of a ragged tensor", [
    AllElementTypesMatch<["params_dense_values", "output_dense_values"]>,
    PredOpTrait<"`params_nested_splits` has a tensor", CPred<"!$params_nested_splits.empty()">>,
    PredOpTrait<"all splits have one element type", CPred<
        "haveOneElementType($params_nested_splits, $output_nested_splits)">>]> {
  let description = [{
    Puts in the place of each index the row that it names. Each axis of `indices` after the first
    adds a level of splits and a scalar index takes one away, so `OUTPUT_RAGGED_RANK` is
    `PARAMS_RAGGED_RANK` plus the rank of `indices`, less one. An index with no row fails the run,
    as do splits that fall, are negative or reach past the next level.
  }];
  let arguments = (ins Variadic<TensorOf<TF_Indices>>:$params_nested_splits,
                       TensorOf<TF_Any>:$params_dense_values, TensorOf<TF_Indices>:$indices);
  let results = (outs Variadic<TF_VectorOf<TF_Indices>>:$output_nested_splits,
                      TensorOf<TF_Any>:$output_dense_values);
  TF_ElementTypeOf Tsplits = TF_ElementTypeOf<"getParamsNestedSplits().front">;
  TF_ElementTypeOf Tvalues = TF_ElementTypeOf<"getParamsDenseValues">;
  TF_ElementTypeOf Tindices = TF_ElementTypeOf<"getIndices">;
  TF_SizeOf PARAMS_RAGGED_RANK = TF_SizeOf<"getParamsNestedSplits">;
  TF_SizeOf OUTPUT_RAGGED_RANK = TF_SizeOf<"getOutputNestedSplits">;
}

// Tensors packed into strings and variants.

def TF_SerializeSparseOp : TF_WholeOp<"SerializeSparse", "Packs the parts of a sparse tensor"> {
  let description = [{
    Takes a matrix of indices, a vector of values and a vector that is the dense shape, and gives
    them in that order: as three strings, each a `TensorProto`, or as three variants.
  }];
  let arguments = (ins TensorOf<[I64]>:$sparse_indices, TensorOf<TF_Any>:$sparse_values,
                       TensorOf<[I64]>:$sparse_shape);
  let results = (outs TF_VectorOf<[TF_String, TF_Variant]>:$serialized_sparse);
  TF_ElementTypeOf T = TF_ElementTypeOf<"getSparseValues">;
  TF_ElementTypeOf out_type = TF_ElementTypeOf<"getSerializedSparse">;
}

def TF_OptionalNoneOp : TF_WholeOp<"OptionalNone", "An optional that holds nothing"> {
  let results = (outs TensorOf<[TF_Variant]>:$optional);
}

def TF_OptionalFromValueOp : TF_WholeOp<"OptionalFromValue", "An optional that holds tensors",
                                        [TF_HasComponents]> {
  let arguments = (ins Variadic<TensorOf<TF_Any>>:$components);
  let results = (outs TensorOf<[TF_Variant]>:$optional);
  TF_ElementTypesOf Toutput_types = TF_ElementTypesOf<"getComponents">;
}

def TF_OptionalGetValueOp : TF_WholeOp<"OptionalGetValue", "The tensors that an optional holds",
                                       [TF_HasComponents]> {
  let description = [{
    The run fails if the optional holds nothing, or tensors that the results' types do not describe.
  }];
  let arguments = (ins TensorOf<[TF_Variant]>:$optional);
  let results = (outs Variadic<TensorOf<TF_Any>>:$components);
  TF_ElementTypesOf output_types = TF_ElementTypesOf<"getComponents">;
  TF_ShapesOf output_shapes = TF_ShapesOf<"getComponents">;
}

def TF_CompressElementOp : TF_WholeOp<"CompressElement", "Compresses tensors into one variant",
                                      [TF_HasComponents]> {
  let arguments = (ins Variadic<TensorOf<TF_Any>>:$components);
  let results = (outs TensorOf<[TF_Variant]>:$compressed);
  TF_ElementTypesOf input_types = TF_ElementTypesOf<"getComponents">;
}

def TF_UncompressElementOp : TF_WholeOp<"UncompressElement", "Undoes CompressElement",
                                        [TF_HasComponents]> {
  let description = [{
    The run fails if the variant holds tensors that the results' types do not describe.
  }];
  let arguments = (ins TensorOf<[TF_Variant]>:$compressed);
  let results = (outs Variadic<TensorOf<TF_Any>>:$components);
  TF_ElementTypesOf output_types = TF_ElementTypesOf<"getComponents">;
  TF_ShapesOf output_shapes = TF_ShapesOf<"getComponents">;
}

#endif // LOWERDECK_TF_OPS
