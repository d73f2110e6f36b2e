// Registers the mhlo and chlo dialects, which mlir-tblgen generates from op_definitions/hlo.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"

#include "ChloDialect.h.inc"
#include "MhloDialect.h.inc"
#define GET_OP_CLASSES
#include "HloOps.h.inc"

using namespace mlir;

namespace {
Attribute opaque(MLIRContext *context, StringRef dialect, const Twine &text) {
  return OpaqueAttr::get(StringAttr::get(context, dialect), text.str(), NoneType::get(context));
}

// Takes every form that these ops have had. A comparison has words around its operands, and the
// types are a function's, or a list with the result's last or after an arrow.
ParseResult parseHlo(OpAsmParser &from, OperationState &op) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  const bool inBrackets = succeeded(from.parseOptionalLParen());
  do {
    if (StringRef word; succeeded(from.parseOptionalKeyword(&word))) {
      const bool isFirst = operands.empty();
      const char *kind = isFirst ? "comparison_direction " : "comparison_type ";
      op.addAttribute(isFirst ? "comparison_direction" : "compare_type",
                      opaque(from.getContext(), "mhlo", kind + word));
    } else if (from.parseOperand(operands.emplace_back())) {
      return failure();
    }
  } while (succeeded(from.parseOptionalComma()));
  SmallVector<Type> types;
  if ((inBrackets && from.parseRParen()) || from.parseOptionalAttrDict(op.attributes) ||
      from.parseColonTypeList(types) || from.parseOptionalArrowTypeList(op.types))
    return failure();
  if (auto function = dyn_cast<FunctionType>(types.front())) {
    op.addTypes(function.getResults());
    types = llvm::to_vector(function.getInputs());
  } else if (op.types.empty()) {
    op.addTypes(types.back());
    auto tensor = dyn_cast<TensorType>(types.back());
    auto complex = tensor ? dyn_cast<ComplexType>(tensor.getElementType()) : nullptr;
    if (complex && op.name.getStringRef() == "mhlo.complex")
      types.back() = tensor.clone(complex.getElementType());
    types.resize(operands.size(), Type(types.back()));
  } else if (succeeded(from.parseOptionalComma())) {
    if (from.parseTypeList(op.types))
      return failure();
  }
  return from.resolveOperands(operands, types, from.getNameLoc(), op.operands);
}

void printHlo(OpAsmPrinter &to, Operation *op) {
  to << " " << op->getOperands();
  to.printOptionalAttrDict(op->getAttrs());
  to << " : ";
  to.printFunctionalType(op);
}

// One list has the ops of both dialects.
template <typename... Ops> void addOwn(Dialect &dialect) {
  const auto isOwn = [&](StringRef name) { return name.starts_with(dialect.getNamespace()); };
  ((isOwn(Ops::getOperationName()) ? RegisteredOperationName::insert<Ops>(dialect) : void()), ...);
}

// JAX notes layouts and shardings on parameters. With no interface, each note would be a warning.
struct Notes : LLVMTranslationDialectInterface {
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;
};

void addOwnOps(Dialect &dialect) {
  addOwn<
#define GET_OP_LIST
#include "HloOps.cpp.inc"
      >(dialect);
}
} // namespace

#include "ChloDialect.cpp.inc"
#include "MhloDialect.cpp.inc"
#define GET_OP_CLASSES
#include "HloOps.cpp.inc"

using lowerdeck::chlo::ChloDialect;
using lowerdeck::mhlo::MhloDialect;

void MhloDialect::initialize() {
  addOwnOps(*this);
  addInterfaces<Notes>();
}

void ChloDialect::initialize() { addOwnOps(*this); }

Attribute MhloDialect::parseAttribute(DialectAsmParser &parser, Type) const {
  return opaque(getContext(), getNamespace(), parser.getFullSymbolSpec());
}

Attribute ChloDialect::parseAttribute(DialectAsmParser &parser, Type) const {
  return opaque(getContext(), getNamespace(), parser.getFullSymbolSpec());
}

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Mhlo, mhlo, MhloDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Chlo, chlo, ChloDialect)
}
