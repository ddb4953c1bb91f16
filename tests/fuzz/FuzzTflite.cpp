// .tflite files. Besides single fields, it changes what must change together
// for a model to stay one that the kernels take.

#include "model/formats/tflite/Schema_generated.h"
#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Tree.h"

namespace irscope::fuzz {
namespace {

using tflite::schema::TensorType;

constexpr unsigned kConvertsOneIn = 16;
constexpr double kLargestBuffer = 4096;
constexpr int32_t kSizes[] = {0, 0, 1, 1, 2, 3, 4, 5, 8, 17};

flatbuffers::BaseType numberTypeOf(Node &tensor) {
  switch (tensor["type"].number<TensorType>()) {
  case TensorType::FLOAT32:
    return flatbuffers::BASE_TYPE_FLOAT;
  case TensorType::FLOAT64:
  case TensorType::COMPLEX64:
    return flatbuffers::BASE_TYPE_DOUBLE;
  case TensorType::INT64:
  case TensorType::UINT64:
    return flatbuffers::BASE_TYPE_LONG;
  case TensorType::INT32:
  case TensorType::UINT32:
  case TensorType::STRING:
    return flatbuffers::BASE_TYPE_INT;
  case TensorType::INT16:
  case TensorType::UINT16:
  case TensorType::FLOAT16:
  case TensorType::BFLOAT16:
    return flatbuffers::BASE_TYPE_SHORT;
  default:
    return flatbuffers::BASE_TYPE_CHAR;
  }
}

class ModelMutator {
public:
  ModelMutator(Node &model, Dice &dice) : m_model(model), m_dice(dice) {}

  void changeOne() {
    std::vector<Node *> all = tensors();
    if (all.empty())
      return mutateField(m_model, m_dice);
    Node &tensor = *m_dice.pick(all);
    switch (m_dice.below(12)) {
    case 0:
    case 1:
      return resizeAxes(tensor);
    case 2:
      return retype(tensor);
    case 3:
      return changeRanks();
    case 4:
      return makeInputConstant();
    case 5:
    case 6:
    case 7:
      return changeConstant();
    default:
      return mutateField(m_model, m_dice);
    }
  }

  /// Gives each dense constant as many bytes as its shape needs.
  void fitBuffers() {
    for (Node *tensor : tensors()) {
      std::string *data = dataOf(*tensor);
      double size = flatbuffers::SizeOf(numberTypeOf(*tensor));
      for (int32_t axis : (*tensor)["shape"].numbers<int32_t>())
        size *= std::max(axis, 0);
      if (!data || size > kLargestBuffer || tensor->has("sparsity") ||
          (*tensor)["type"].number<TensorType>() == TensorType::STRING)
        continue;
      while (data->size() < size)
        *data += std::string(*data);
      data->resize(size_t(size));
    }
  }

private:
  std::vector<Node *> tensors() {
    std::vector<Node *> all;
    for (Node &graph : m_model["subgraphs"].items)
      for (Node &tensor : graph["tensors"].items)
        all.push_back(&tensor);
    return all;
  }

  /// Null unless it is a constant.
  std::string *dataOf(Node &tensor) {
    std::vector<Node> &buffers = m_model["buffers"].items;
    auto index = tensor["buffer"].number<uint32_t>();
    return index < buffers.size() && !buffers[index]["data"].bytes.empty()
               ? &buffers[index]["data"].bytes
               : nullptr;
  }

  /// One size becomes another, in every tensor that has it.
  void resizeAxes(Node &example) {
    std::vector<int32_t> sizes = example["shape"].numbers<int32_t>();
    if (sizes.empty())
      return;
    int32_t from = m_dice.pick(sizes), to = m_dice.pick(kSizes);
    bool isDynamic = m_dice.oneIn(4);
    for (Node *tensor : tensors()) {
      std::vector<int32_t> shape = (*tensor)["shape"].numbers<int32_t>();
      std::ranges::replace(shape, from, isDynamic ? -1 : to);
      (*tensor)["shape_signature"].set(shape);
      if (!isDynamic)
        (*tensor)["shape"].set(shape);
    }
  }

  /// One type becomes another, in every tensor that has it.
  void retype(Node &example) {
    auto from = example["type"].number<TensorType>();
    TensorType to = m_dice.pick(tflite::schema::EnumValuesTensorType());
    bool isQuantized = m_dice.oneIn(2);
    for (Node *tensor : tensors()) {
      if ((*tensor)["type"].number<TensorType>() != from)
        continue;
      (*tensor)["type"].set<TensorType>({to});
      Node &quantization = (*tensor)["quantization"];
      quantization["scale"].set(std::vector<float>(isQuantized, 1.0f / 128));
      quantization["zero_point"].set(std::vector<int64_t>(isQuantized));
    }
  }

  /// Every activation gains or loses its first axis.
  void changeRanks() {
    bool gains = m_dice.oneIn(2);
    for (Node *tensor : tensors()) {
      std::vector<int32_t> shape = (*tensor)["shape"].numbers<int32_t>();
      if (dataOf(*tensor) || (!gains && shape.empty()))
        continue;
      if (gains)
        shape.insert(shape.begin(), 1);
      else
        shape.erase(shape.begin());
      (*tensor)["shape"].set(shape);
      (*tensor)["shape_signature"] = {};
    }
  }

  /// So that it can hold values which random inputs never do.
  void makeInputConstant() {
    Node &graph = m_model["subgraphs"].items.front();
    std::vector<uint32_t> inputs = graph["inputs"].numbers<uint32_t>();
    if (inputs.empty())
      return;
    uint32_t index = m_dice.pick(inputs);
    std::vector<Node> &buffers = m_model["buffers"].items;
    if (index >= graph["tensors"].items.size() || buffers.empty())
      return;
    std::erase(inputs, index);
    graph["inputs"].set(inputs);
    graph["tensors"].items[index]["buffer"].set<uint32_t>(
        {uint32_t(buffers.size())});
    buffers.push_back(Node::tableOf(*buffers.front().kind));
    buffers.back()["data"].set<int64_t>({1});
  }

  void changeConstant() {
    std::vector<Node *> constants = tensors();
    std::erase_if(constants, [&](Node *tensor) { return !dataOf(*tensor); });
    if (constants.empty())
      return makeInputConstant();
    Node &tensor = *m_dice.pick(constants);
    std::string &data = *dataOf(tensor);
    flatbuffers::BaseType type = numberTypeOf(tensor);
    if (size_t width = flatbuffers::SizeOf(type); data.size() >= width)
      mutateNumber(data, m_dice.below(data.size() / width) * width, type,
                   m_dice);
  }

  Node &m_model;
  Dice &m_dice;
};

} // namespace

std::optional<std::string> mutate(std::string_view bytes, Dice &dice) {
  static const Schema schema({"model/formats/tflite/Schema.fbs"});
  flatbuffers::Verifier verifier(
      reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
  if (!tflite::schema::VerifyModelBuffer(verifier))
    return std::nullopt;
  Node model = unpack(bytes, schema.table("Model"));
  ModelMutator mutator(model, dice);
  mutator.changeOne();
  if (!dice.oneIn(8))
    mutator.fitBuffers();
  return pack(model, tflite::schema::ModelIdentifier());
}

void testOne(std::string_view bytes) {
  // Anything else would go to another reader.
  if (bytes.size() >= 8 &&
      tflite::schema::ModelBufferHasIdentifier(bytes.data()))
    useBytes(bytes, kConvertsOneIn);
}

} // namespace irscope::fuzz
