#include "model/formats/Read.h"

#include "model/dialect/common/Foreign.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/formats/Companions.h"
#include "model/formats/Limits.h"
#include "model/formats/MlirText.h"
#include "model/formats/graphdef/GraphDef.h"
#include "model/formats/savedmodel/SavedModel.h"
#include "model/formats/tflite/Json.h"
#include "model/formats/tflite/Tflite.h"
#include "model/formats/tflite/Tolerate.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>
#include <ctime>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kKnownKinds =
    "irscope opens .tflite files and their "
    "JSON form, SavedModels, GraphDefs and MLIR, and dumps of passes";

/// Files that people mistake for a model, by their first bytes.
constexpr std::pair<std::string_view, StringLiteral> kForeignKinds[] = {
    {"PK\x03\x04", "a zip archive, such as an .npz"},
    {"\x93NUMPY", "a NumPy array"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"\x1f\x8b", "compressed with gzip, and no dump of passes"},
    {"\xfd\x37zXZ", "compressed with xz, and no dump of passes"},
    {"\xff\xfe", "UTF-16 text, which must be saved as UTF-8"},
    {"\xfe\xff", "UTF-16 text, which must be saved as UTF-8"},
    {"version https://git-lfs", "a Git LFS pointer to a model"}};

/// A .keras file is a zip archive that begins with its metadata or its config.
bool isKerasFile(StringRef bytes) {
  return bytes.starts_with("\x89HDF") ||
         (bytes.starts_with("PK\x03\x04") &&
          (bytes.substr(30).starts_with("metadata.json") ||
           bytes.substr(30).starts_with("config.json")));
}

std::string kerasAdvice(StringRef path) {
  return llvm::formatv(
      "this looks like a Keras model, which only Keras can turn "
      "into a graph. Export a SavedModel in Python, and open that folder:\n"
      "  import keras; keras.models.load_model({0}).export(\"saved_model\")",
      llvm::json::Value(llvm::json::fixUTF8(path)));
}

bool isText(StringRef bytes) {
  return llvm::none_of(bytes.take_front(4096), [](unsigned char byte) {
    return byte < ' ' && !llvm::isSpace(byte) && byte != '\x1b';
  });
}

/// Ends the process if this thread computes for too long while it lives.
class CpuLimit {
public:
  explicit CpuLimit(time_t seconds) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGXCPU;
    itimerspec once{.it_value = {.tv_sec = seconds}};
    m_isSet = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &m_timer) == 0;
    if (m_isSet)
      timer_settime(m_timer, 0, &once, nullptr);
  }
  CpuLimit(const CpuLimit &) = delete;
  ~CpuLimit() {
    if (m_isSet)
      timer_delete(m_timer);
  }

private:
  timer_t m_timer{};
  bool m_isSet;
};

OwningOpRef<ModuleOp> readBytecode(const llvm::MemoryBuffer &file,
                                   MLIRContext &context) {
  // One wrong byte can send MLIR's reader round in circles. Sound bytecode
  // takes a small part of this second for each 256 KiB.
  CpuLimit limit(3 + (file.getBufferSize() >> 18));
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(file.getMemBufferRef(), false), {});
  std::string cause;
  {
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
        return failure();
      if (cause.empty())
        cause = diagnostic.str();
      return success();
    });
    if (auto module = parseSourceFile<ModuleOp>(sources, &context))
      return module;
  }
  emitError(UnknownLoc::get(&context))
      << "this MLIR bytecode is cut short, damaged or not valid here: "
      << cause;
  return {};
}

ReadResult readContent(const std::shared_ptr<llvm::MemoryBuffer> &file,
                       MLIRContext &context, const ReadOptions &options) {
  auto refuse = [&](const Twine &cause) {
    emitError(UnknownLoc::get(&context), cause);
    return ReadResult();
  };
  StringRef bytes = file->getBuffer();
  if (bytes.empty())
    return refuse("the file is empty");
  if (isKerasFile(bytes))
    return refuse(kerasAdvice(file->getBufferIdentifier()));
  for (auto [start, kind] : kForeignKinds)
    if (bytes.starts_with(start))
      return refuse("this is " + kind + "; " + kKnownKinds);

  bool isTflite = bytes.substr(4).starts_with("TFL3");
  if (!isTflite && looksLikeSavedModel(bytes))
    return {readSavedModel(*file, context, options), "SavedModel"};
  if (!isTflite && looksLikeGraphDef(bytes))
    return {readGraphDef(*file, context, options), "GraphDef"};
  if (!isTflite && !isBytecode(*file) && !isText(bytes))
    return refuse("this is not a model, or its start is damaged; " +
                  kKnownKinds);
  if (!options.inputShapes.empty() || !options.inputNodes.empty() ||
      !options.outputNodes.empty())
    return refuse("--input-shape, --inputs and --outputs apply only to "
                  "a GraphDef or a SavedModel");
  if (isTflite)
    return {readTflite(file, context), "TFLite model"};
  if (isBytecode(*file))
    return {readBytecode(*file, context), "MLIR bytecode"};
  if (looksLikeJson(bytes))
    return {readTfliteJson(*file, context), "TFLite model as JSON"};
  return readMlirText(*file, context, options.chunk);
}

} // namespace

ReadResult readModel(StringRef path, MLIRContext &context,
                     const ReadOptions &options) {
  Location nowhere = UnknownLoc::get(&context);
  std::string graph = savedModelIn(path.str());
  if (!graph.empty())
    path = graph;
  if (llvm::sys::fs::is_directory(path)) {
    emitError(nowhere) << "this is a folder without a saved_model.pb; "
                       << kKnownKinds;
    return {};
  }
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file) {
    emitError(nowhere) << "cannot read it: " << file.getError().message();
    return {};
  }
  return readModel(std::move(*file), context, options);
}

ReadResult readModel(const std::shared_ptr<llvm::MemoryBuffer> &file,
                     MLIRContext &context, const ReadOptions &options) {
  ReadResult result = readContent(file, context, options);
  if (result.module && options.chunk >= result.chunks) {
    emitError(UnknownLoc::get(&context))
        << "there is no chunk " << options.chunk << ": the last is "
        << result.chunks - 1;
    return {};
  }
  if (result.module && failed(checkLimits(*result.module)))
    return {};
  if (result.module && StringRef(result.format).starts_with("MLIR") &&
      failed(checkTypeNesting(*result.module)))
    return {};
  if (result.module)
    adoptModule(*result.module);
  return result;
}

void adoptModule(ModuleOp module) {
  if (isViewOnly(module))
    return;
  tf::exposeProperties(module);
  tolerateRuntimeFaults(module);
}

} // namespace irscope
