// Registers the tfg dialect, which mlir-tblgen generates from op_definitions/tfg.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include "TFGDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "TFGTypes.h.inc"
#define GET_OP_CLASSES
#include "TFGOps.h.inc"

#include "TFGDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "TFGTypes.cpp.inc"
#define GET_OP_CLASSES
#include "TFGOps.cpp.inc"

using namespace mlir;
using namespace lowerdeck::tfg;

namespace {
// Prints each value under the name that it has in the graph, for undeclared ops too.
struct Names : OpAsmOpInterface::FallbackModel<Names> {
  static std::string spelled(StringAttr name) {
    std::string text = name.str();
    std::replace_if(text.begin(), text.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
    return text;
  }
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    auto name = op->getAttrOfType<StringAttr>("_mlir_name");
    for (OpResult result : op->getResults()) {
      const bool isControl = isa<ControlType>(result.getType());
      if (name && (isControl || result.getResultNumber() == 0))
        setName(result, spelled(name) + (isControl ? ".ctl" : ""));
    }
  }
  void getAsmBlockArgumentNames(Operation *op, Region &body, OpAsmSetValueNameFn setName) const {
    if (auto function = dyn_cast<FuncOp>(op))
      for (BlockArgument argument : body.getArguments())
        if (auto name = function.getArgAttrOfType<StringAttr>(argument.getArgNumber(), "tfg.name"))
          setName(argument, spelled(name));
  }
  void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) const {}
  static StringRef getDefaultDialect() { return ""; }
};
} // namespace

void *TFGDialect::getRegisteredInterfaceForOp(TypeID interface, OperationName) {
  static Names names;
  return interface == TypeID::get<OpAsmOpInterface>() ? &names : nullptr;
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  auto type = [](Builder &b, ArrayRef<Type> inputs, ArrayRef<Type> results, auto, auto &) {
    return b.getFunctionType(inputs, results);
  };
  return function_interface_impl::parseFunctionOp(
      parser, state, /*allowVariadic=*/false, getFunctionTypeAttrName(state.name), type,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(printer, *this, /*isVariadic=*/false,
                                           getFunctionTypeAttrName(), getArgAttrsAttrName(),
                                           getResAttrsAttrName());
}

void TFGDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "TFGOps.cpp.inc"
      >();
  addTypes<ControlType, UnknownType>();
  allowUnknownOperations();
}

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(TFG, tfg, TFGDialect)
}
