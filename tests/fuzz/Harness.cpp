#include "tests/fuzz/Harness.h"

#include "model/capture/Descriptions.h"
#include "model/capture/Listing.h"
#include "model/cost/Cost.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Foreign.h"
#include "model/formats/Read.h"
#include "model/formats/tflite/Tflite.h"
#include "model/interp/Interpreter.h"
#include "model/interp/Samples.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Dialects.h"
#include "passes/timeline/Identify.h"
#include "passes/timeline/Timeline.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace irscope::fuzz {
namespace {

constexpr unsigned kInputsPerContext = 500;
/// Of one tensor, and of all that a run computes.
constexpr double kMostValues = 1 << 16, kMostWork = 1 << 19;
constexpr double kWorkPerTensor = 500;
constexpr const char *kQuantizingPresets[] = {"int8", "dynamic", "int16x8",
                                              "int8", "fp16",    "uint8"};

/// An axis of no elements does not make a loop over the others short.
double extentOf(ArrayRef<int64_t> shape) {
  double values = 1;
  for (int64_t size : shape)
    values *= double(std::max<int64_t>(size, 1));
  return values;
}

bool isSmall(const Capture &capture) {
  return llvm::none_of(capture.values, [](Value value) {
    auto type = value ? dyn_cast<ShapedType>(value.getType()) : nullptr;
    return type && type.hasRank() && extentOf(type.getShape()) > kMostValues;
  });
}

/// Whether it came to an end, good or bad, without too much work.
bool runsBriefly(func::FuncOp function) {
  std::optional<Samples> samples =
      llvm::expectedToOptional(Samples::load("random", function));
  if (!samples)
    return true;
  double work = 0;
  auto count = [&](Value, const Tensor &tensor) {
    work += kWorkPerTensor + extentOf(tensor.shape());
    if (work > kMostWork)
      throw Error("too long to fuzz");
  };
  llvm::consumeError(
      Interpreter(function).run((*samples)[0], count).takeError());
  return work <= kMostWork;
}

void writeAndReadBack(ModuleOp module) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  if (failed(writeTflite(module, out)))
    return;
  std::string cause;
  ScopedDiagnosticHandler note(module.getContext(), [&](Diagnostic &said) {
    cause += said.str() + "\n";
  });
  if (!readModel(llvm::MemoryBuffer::getMemBufferCopy(bytes),
                 *module.getContext(), {})
           .module)
    fault("a .tflite that was written cannot be read: " + cause);
}

bool useState(const State &state) {
  ModuleOp module = state.module();
  ScopedDiagnosticHandler quiet(module.getContext(), [](Diagnostic &) {});
  const Capture &capture = state.capture();
  costsOf(capture.snapshot);
  for (const auto &graph :
       llvm::ArrayRef(capture.snapshot.graphs).take_front(2))
    listGraph(capture, graph->id);
  if (isViewOnly(module) || failed(verify(module)) || !isSmall(capture))
    return false;
  writeAndReadBack(module);
  func::FuncOp entry = entryFunction(module);
  return !entry || runsBriefly(entry);
}

/// Null when the source cannot be read.
StatePtr lastStateOf(Timeline &timeline, const wire::SourceT &source) {
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(source);
  if (!llvm::expectedToOptional(timeline.load(request, [](const auto &) {})))
    return nullptr;
  return llvm::expectedToOptional(timeline.outline({timeline.lastPass(), 0}))
      .value_or(nullptr);
}

void convert(Timeline &timeline, wire::SourceT source, size_t choice) {
  source.data = "random";
  for (const char *preset :
       {"float", kQuantizingPresets[choice % std::size(kQuantizingPresets)]}) {
    source.pipeline = preset;
    if (StatePtr state = lastStateOf(timeline, source);
        !state || !useState(*state))
      return;
  }
}

} // namespace

void registerPassesOnce() {
  static const CatalogPass::Flags flags;
  static std::once_flag once;
  std::call_once(once, [] { registerPasses(flags); });
}

MLIRContext &context() {
  static std::optional<MLIRContext> current;
  static unsigned uses = 0;
  if (uses++ % kInputsPerContext == 0) {
    DialectRegistry all, ours;
    addAllDialects(all);
    addOurDialects(ours);
    current.emplace(all, MLIRContext::Threading::DISABLED);
    current->allowUnregisteredDialects();
    current->printOpOnDiagnostic(false);
    current->getDiagEngine().registerHandler([](Diagnostic &) {});
    for (StringRef name : ours.getDialectNames())
      current->getOrLoadDialect(name);
  }
  return *current;
}

bool useModule(ModuleOp module) {
  Descriptions descriptions(/*readWeights=*/true);
  Viewpoint viewpoint{descriptions};
  Draft draft{module.clone()};
  identifyAfresh(draft, 0);
  return useState(State(std::move(draft), viewpoint));
}

void useSource(const wire::SourceT &source, size_t choice) {
  registerPassesOnce();
  Timeline timeline;
  if (StatePtr state = lastStateOf(timeline, source);
      !state || !useState(*state))
    return;
  convert(timeline, source, choice);
}

void useBytes(std::string_view bytes, unsigned convertsOneIn) {
  ReadResult read =
      readModel(llvm::MemoryBuffer::getMemBufferCopy(bytes), context(), {});
  uint64_t hash = llvm::xxh3_64bits(bytes);
  if (!read.module || !useModule(*read.module) || hash % convertsOneIn != 0)
    return;
  registerPassesOnce();
  Timeline timeline;
  wire::SourceT source;
  source.files = {scratchFile("model", bytes)};
  convert(timeline, source, hash / convertsOneIn);
}

} // namespace irscope::fuzz
