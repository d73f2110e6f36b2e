// Registers the tf dialect, which mlir-tblgen generates from op_definitions/tf.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DerivedAttributeOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

#include "TFDialect.h.inc"
#define GET_OP_CLASSES
#include "TFOps.h.inc"

#include "TFDialect.cpp.inc"
#define GET_OP_CLASSES
#include "TFOps.cpp.inc"

namespace {
// A template may spread its ops over several functions.
struct Inliner : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(mlir::Operation *, mlir::Region *, bool, mlir::IRMapping &) const final {
    return true;
  }
};
} // namespace

void lowerdeck::tf::TFDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "TFOps.cpp.inc"
      >();
  addInterfaces<Inliner>();
}

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(TF, tf, lowerdeck::tf::TFDialect)
}
