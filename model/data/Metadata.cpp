#include "model/data/Metadata.h"

#include "model/data/Metadata_generated.h"
#include "model/kernels/Checks.h"

#include <charconv>

namespace irscope {
namespace {

constexpr char kDamaged[] = "the model's TFLITE_METADATA is damaged, so give "
                            "the images' --mean and --scale";

template <class Table>
const Table *
firstOf(const flatbuffers::Vector<flatbuffers::Offset<Table>> *tables) {
  return tables && tables->size() ? tables->Get(0) : nullptr;
}

/// As the user would type them, each after `prefix`.
std::string listOf(const flatbuffers::Vector<float> *numbers,
                   const std::string &prefix) {
  kernels::require(numbers && numbers->size(), kDamaged);
  std::string list;
  for (float number : *numbers) {
    char digits[32];
    char *end = std::to_chars(digits, std::end(digits), number).ptr;
    list += (list.empty() ? "" : ",") + prefix + std::string(digits, end);
  }
  return list;
}

} // namespace

ImageOptions withNormalizationOf(std::string_view buffer,
                                 ImageOptions options) {
  // A flatbuffer must be aligned, and an attribute's bytes need not be.
  std::vector<uint8_t> bytes(buffer.begin(), buffer.end());
  kernels::require(bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE, kDamaged);
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  kernels::require(metadata::VerifyModelBuffer(verifier), kDamaged);

  const auto *graph = firstOf(metadata::GetModel(bytes.data())->graphs());
  const auto *input = graph ? firstOf(graph->inputs()) : nullptr;
  if (input && input->stages())
    for (const metadata::Stage *stage : *input->stages())
      if (const auto *found = stage->processing_as_Normalization()) {
        options.mean = listOf(found->mean(), "");
        options.scale = listOf(found->deviation(), "1/");
      }
  return options;
}

} // namespace irscope
