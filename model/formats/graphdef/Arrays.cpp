#include "model/dialect/tf/TfTypes.h"
#include "model/formats/graphdef/Attributes.h"
#include "model/tensor/Tensor.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/FormatVariadic.h"

#include <google/protobuf/io/coded_stream.h>

namespace irscope::graphdef {
namespace {

/// A dense attribute would copy and hash the data once more.
constexpr size_t kResourceBytes = 256 << 10;

template <class Stored, class Numbers> std::string packed(const Numbers &list) {
  std::vector<Stored> stored(list.begin(), list.end());
  return {reinterpret_cast<const char *>(stored.data()),
          stored.size() * sizeof(Stored)};
}

/// The values in the list for this type, laid out as tensor_content would be.
std::string listedBytes(const Array &array, mlir::Type element, size_t width) {
  if (llvm::isa<mlir::ComplexType>(element))
    return width == 8 ? packed<float>(array.scomplex_val())
                      : packed<double>(array.dcomplex_val());
  if (element.isInteger(1))
    return packed<uint8_t>(array.bool_val());
  bool real = element.isFloat(), isUnsigned = element.isUnsignedInteger();
  switch (width) {
  case 1:
    return real ? array.float8_val() : packed<uint8_t>(array.int_val());
  case 2:
    return packed<uint16_t>(real ? array.half_val() : array.int_val());
  case 4:
    return real         ? packed<float>(array.float_val())
           : isUnsigned ? packed<uint32_t>(array.uint32_val())
                        : packed<int32_t>(array.int_val());
  default:
    return real         ? packed<double>(array.double_val())
           : isUnsigned ? packed<uint64_t>(array.uint64_val())
                        : packed<int64_t>(array.int64_val());
  }
}

Error wrongCount(size_t held, mlir::ShapedType type) {
  return Error(llvm::formatv("holds {0} values for a tensor of {1}", held,
                             type.getNumElements()));
}

/// Room to spell out a short list. Throws when the machine could not hold it.
Tensor roomFor(mlir::ShapedType type, size_t width) {
  return Tensor::allocate(DType::U8, {type.getNumElements(), int64_t(width)});
}

/// `bytes` holds every element, or one that stands for all.
mlir::ElementsAttr denseAttr(mlir::ShapedType type,
                             llvm::ArrayRef<char> bytes) {
  if (type.getElementType().isInteger(1))
    return mlir::DenseElementsAttr::get(
        type,
        llvm::ArrayRef(llvm::SmallVector<bool>(bytes.begin(), bytes.end())));
  return mlir::DenseElementsAttr::getFromRawBuffer(type, bytes);
}

mlir::ElementsAttr listedNumbers(const Array &array, mlir::ShapedType type,
                                 size_t width) {
  std::string bytes = listedBytes(array, type.getElementType(), width);
  size_t held = bytes.size() / width, count = type.getNumElements();
  // One value fills a tensor of any size, even an empty one.
  if (held > std::max<size_t>(count, 1) || bytes.size() % width)
    throw wrongCount(held, type);
  if (held <= 1)
    bytes.resize(count ? width : 0);
  if (held <= 1 || held == count)
    return denseAttr(type, {bytes.data(), bytes.size()});
  auto room = std::make_shared<Tensor>(roomFor(type, width));
  std::span<char> all = room->mutableValues<char>();
  for (char *next = llvm::copy(bytes, all.data());
       next != all.data() + all.size(); next += width)
    std::memcpy(next, next - width, width);
  return numbersAttr(type, {all.data(), all.size()}, room);
}

/// Every string's length as a varint, then their bytes.
std::vector<llvm::StringRef> splitStrings(llvm::StringRef content,
                                          mlir::ShapedType type) {
  google::protobuf::io::CodedInputStream input(content.bytes_begin(),
                                               content.size());
  std::vector<uint32_t> lengths;
  for (uint32_t length; lengths.size() < type.getNumElements();)
    lengths.push_back(input.ReadVarint32(&length)
                          ? length
                          : throw wrongCount(lengths.size(), type));
  content = content.substr(input.CurrentPosition());
  std::vector<llvm::StringRef> strings;
  for (uint32_t length : lengths) {
    if (length > content.size())
      throw wrongCount(strings.size(), type);
    strings.push_back(content.take_front(length));
    content = content.drop_front(length);
  }
  return strings;
}

mlir::ElementsAttr stringsAttr(const Array &array, mlir::ShapedType type) {
  std::vector<llvm::StringRef> strings(array.string_val().begin(),
                                       array.string_val().end());
  if (!array.tensor_content().empty())
    strings = splitStrings(array.tensor_content(), type);
  size_t count = type.getNumElements();
  if (strings.size() > std::max<size_t>(count, 1))
    throw wrongCount(strings.size(), type);
  if (strings.size() <= 1) {
    strings.resize(std::min<size_t>(count, 1));
    return mlir::DenseStringElementsAttr::get(type, strings);
  }
  Tensor room = roomFor(type, sizeof(llvm::StringRef));
  auto all = room.mutableValues<llvm::StringRef>();
  std::fill(llvm::copy(strings, all.begin()), all.end(), strings.back());
  return mlir::DenseStringElementsAttr::get(type, {all.data(), all.size()});
}

} // namespace

size_t widthOf(mlir::Type element) {
  if (auto complex = llvm::dyn_cast<mlir::ComplexType>(element))
    return 2 * widthOf(complex.getElementType());
  return element.isIntOrFloat()
             ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
             : 0;
}

mlir::ElementsAttr numbersAttr(mlir::ShapedType type, llvm::StringRef bytes,
                               std::shared_ptr<const void> owner) {
  mlir::Type element = type.getElementType();
  size_t width = widthOf(element);
  if (!width)
    return {};
  if (bytes.size() % width || bytes.size() / width != type.getNumElements())
    throw wrongCount(bytes.size() / width, type);
  llvm::ArrayRef<char> data(bytes.data(), bytes.size());
  // A resource would have to pack integers that are narrower than a byte.
  if (data.size() < kResourceBytes || element.isInteger(1) ||
      element.isInteger(4))
    return denseAttr(type, data);
  return mlir::DenseResourceElementsAttr::get(
      type, "weights",
      mlir::AsmResourceBlob(
          data, alignof(std::max_align_t),
          [owner = std::move(owner)](void *, size_t, size_t) {},
          /*dataIsMutable=*/false));
}

mlir::ElementsAttr takeArray(mlir::Builder builder, Array &array) {
  mlir::Type element = elementType(builder, array.dtype());
  mlir::ShapedType type = tensorType(array.tensor_shape(), element);
  if (!type.hasStaticShape())
    throw Error("holds a tensor of unknown size");
  if (llvm::isa<tf::StringType>(element))
    return stringsAttr(array, type);

  size_t width = widthOf(element);
  if (!width)
    return tf::TensorProtoAttr::get(builder.getContext(), type,
                                    array.SerializeAsString());
  if (array.tensor_content().empty())
    return listedNumbers(array, type, width);
  auto content =
      std::make_shared<std::string>(std::move(*array.mutable_tensor_content()));
  return numbersAttr(type, *content, content);
}

} // namespace irscope::graphdef
