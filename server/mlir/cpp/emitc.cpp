// EmitC's translation, which has no C API. src/bridge.rs declares it.

#include "mlir-c/IR.h"
#include "mlir/Target/Cpp/CppEmitter.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/raw_ostream.h"

extern "C" void lowerdeckTranslateToCpp(MlirOperation op, bool declareAtTop,
                                        MlirStringCallback text, void *user) {
  std::string code;
  llvm::raw_string_ostream stream(code);
  auto *module = static_cast<mlir::Operation *>(op.ptr);
  if (llvm::succeeded(mlir::emitc::translateToCpp(module, stream, declareAtTop)))
    text({code.data(), code.size()}, user);
}
