#include "model/capture/Descriptions.h"

#include "model/Hash.h"
#include "model/capture/Families.h"
#include "model/dialect/common/Interfaces.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/wire/Describe.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kLongestText = 400;
constexpr int64_t kMostElementsShown = 8;

template <class T> uint64_t hashBytes(ArrayRef<T> items) {
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(items.data()),
                            items.size() * sizeof(T)});
}

template <class T> std::string printed(T item) {
  std::string text;
  llvm::raw_string_ostream(text) << item;
  return text;
}

std::string shortened(std::string text) {
  if (text.size() <= kLongestText)
    return text;
  return llvm::json::fixUTF8(text.substr(0, kLongestText)) + "…";
}

std::string elementName(Type type) {
  if (auto quantized = dyn_cast<quant::QuantizedType>(type);
      quantized && isa_and_present<IntegerType>(quantized.getStorageType()))
    return (quantized.isSigned() ? "i" : "u") +
           std::to_string(quantized.getStorageTypeIntegralWidth());
  if (type.isInteger(1))
    return "bool";
  if (type.isUnsignedInteger())
    return "u" + std::to_string(type.getIntOrFloatBitWidth());
  std::string text = printed(type);
  StringRef name = text;
  name.consume_front("!tf_type.");
  return shortened(name.str());
}

unsigned bitsOf(Type type) {
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    type = quantized.getStorageType();
  if (auto complex = dyn_cast_if_present<ComplexType>(type))
    return 2 * bitsOf(complex.getElementType());
  if (!type || !type.isIntOrIndexOrFloat())
    return 0;
  // A bool takes a byte.
  return type.isIndex()      ? 64
         : type.isInteger(1) ? 8
                             : type.getIntOrFloatBitWidth();
}

void setScales(wire::TypeT &type, ArrayRef<double> scales,
               ArrayRef<int64_t> zeroPoints, int axis) {
  type.fingerprint = Hash()
                         .add(type.fingerprint)
                         .add(hashBytes(scales))
                         .add(hashBytes(zeroPoints))
                         .add(axis);
  if (scales.empty())
    return;
  type.channels = scales.size();
  type.axis = axis;
  type.scaleMin = *llvm::min_element(scales);
  type.scaleMax = *llvm::max_element(scales);
  type.zeroPoint = zeroPoints.empty() ? 0 : zeroPoints.front();
}

std::string listText(ArrayRef<std::string> items) {
  return "[" + llvm::join(items, ", ") + "]";
}

} // namespace

const wire::TypeT &Descriptions::type(Type type) {
  auto [entry, isNew] = m_types.try_emplace(type.getAsOpaquePointer());
  wire::TypeT &described = entry->second;
  if (!isNew)
    return described;

  auto shaped = dyn_cast<ShapedType>(type);
  described.form = !shaped            ? wire::Form::NotShaped
                   : shaped.hasRank() ? wire::Form::Ranked
                                      : wire::Form::Unranked;
  if (described.form == wire::Form::Ranked)
    for (int64_t size : shaped.getShape())
      described.shape.push_back(ShapedType::isDynamic(size) ? -1 : size);
  Type element = getElementTypeOrSelf(type);
  described.element = elementName(element);
  described.bits = bitsOf(element);

  auto perAxis = dyn_cast<quant::UniformQuantizedPerAxisType>(element);
  if (perAxis && shaped) {
    // Printing thousands of scales would take longer than all the rest.
    Type bare = shaped.clone(perAxis.getExpressedType());
    described.text = printed(bare);
    described.text.replace(
        described.text.rfind(printed(perAxis.getExpressedType())),
        printed(perAxis.getExpressedType()).size(),
        llvm::formatv("!quant.uniform<{0}:{1}:{2}, {{{3} scales}>",
                      described.element, perAxis.getExpressedType(),
                      perAxis.getQuantizedDimension(),
                      perAxis.getScales().size())
            .str());
  } else {
    described.text = printed(type);
  }
  described.fingerprint = Hash().add(described.text);
  described.text = shortened(std::move(described.text));
  if (perAxis)
    setScales(described, perAxis.getScales(), perAxis.getZeroPoints(),
              perAxis.getQuantizedDimension());
  else if (auto uniform = dyn_cast<quant::UniformQuantizedType>(element))
    setScales(described, uniform.getScale(), uniform.getZeroPoint(), -1);
  return described;
}

