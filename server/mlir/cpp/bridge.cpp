// What the C APIs of MLIR and LLVM cannot reach. src/bridge.rs declares it.

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace {
// Resources of unknown owners in the parsed text, which mlir-opt prints back.
FallbackAsmResourceMap foreignResources;

const PassRegistryEntry *lookup(StringRef name) {
  if (const auto *pipeline = PassPipelineInfo::lookup(name))
    return pipeline;
  return PassInfo::lookup(name);
}

// MLIR keeps these two members for subclasses.
struct OwnedPass : OpPassManager::pass_iterator {
  explicit OwnedPass(OpPassManager::pass_iterator at) : OpPassManager::pass_iterator(at) {}
  std::unique_ptr<Pass> take() { return std::move(*I); }
};
struct Scheduling : Pass {
  static bool allows(const Pass &pass, RegisteredOperationName op) {
    bool (Pass::*test)(RegisteredOperationName) const = &Scheduling::canScheduleOn;
    return (pass.*test)(op);
  }
};

// A pass with its default options; null for a named pipeline.
std::unique_ptr<Pass> instantiate(StringRef name) {
  OpPassManager any;
  const PassInfo *info = PassInfo::lookup(name);
  if (!info || failed(info->addToPipeline(any, "", [](const Twine &) { return failure(); })))
    return nullptr;
  return OwnedPass(any.begin()).take();
}

std::unique_ptr<llvm::MCSubtargetInfo> subtarget(StringRef name, StringRef cpu) {
  std::string error;
  const llvm::Triple triple(name);
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target ? target->createMCSubtargetInfo(triple, cpu, "") : nullptr);
}
} // namespace

extern "C" {

// Parses as mlir-opt does, but does not verify. Given `origin`, reports where each op stands in the
// text, which its location does not say if the text has a `loc(...)` for it.
MlirModule lowerdeckParse(MlirContext context, MlirStringRef text, MlirStringRef name,
                          void (*origin)(MlirOperation, size_t, void *), void *user) {
  llvm::SourceMgr source;
  auto buffer = llvm::MemoryBuffer::getMemBufferCopy(unwrap(text), unwrap(name));
  const char *start = buffer->getBufferStart();
  source.AddNewSourceBuffer(std::move(buffer), SMLoc());

  Block block;
  AsmParserState state;
  const ParserConfig config(unwrap(context), /*verifyAfterParse=*/false, &foreignResources);
  if (failed(parseAsmSourceFile(source, &block, config, origin ? &state : nullptr)))
    return {nullptr};
  if (origin)
    block.walk([&](Operation *op) {
      if (const auto *definition = state.getOpDef(op))
        origin(wrap(op), definition->loc.Start.getPointer() - start, user);
    });
  const Location file = FileLineColLoc::get(unwrap(context), unwrap(name), 0, 0);
  return wrap(
      detail::constructContainerOpForParserIfNecessary<ModuleOp>(&block, unwrap(context), file)
          .release());
}

// Makes each resource whose name is `prefix` and a number the constant that those digits spell.
bool lowerdeckReplaceResources(MlirModule module, MlirStringRef prefix, const MlirStringRef *digits,
                               size_t count) {
  bool fits = true;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](DenseResourceElementsAttr resource) -> std::optional<Attribute> {
    StringRef name = resource.getRawHandle().getKey();
    // A context adds a suffix to a name that it has met before.
    size_t at;
    if (!name.consume_front(unwrap(prefix)) || name.consumeInteger(10, at) || at >= count)
      return std::nullopt;
    const ShapedType type = resource.getType();
    const Type element = type.getElementType();
    std::string bytes;
    bool isSplat;
    fits = fits && type.hasStaticShape() &&
           (element.isIntOrIndexOrFloat() || isa<ComplexType>(element)) &&
           digits[at].length % 2 == 0 && llvm::tryGetFromHex(unwrap(digits[at]), bytes);
    const ArrayRef<char> raw(bytes.data(), bytes.size());
    fits = fits && DenseElementsAttr::isValidRawBuffer(type, raw, isSplat);
    return fits ? Attribute(DenseElementsAttr::getFromRawBuffer(type, raw)) : Attribute(resource);
  });
  unwrap(module)->walk([&](Operation *op) {
    replacer.replaceElementsIn(op);
    // An op of no known dialect has its properties as one attribute.
    if (!op->isRegistered())
      if (Attribute &properties = *op->getPropertiesStorage().as<Attribute *>())
        properties = replacer.replace(properties);
  });
  return fits;
}

void lowerdeckPrint(MlirModule module, MlirOpPrintingFlags flags, MlirStringCallback text,
                    void *user) {
  std::string buffer;
  llvm::raw_string_ostream stream(buffer);
  stream.SetBufferSize(1 << 16);
  AsmState state(unwrap(module), unwrap(flags)->assumeVerified(), nullptr, &foreignResources);
  unwrap(module)->print(stream, state);
  stream.flush();
  text(wrap(StringRef(buffer)), user);
}

