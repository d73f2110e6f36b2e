// What MLIR's interfaces and analyses say of an op. src/interfaces.rs is the only caller.

#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;

namespace {
template <typename Item> using Sink = void (*)(Item, void *);

// In the order of `Access` and of `Trait` on the other side.
enum class Access : uint8_t { Read, Write, Allocate, Free };
enum class Trait : uint8_t { Constant, Elementwise, RecursiveEffects, Speculatable, Terminator };

struct Effect {
  Access access;
  MlirValue value;
};

// Control flow hands `from` on, and it is then called `to`.
struct Flow {
  MlirValue from, to;
};

struct Operand {
  MlirValue value;
  MlirAttribute map;
  bool isOutput;
};

Access accessOf(const MemoryEffects::Effect *effect) {
  if (isa<MemoryEffects::Read>(effect))
    return Access::Read;
  if (isa<MemoryEffects::Allocate>(effect))
    return Access::Allocate;
  return isa<MemoryEffects::Free>(effect) ? Access::Free : Access::Write;
}
} // namespace

extern "C" {

bool lowerdeckHasTrait(MlirOperation handle, Trait trait) {
  Operation *op = unwrap(handle);
  switch (trait) {
  case Trait::Constant:
    return op->hasTrait<OpTrait::ConstantLike>();
  case Trait::Elementwise:
    return OpTrait::hasElementwiseMappableTraits(op);
  case Trait::RecursiveEffects:
    return op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  case Trait::Speculatable:
    return isSpeculatable(op);
  case Trait::Terminator:
    return op->hasTrait<OpTrait::IsTerminator>();
  }
  return false;
}

// Those of the op itself, without what it holds. False if it does not tell them.
bool lowerdeckEffects(MlirOperation op, Sink<Effect> sink, void *user) {
  auto interface = dyn_cast<MemoryEffectOpInterface>(unwrap(op));
  if (!interface)
    return unwrap(op)->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  for (const auto &effect : effects)
    sink({accessOf(effect.getEffect()), wrap(effect.getValue())}, user);
  return true;
}

// Null unless the op calls a symbol.
MlirOperation lowerdeckCallee(MlirOperation op) {
  auto call = dyn_cast<CallOpInterface>(unwrap(op));
  const bool isDirect = call && isa_and_present<SymbolRefAttr>(call.getCallableForCallee());
  return wrap(isDirect ? call.resolveCallable() : nullptr);
}

// Null unless the op that makes the value says that it is a view.
MlirValue lowerdeckViewSource(MlirValue value) {
  auto view = unwrap(value).getDefiningOp<ViewLikeOpInterface>();
  return wrap(view && view.getViewDest() == unwrap(value) ? view.getViewSource() : Value());
}

// Of a branch to other blocks, or of an op with regions, their terminators included.
void lowerdeckFlows(MlirOperation handle, Sink<Flow> sink, void *user) {
  Operation *op = unwrap(handle);
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    for (OpOperand &operand : op->getOpOperands())
      if (auto argument = branch.getSuccessorBlockArgument(operand.getOperandNumber()))
        sink({wrap(operand.get()), wrap(Value(*argument))}, user);
  auto regions = dyn_cast<RegionBranchOpInterface>(op);
  if (!regions)
    return;
  RegionBranchSuccessorMapping mapping;
  regions.getSuccessorOperandInputMapping(mapping);
  // In the order of the text, where the map's is that of addresses.
  const auto report = [&](Operation &giver) {
    for (OpOperand &operand : giver.getOpOperands())
      for (Value input : mapping.lookup(&operand))
        sink({wrap(operand.get()), wrap(input)}, user);
  };
  report(*op);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty())
        report(block.back());
}

bool lowerdeckNeverAlias(MlirValue x, MlirValue y) {
  return LocalAliasAnalysis().alias(unwrap(x), unwrap(y)).isNo();
}

// False unless this is one of linalg's structured ops.
bool lowerdeckStructuredOperands(MlirOperation op, Sink<Operand> sink, void *user) {
  auto structured = dyn_cast<linalg::LinalgOp>(unwrap(op));
  if (!structured)
    return false;
  const ArrayAttr maps = structured.getIndexingMaps();
  for (OpOperand &operand : structured->getOpOperands())
    sink({wrap(operand.get()), wrap(maps[operand.getOperandNumber()]),
          structured.isDpsInit(&operand)},
         user);
  return true;
}

// Whether each loop of a structured op is a reduction.
void lowerdeckStructuredLoops(MlirOperation op, Sink<bool> sink, void *user) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(unwrap(op)))
    for (const utils::IteratorType loop : structured.getIteratorTypesArray())
      sink(loop == utils::IteratorType::reduction, user);
}

// The C API stops at 64 bits, and pads a negative number with zeros past them.
MlirAttribute lowerdeckIntegerAttr(MlirType type, uint64_t low, uint64_t high) {
  const Type of = unwrap(type);
  const unsigned width = of.isIndex() ? 64 : of.getIntOrFloatBitWidth();
  return wrap(IntegerAttr::get(of, APInt(128, {low, high}).sextOrTrunc(width)));
}

// The low word and the high one. False unless it is an integer that 128 bits hold.
bool lowerdeckIntegerValue(MlirAttribute attribute, uint64_t *words) {
  auto integer = dyn_cast<IntegerAttr>(unwrap(attribute));
  if (!integer)
    return false;
  const Type of = integer.getType();
  const APInt given = integer.getValue();
  const unsigned width = given.getBitWidth() + 128;
  const bool isUnsigned = of.isUnsignedInteger() || of.isSignlessInteger(1);
  const APInt value = isUnsigned ? given.zext(width) : given.sext(width);
  words[0] = value.extractBitsAsZExtValue(64, 0);
  words[1] = value.extractBitsAsZExtValue(64, 64);
  return value.isSignedIntN(128);
}

// Empty unless the constant is a `dense_resource` that no text has given data.
MlirStringRef lowerdeckMissingResource(MlirAttribute constant) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(unwrap(constant));
  const bool isMissing = resource && !resource.getRawHandle().getBlob();
  return wrap(isMissing ? resource.getRawHandle().getKey() : StringRef(""));
}

// False unless the constant is dense.
bool lowerdeckDenseElements(MlirAttribute constant, Sink<MlirAttribute> sink, void *user) {
  auto dense = dyn_cast<DenseElementsAttr>(unwrap(constant));
  if (dense)
    for (const Attribute element : dense.getValues<Attribute>())
      sink(wrap(element), user);
  return bool(dense);
}
}