const wire::TypeT &Descriptions::typeOf(Value value) {
  const wire::TypeT &plain = type(value.getType());
  if (plain.channels || isa<FloatType>(getElementTypeOrSelf(value)))
    return plain;
  std::optional<Quantization> kept = quantizationOf(value);
  if (!kept)
    return plain;
  wire::TypeT described = plain;
  setScales(described, kept->scales, kept->zeroPoints, kept->axis);
  return m_requantizedTypes.try_emplace(described.fingerprint, described)
      .first->second;
}

const wire::OpKindT &Descriptions::kindOf(Operation *op) {
  auto [entry, isNew] = m_kinds.try_emplace(
      {op->getName().getAsOpaquePointer(), titleOf(op), callOperandNames(op)});
  wire::OpKindT &kind = entry->second;
  if (isNew) {
    kind.name = op->getName().getStringRef();
    std::tie(std::ignore, kind.title, kind.operandNames) = entry->first;
    kind.family = familyOf(op);
    // A name stands for one operand only when none of them is a list.
    if (auto named = dyn_cast<NamedOperands>(op);
        named && !op->hasTrait<OpTrait::VariadicOperands>())
      for (StringRef name : llvm::split(named.getOperandNames(), ' '))
        kind.operandNames.push_back(name.str());
    if (kind.operandNames.size() != op->getNumOperands())
      kind.operandNames.clear();
  }
  return kind;
}

Descriptions::Text Descriptions::describeElements(ElementsAttr elements) const {
  int64_t count = elements.getNumElements();
  Text described{"", Hash().add(count)};
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(elements)) {
    bytes = dense.getRawData();
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(elements)) {
    if (m_readWeights && resource.getRawHandle().getBlob())
      bytes = resource.getData();
    else
      described.fingerprint = Hash().add(resource.getRawHandle().getKey());
  } else {
    described.fingerprint = Hash().add(printed(elements));
  }
  described.fingerprint =
      Hash().add(described.fingerprint).add(hashBytes(bytes));

  auto dense = dyn_cast<DenseElementsAttr>(elements);
  if (!dense || count > kMostElementsShown)
    return described;
  std::vector<std::string> items;
  Type element = dense.getElementType();
  if (isa<FloatType>(element))
    for (const APFloat &number : dense.getValues<APFloat>())
      items.push_back(wire::numberText(FloatAttr::getValueAsDouble(number)));
  else if (element.isIntOrIndex())
    for (const APInt &number : dense.getValues<APInt>())
      items.push_back(llvm::toString(
          number, 10, !element.isUnsignedInteger() && !element.isInteger(1)));
  if (items.size() == count)
    described.text = dense.getType().getRank() ? listText(items) : items[0];
  return described;
}

Descriptions::Text Descriptions::describe(Attribute attribute) {
  if (auto elements = dyn_cast<ElementsAttr>(attribute))
    return describeElements(elements);
  if (auto holder = dyn_cast<TypeAttr>(attribute)) {
    const wire::TypeT &held = type(holder.getValue());
    return {held.text, held.fingerprint};
  }
  if (auto array = dyn_cast<ArrayAttr>(attribute)) {
    std::vector<std::string> items;
    Hash hash;
    for (Attribute item : array) {
      items.push_back(this->attribute(item).text);
      hash.add(this->attribute(item).fingerprint);
    }
    return {shortened(listText(items)), hash};
  }
  std::string text = printed(attribute);
  uint64_t fingerprint = Hash().add(text);
  if (auto string = dyn_cast<StringAttr>(attribute); string && !string.empty())
    text = string.str();
  else if (auto number = dyn_cast<FloatAttr>(attribute))
    text = wire::numberText(number.getValueAsDouble(), 7);
  else if (isa<IntegerAttr>(attribute))
    text = StringRef(text).split(" : ").first.str();
  return {shortened(std::move(text)), fingerprint};
}

const Descriptions::Text &Descriptions::attribute(Attribute attribute) {
  auto found = m_attributes.find(attribute.getAsOpaquePointer());
  if (found != m_attributes.end())
    return found->second;
  return m_attributes
      .emplace(attribute.getAsOpaquePointer(), describe(attribute))
      .first->second;
}

} // namespace irscope
