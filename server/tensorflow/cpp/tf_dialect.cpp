// Registers the tf and tf_type dialects, which mlir-tblgen generates from op_definitions/tf.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DerivedAttributeOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include "TFDialect.h.inc"
#include "TFTypeDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "TFTypes.h.inc"
#define GET_ATTRDEF_CLASSES
#include "TFAttributes.h.inc"
#define GET_OP_CLASSES
#include "TFOps.h.inc"

using namespace mlir;
using namespace lowerdeck::tf;

// What the generated code calls.
namespace {
ArrayAttr elementTypesOf(MLIRContext *context, ValueRange tensors) {
  const auto element = [](Value tensor) { return getElementTypeOrSelf(tensor); };
  return Builder(context).getTypeArrayAttr(llvm::map_to_vector(tensors, element));
}

ArrayAttr shapesOf(MLIRContext *context, ValueRange tensors) {
  const auto shape = [&](Value tensor) -> Attribute {
    const auto ranked = dyn_cast<RankedTensorType>(tensor.getType());
    return ShapeAttr::get(context, bool(ranked), ranked ? ranked.getShape() : ArrayRef<int64_t>());
  };
  return ArrayAttr::get(context, llvm::map_to_vector(tensors, shape));
}

bool haveOneElementType(ValueRange some, ValueRange more) {
  const auto like = [&](Value tensor) {
    return getElementTypeOrSelf(tensor) == getElementTypeOrSelf(some.front());
  };
  return some.empty() || (llvm::all_of(some, like) && llvm::all_of(more, like));
}

DictionaryAttr derivedAttributes(Operation *op) {
  auto derives = dyn_cast<DerivedAttributeOpInterface>(op);
  const DictionaryAttr derived = derives ? derives.materializeDerivedAttributes() : nullptr;
  return derived ? derived : DictionaryAttr::get(op->getContext());
}

// Either may know more than the other, of a shape or of what a variant holds.
bool agree(Attribute stated, Attribute derived) {
  if (stated.getTypeID() != derived.getTypeID())
    return false;
  if (const auto list = dyn_cast<ArrayAttr>(stated))
    return llvm::equal(list, cast<ArrayAttr>(derived), agree);
  if (const auto number = dyn_cast<IntegerAttr>(stated))
    return llvm::APInt::isSameValue(number.getValue(), cast<IntegerAttr>(derived).getValue());
  if (const auto shape = dyn_cast<ShapeAttr>(stated)) {
    const auto other = cast<ShapeAttr>(derived);
    return !shape.getRanked() || !other.getRanked() ||
           succeeded(verifyCompatibleShape(shape.getSizes(), other.getSizes()));
  }
  const auto isVariant = [](Attribute type) {
    return isa<VariantType>(cast<TypeAttr>(type).getValue());
  };
  return stated == derived || (isa<TypeAttr>(stated) && isVariant(stated) && isVariant(derived));
}

template <typename Op> LogicalResult verifyStatedAttributes(Op op) {
  NamedAttrList derived(derivedAttributes(op));
  if constexpr (std::is_same_v<Op, RaggedGatherOp>) {
    Builder builder(op);
    const int32_t in = op.getParamsNestedSplits().size(), out = op.getOutputNestedSplits().size();
    derived.append("operandSegmentSizes", builder.getDenseI32ArrayAttr({in, 1, 1}));
    derived.append("resultSegmentSizes", builder.getDenseI32ArrayAttr({out, 1}));
  }
  for (const NamedAttribute wanted : derived)
    if (const Attribute stated = op->getAttr(wanted.getName());
        stated && !agree(stated, wanted.getValue()))
      return op.emitOpError() << "states `" << wanted.getName().getValue() << " = " << stated
                              << "`, but its operands and results make that `" << wanted.getValue()
                              << "`. Correct the attribute, or leave it out";
  return success();
}

// A template may spread its ops over several functions.
struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final { return true; }
};
} // namespace

#include "TFDialect.cpp.inc"
#include "TFTypeDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "TFTypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "TFAttributes.cpp.inc"
#define GET_OP_CLASSES
#include "TFOps.cpp.inc"

void TFDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "TFOps.cpp.inc"
      >();
  addInterfaces<Inliner>();
}

void TFTypeDialect::initialize() {
  addTypes<StringType, VariantType>();
  addAttributes<ShapeAttr>();
}

Type TFTypeDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  if (Type type; generatedTypeParser(parser, &mnemonic, type).has_value())
    return type;
  return OpaqueType::get(StringAttr::get(getContext(), getNamespace()), parser.getFullSymbolSpec());
}

void TFTypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)generatedTypePrinter(type, printer);
}

Attribute TFTypeDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  StringRef mnemonic;
  if (Attribute known; generatedAttributeParser(parser, &mnemonic, type, known).has_value())
    return known;
  return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()), parser.getFullSymbolSpec(),
                         type ? type : NoneType::get(getContext()));
}

void TFTypeDialect::printAttribute(Attribute attribute, DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  SmallVector<int64_t> sizes;
  if (parser.parseLess())
    return {};
  const bool ranked = failed(parser.parseOptionalStar());
  if (ranked && parser.parseDimensionList(sizes, /*allowDynamic=*/true, /*withTrailingX=*/false))
    return {};
  return parser.parseGreater() ? Attribute() : get(parser.getContext(), ranked, sizes);
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << (getRanked() ? "<" : "<*");
  printer.printDimensionList(getSizes());
  printer << ">";
}

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(TF, tf, TFDialect)

// A dictionary, which is empty for an op that derives nothing. The op must be valid.
MlirAttribute lowerdeckDerivedAttributes(MlirOperation op) {
  return wrap(Attribute(derivedAttributes(unwrap(op))));
}
}