// Differs once anything in the module has. It reads what mlir::OperationFingerPrint does, which
// takes about as long as printing because it uses SHA-1.
size_t lowerdeckFingerprint(MlirModule module) {
  llvm::hash_code hash = 0;
  const auto add = [&](const auto &...parts) { hash = llvm::hash_combine(hash, parts...); };
  unwrap(module)->walk([&](Operation *op) {
    add(op, op->getBlock(), op->getName(), op->getRawDictionaryAttrs(), op->hashProperties(),
        op->getLoc(), llvm::hash_combine_range(op->getOperands()),
        llvm::hash_combine_range(op->getResultTypes()),
        llvm::hash_combine_range(op->getSuccessors()));
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        add(&region, &block);
        for (BlockArgument argument : block.getArguments())
          add(argument, argument.getType(), argument.getLoc());
      }
  });
  return hash;
}

// Gives each registered name, then its description.
void lowerdeckListPasses(MlirStringCallback text, void *user) {
  // The registry cannot be iterated, but this parser makes an option of each entry.
  static const PassPipelineCLParser options("", "");
  for (const auto &option : llvm::cl::getRegisteredOptions())
    if (const PassRegistryEntry *entry = lookup(option.first)) {
      text(wrap(entry->getPassArgument()), user);
      text(wrap(entry->getPassDescription()), user);
    }
}

// Writes a pass's options to standard output, which is the only way that MLIR tells them.
void lowerdeckPrintPassHelp(MlirStringRef name) {
  if (const PassRegistryEntry *entry = lookup(unwrap(name)))
    entry->printHelpStr(/*indent=*/2, /*descIndent=*/entry->getOptionWidth() + 80);
  llvm::outs().flush();
}

// False if `work` crashed. What it had allocated is then leaked.
bool lowerdeckSurvive(void (*work)(void *), void *user) {
  llvm::CrashRecoveryContext::Enable();
  const bool survived = llvm::CrashRecoveryContext().RunSafely([&] { work(user); });
  llvm::CrashRecoveryContext::Disable();
  llvm::outs().flush();
  return survived;
}

// Gives the one op that a pass is written for, if there is one.
void lowerdeckPassAnchor(MlirStringRef name, MlirStringCallback text, void *user) {
  if (auto pass = instantiate(unwrap(name)); pass && pass->getOpName())
    text(wrap(*pass->getOpName()), user);
}

bool lowerdeckPassRunsOn(MlirContext context, MlirStringRef name, MlirStringRef op) {
  auto pass = instantiate(unwrap(name));
  auto registered = RegisteredOperationName::lookup(unwrap(op), unwrap(context));
  return !pass || !registered || Scheduling::allows(*pass, *registered);
}

// `interface` is the name of a C++ class, from which MLIR makes the id of an interface.
void lowerdeckOpsWith(MlirContext context, MlirStringRef interface, MlirStringCallback text,
                      void *user) {
  struct Ids : detail::FallbackTypeIDResolver {
    using FallbackTypeIDResolver::registerImplicitTypeID;
  };
  // MLIR keeps the name of an id that is new to it.
  static llvm::StringSet<> names;
  TypeID id = Ids::registerImplicitTypeID(names.insert(unwrap(interface)).first->getKey());
  for (RegisteredOperationName op : unwrap(context)->getRegisteredOperations())
    if (op.hasInterface(id))
      text(wrap(op.getStringRef()), user);
}

// Builds a pass, or each pass of a named pipeline, in a manager of its own, nested under `path`.
// Moving the pass objects keeps the options that their printed form would lose.
bool lowerdeckBuildStages(MlirContext context, const MlirStringRef *path, size_t depth,
                          MlirStringRef name, MlirStringRef options,
                          void (*stage)(MlirPassManager, void *), void *user) {
  const auto implicit = OpPassManager::Nesting::Implicit;
  const auto report = [&](const Twine &message) {
    return LogicalResult(emitError(UnknownLoc::get(unwrap(context)), message));
  };
  OpPassManager built(depth ? unwrap(path[depth - 1]) : "builtin.module", implicit);
  const PassRegistryEntry *entry = lookup(unwrap(name));
  if (!entry || failed(entry->addToPipeline(built, unwrap(options), report)))
    return false;
  for (auto pass = built.begin(); pass != built.end(); ++pass) {
    auto manager = std::make_unique<PassManager>(unwrap(context), "builtin.module", implicit);
    OpPassManager *level = manager.get();
    for (const MlirStringRef anchor : ArrayRef(path, depth))
      level = &level->nest(unwrap(anchor));
    level->addPass(OwnedPass(pass).take());
    stage(wrap(manager.release()), user);
  }
  return true;
}

void lowerdeckListCpus(MlirStringRef triple, MlirStringCallback text, void *user) {
  if (auto info = subtarget(unwrap(triple), ""))
    for (const auto &cpu : info->getAllProcessorDescriptions())
      text(wrap(StringRef(cpu.Key)), user);
}

void lowerdeckCpuFeatures(MlirStringRef triple, MlirStringRef cpu, MlirStringCallback text,
                          void *user) {
  if (auto info = subtarget(unwrap(triple), unwrap(cpu)))
    for (const auto &feature : info->getEnabledProcessorFeatures())
      text(wrap(StringRef(feature.Key)), user);
}
}
