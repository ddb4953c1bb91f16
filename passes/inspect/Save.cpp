#include "passes/inspect/Save.h"

#include "model/formats/OutputFile.h"
#include "model/tensor/NpyFormat.h"
#include "passes/inspect/Elements.h"
#include "passes/inspect/Sweep.h"

namespace irscope::inspection {
namespace {

void writeBytes(llvm::raw_ostream &out, std::span<const std::byte> bytes) {
  out.write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
}

void writeAsFloats(llvm::raw_ostream &out, const Elements &elements) {
  for (int64_t first = 0; first < elements.size(); first += Elements::kPiece) {
    std::vector<double> wide = elements.piece(first);
    std::vector<float> floats(wide.begin(), wide.end());
    writeBytes(out, std::as_bytes(std::span(floats)));
  }
}

void writeArray(llvm::raw_ostream &out, const ValuesPtr &values,
                const wire::SaveTensorT &request) {
  bool isStacked = request.sample < 0 && !values->isWeight();
  std::optional<Shape> shape;
  size_t alike = 0;
  Sweep(values, nullptr, request.sample)
      .advance(0, [&](const Tensor &tensor, const Tensor &) {
        Elements elements(tensor, request.stored);
        // NumPy has no bfloat16.
        bool asFloats = elements.dequantizes() || tensor.dtype() == DType::BF16;
        if (!shape) {
          Shape whole = shape.emplace(tensor.shape());
          if (isStacked)
            whole.insert(whole.begin(), values->samples());
          out << npy::headerBytes(asFloats ? DType::F32 : tensor.dtype(),
                                  whole);
        }
        alike += tensor.shape() == *shape;
        if (asFloats)
          writeAsFloats(out, elements);
        else
          writeBytes(out, tensor.bytes());
      });
  if (isStacked && alike < values->samples())
    throw Error("Not every sample gives it, in one shape. Save one sample.");
}

} // namespace

void saveValues(const ValuesPtr &values, const wire::SaveTensorT &request) {
  std::string refusal;
  std::string cause = replaceFile(request.path, [&](llvm::raw_ostream &out) {
    try {
      writeArray(out, values, request);
    } catch (const Error &thrown) {
      refusal = thrown.what();
    }
    return llvm::success(refusal.empty());
  });
  if (!refusal.empty())
    throw Error(refusal);
  if (!cause.empty())
    throw Error("Cannot write '" + request.path + "': " + cause);
}

} // namespace irscope::inspection
