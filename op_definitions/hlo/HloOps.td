// The ops of MHLO and CHLO that TensorFlow's templates are written in. StableHLO's own tools no
// longer take tensors of unknown rank, so templates have these declarations instead.

#ifndef LOWERDECK_HLO_OPS
#define LOWERDECK_HLO_OPS

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Hlo_Dialect<string id, string brief> : Dialect {
  let name = id;
  let cppNamespace = "::lowerdeck::" # id;
  let summary = brief;
  let description = [{
    Only the ops that kernel templates use. `hlo-to-tf` makes a `tf` op of each, so its answers are
    those of that op.
  }];
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &, ::mlir::Type) const override;
  }];
}

def Mhlo_Dialect : Hlo_Dialect<"mhlo", "XLA's ops, as kernel templates use them">;
def Chlo_Dialect : Hlo_Dialect<"chlo", "The functions and the broadcasting that XLA's ops lack">;

class Hlo_Op<Dialect dialect, string mnemonic, string brief, dag takes,
             dag gives = (outs AnyTensor:$result)> : Op<dialect, mnemonic, [Pure]> {
  let summary = brief;
  let arguments = takes;
  let results = gives;
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &from, ::mlir::OperationState &op) {
      return parseHlo(from, op);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &to) { printHlo(to, *this); }
  }];
}

defvar Hlo_One = (ins AnyTensor:$x);
defvar Hlo_Two = (ins AnyTensor:$x, AnyTensor:$y);
defvar Hlo_Choice = (ins TensorOf<[I1]>:$condition, AnyTensor:$yes, AnyTensor:$no);

// Each row has a class's name, the op's name and its summary.

foreach row = [
    ["Abs", "abs", "Drops the sign; of a complex number, its magnitude"],
    ["Ceil", "ceil", "Rounds up"],
    ["Convert", "convert", "Changes the element type"],
    ["Cosine", "cosine", "The cosine"],
    ["Erf", "erf", "The error function"],
    ["Exp", "exponential", "e to the power x"],
    ["Expm1", "exponential_minus_one", "exp(x) - 1, accurate near zero"],
    ["Floor", "floor", "Rounds down"],
    ["Imag", "imag", "The imaginary part"],
    ["IsFinite", "is_finite", "True where x is neither infinite nor NaN"],
    ["Log", "log", "The logarithm to base e"],
    ["Log1p", "log_plus_one", "log(1 + x), accurate near zero"],
    ["Logistic", "logistic", "1 / (1 + exp(-x))"],
    ["Negate", "negate", "Flips the sign"],
    ["Not", "not", "Flips every bit"],
    ["Real", "real", "The real part"],
    ["Reshape", "reshape", "The same elements in the result's shape"],
    ["Round", "round_nearest_even", "Rounds to nearest, ties to even"],
    ["Rsqrt", "rsqrt", "One over the square root"],
    ["Sign", "sign", "x / |x|, and zero at zero"],
    ["Sine", "sine", "The sine"],
    ["Sqrt", "sqrt", "The square root"],
    ["Tan", "tan", "The tangent"],
    ["Tanh", "tanh", "The hyperbolic tangent"]] in
  def Mhlo_ # row[0] # Op : Hlo_Op<Mhlo_Dialect, row[1], row[2], Hlo_One>;

foreach row = [
    ["Acos", "acos", "The angle whose cosine is x"],
    ["Acosh", "acosh", "Undoes cosh"],
    ["Asin", "asin", "The angle whose sine is x"],
    ["Asinh", "asinh", "Undoes sinh"],
    ["Atan", "atan", "The angle whose tangent is x"],
    ["Atanh", "atanh", "Undoes tanh"],
    ["Conj", "conj", "Flips the sign of the imaginary part"],
    ["ConstantLike", "constant_like", "Its `value`, in the shape of x"],
    ["Cosh", "cosh", "The hyperbolic cosine"],
    ["Digamma", "digamma", "The slope of lgamma"],
    ["Erf", "erf", "The error function"],
    ["Erfc", "erfc", "1 - erf(x), accurate where that is small"],
    ["IsInf", "is_inf", "True where x is infinite"],
    ["Lgamma", "lgamma", "log |gamma(x)|"],
    ["Sinh", "sinh", "The hyperbolic sine"],
    ["Square", "square", "x * x"],
    ["Tan", "tan", "The tangent"]] in
  def Chlo_ # row[0] # Op : Hlo_Op<Chlo_Dialect, row[1], row[2], Hlo_One>;

multiclass Hlo_Pair<Dialect dialect, list<string> row, dag takes = Hlo_Two> {
  defvar prefix = !if(!eq(dialect.name, "mhlo"), "Mhlo_", "Chlo_");
  def prefix # NAME # Op : Hlo_Op<dialect, row[1], row[2], takes>;
  def Chlo_Broadcast # NAME # Op
      : Hlo_Op<Chlo_Dialect, "broadcast_" # row[1], row[2] # ", with broadcasting", takes>;
}

foreach row = [
    ["Add", "add", "x + y"],
    ["And", "and", "Bits set in both"],
    ["Atan2", "atan2", "The angle of a point, given height first"],
    ["Compare", "compare", "Compares as its `comparison_direction` says"],
    ["Complex", "complex", "x + iy"],
    ["Divide", "divide", "x / y, toward zero for integers"],
    ["Maximum", "maximum", "The greater operand"],
    ["Minimum", "minimum", "The lesser operand"],
    ["Multiply", "multiply", "x * y"],
    ["Or", "or", "Bits set in either"],
    ["Power", "power", "x to the power y"],
    ["Remainder", "remainder", "What is left of x / y, with the sign of x"],
    ["ShiftLeft", "shift_left", "Moves the bits of x up by y"],
    ["ShiftSigned", "shift_right_arithmetic", "Moves the bits of x down by y, copying the highest"],
    ["ShiftUnsigned", "shift_right_logical", "Moves the bits of x down by y, bringing in zeros"],
    ["Subtract", "subtract", "x - y"],
    ["Xor", "xor", "Bits that differ"]] in
  defm row[0] : Hlo_Pair<Mhlo_Dialect, row>;

defm Select : Hlo_Pair<Mhlo_Dialect, ["", "select", "Chooses each element"], Hlo_Choice>;

foreach row = [
    ["NextAfter", "next_after", "The float that follows x on the way to y"],
    ["Polygamma", "polygamma", "The x-th derivative of digamma, at y"],
    ["Zeta", "zeta", "The sum of (k + y) to the power -x, over k from zero up"]] in
  defm row[0] : Hlo_Pair<Chlo_Dialect, row>;

def Mhlo_DynamicReshapeOp : Hlo_Op<Mhlo_Dialect, "dynamic_reshape",
    "The same elements in a shape that is computed", (ins AnyTensor:$x, AnyTensor:$shape)>;

class Hlo_LeastShapesOp<Dialect dialect> : Hlo_Op<dialect, "minimum_broadcast_shapes",
    "Shapes of fewer axes that broadcast as these do", (ins Variadic<AnyTensor>:$shapes),
    (outs Variadic<AnyTensor>:$least)>;
def Mhlo_LeastShapesOp : Hlo_LeastShapesOp<Mhlo_Dialect>;
def Chlo_LeastShapesOp : Hlo_LeastShapesOp<Chlo_Dialect>;

def Mhlo_ConstantOp : Op<Mhlo_Dialect, "constant", [Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "A tensor that is written out";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "attr-dict $value";
}

#endif // LOWERDECK_HLO_OPS
