#include "model/formats/Read.h"

#include "model/dialect/common/Foreign.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/formats/Bytecode.h"
#include "model/formats/Limits.h"
#include "model/formats/MapFile.h"
#include "model/formats/MlirText.h"
#include "model/formats/PlainText.h"
#include "model/formats/Soundness.h"
#include "model/formats/graphdef/GraphDef.h"
#include "model/formats/savedmodel/SavedModel.h"
#include "model/formats/tflite/Json.h"
#include "model/formats/tflite/Tflite.h"
#include "model/formats/tflite/Tolerate.h"
#include "model/source/Companions.h"
#include "model/system/Mapped.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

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
    {"\xff\xfe", "damaged UTF-16 text"},
    {"\xfe\xff", "damaged UTF-16 text"},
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

/// Any other file stays as it is.
std::shared_ptr<llvm::MemoryBuffer>
asPlainText(const std::shared_ptr<llvm::MemoryBuffer> &file) {
  StringRef bytes = file->getBuffer();
  if (isText(bytes) || isUtf16(bytes))
    if (std::optional<std::string> plain = plainText(bytes))
      return llvm::MemoryBuffer::getMemBufferCopy(*plain,
                                                  file->getBufferIdentifier());
  return file;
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
  auto file = mapInput(path);
  if (!file) {
    emitError(nowhere) << "cannot read it: " << toString(file.takeError());
    return {};
  }
  ReadResult read = readModel(*file, context, options);
  // Reading has touched most of a large graph's pages. Weights come back from
  // the page cache when they are wanted.
  (*file)->dontNeedIfMmap();
  if ((*file)->getBufferKind() != llvm::MemoryBuffer::MemoryBuffer_MMap)
    return read;
  if (std::string complaint = complaintOfOverwrite(path); !complaint.empty()) {
    emitError(nowhere, complaint);
    return {};
  }
  return read;
}

ReadResult readModel(const std::shared_ptr<llvm::MemoryBuffer> &file,
                     MLIRContext &context, const ReadOptions &options) {
  ReadResult result = readContent(asPlainText(file), context, options);
  if (result.module && options.chunk >= result.chunks) {
    emitError(UnknownLoc::get(&context))
        << "there is no chunk " << options.chunk << ": the last is "
        << result.chunks - 1;
    return {};
  }
  if (result.module && failed(checkLimits(*result.module)))
    return {};
  if (result.module && StringRef(result.format).starts_with("MLIR") &&
      (failed(checkTypeNesting(*result.module)) ||
       failed(checkSoundness(*result.module))))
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
