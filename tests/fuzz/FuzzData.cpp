// Sample data: .npy and .npz files, and images.

#include "model/interp/Samples.h"
#include "model/tensor/Npy.h"
#include "tests/fuzz/Harness.h"

#include "mlir/Parser/Parser.h"

namespace irscope::fuzz {
namespace {

constexpr int64_t kMostElements = 1 << 16;
constexpr char kModels[] = R"(
  !q = !quant.uniform<i8:f32, 0.5:3>
  func.func @pictures(%x: tensor<1x2x3x3xf32>) { return }
  func.func @planes(%x: tensor<?x1x4x4x!q>) { return }
  func.func @anything(%x: tensor<*xi32>) { return }
  func.func @words(%x: tensor<?x!tf_type.string>) { return }
  func.func @pair(%a: tensor<2x3xf16> loc("a"), %b: tensor<i1> loc("b")) { return }
)";

/// Whether all of them are small.
bool readArraysOf(const std::string &path) try {
  for (const StoredArray &array : openArrays(path)) {
    if (elementCount(array.shape) > kMostElements)
      return false;
    Tensor whole = array.read(0, array.shape);
    if (whole.shape() != array.shape)
      fault("an array has another shape than its header");
    // ASan sees whether a string's bytes are still there.
    if (array.dtype == DType::String)
      for (std::string_view text : whole.values<std::string_view>())
        std::ignore = llvm::hash_value(llvm::StringRef(text));
  }
  return true;
} catch (const Error &) {
  return true;
}

void readSamples(const std::string &path, mlir::func::FuncOp function,
                 const ImageOptions &options) try {
  if (auto samples =
          llvm::expectedToOptional(Samples::load(path, function, options))) {
    (*samples)[samples->size() - 1];
    samples->labels();
  }
} catch (const Error &) { // NOLINT(bugprone-empty-catch): a refusal is fine.
}

} // namespace

void testOne(std::string_view bytes) {
  static mlir::ModuleOp models =
      mlir::parseSourceString<mlir::ModuleOp>(kModels, &context()).release();
  bool isImage = bytes.starts_with('\x89') || bytes.starts_with('\xff');
  std::string path = scratchFile(isImage ? "data.png" : "data.npz", bytes);
  if (!isImage && !readArraysOf(path))
    return;
  for (auto function : models.getOps<mlir::func::FuncOp>())
    readSamples(path, function,
                {.resize = isImage && bytes.size() % 2 ? "crop" : ""});
}

} // namespace irscope::fuzz
