#include "model/formats/tflite/Options.h"

#include "model/dialect/tfl/TflDialect.h"
#include "model/formats/tflite/TensorRecord.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Expected;
using reflection::Field;

namespace irscope::tflite {
namespace {

/// The type of a number field, or of a vector's elements.
reflection::BaseType numberType(const Field &field) {
  reflection::BaseType type = field.type()->base_type();
  return type == reflection::Vector ? field.type()->element() : type;
}

const reflection::Enum *enumOf(const Field &field) {
  int index = field.type()->index();
  return index < 0 ? nullptr : reflectedSchema().enums()->Get(index);
}

/// Null for a subgraph index that is out of range.
Attribute integerAttr(Builder &builder, const Field &field, int64_t value,
                      ArrayRef<StringAttr> functionNames) {
  if (holdsSubgraphs(field))
    return size_t(value) < functionNames.size()
               ? FlatSymbolRefAttr::get(functionNames[value])
               : nullptr;
  if (const reflection::Enum *cases = enumOf(field))
    if (const reflection::EnumVal *known = cases->values()->LookupByKey(value))
      return builder.getStringAttr(textOf(known->name()));
  if (numberType(field) == reflection::Bool)
    return builder.getBoolAttr(value);
  if (numberType(field) == reflection::Long ||
      field.type()->base_type() == reflection::Vector)
    return builder.getI64IntegerAttr(value);
  return builder.getI32IntegerAttr(value);
}

Attribute vectorAttr(Builder &builder, const Field &field,
                     const flatbuffers::VectorOfAny &vector,
                     ArrayRef<StringAttr> functionNames) {
  reflection::BaseType type = numberType(field);
  if (type == reflection::UByte)
    return tfl::ConstBytesAttr::get(
        builder.getContext(),
        {reinterpret_cast<const char *>(vector.Data()), vector.size()});
  SmallVector<Attribute> elements;
  for (size_t i = 0; i < vector.size(); ++i)
    elements.push_back(
        type == reflection::Float
            ? builder.getF32FloatAttr(GetAnyVectorElemF(&vector, type, i))
            : integerAttr(builder, field, GetAnyVectorElemI(&vector, type, i),
                          functionNames));
  if (llvm::is_contained(elements, Attribute()))
    return {};
  return builder.getArrayAttr(elements);
}

std::optional<int64_t> enumValue(const Field &field, StringRef name) {
  if (const reflection::Enum *cases = enumOf(field))
    for (const reflection::EnumVal *candidate : *cases->values())
      if (textOf(candidate->name()) == name)
        return candidate->value();
  return std::nullopt;
}

/// A number's bits, of which the field takes the lowest bytes.
std::optional<int64_t> bitsOf(const Field &field, Attribute attr,
                              SubgraphIndexer subgraphOf) {
  using Bits = std::optional<int64_t>;
  if (numberType(field) == reflection::Float) {
    auto number = dyn_cast<FloatAttr>(attr);
    return number
               ? Bits(std::bit_cast<uint32_t>(float(number.getValueAsDouble())))
               : Bits();
  }
  return llvm::TypeSwitch<Attribute, Bits>(attr)
      .Case([](BoolAttr flag) { return flag.getValue(); })
      .Case([](IntegerAttr number) { return number.getValue().trySExtValue(); })
      .Case([&](StringAttr name) { return enumValue(field, name); })
      .Case([&](FlatSymbolRefAttr callee) { return subgraphOf(callee); })
      .Case([](TypeAttr type) {
        auto stored = storedTypeOf(type.getValue());
        return stored ? Bits(int64_t(*stored)) : Bits();
      })
      .Case<tfl::MirrorPaddingTypeAttr, tfl::LSTMKernelTypeAttr>(
          [](auto choice) { return int64_t(choice.getValue()); })
      .Default(Bits());
}

/// Calls `use` with `bits` as an integer of the field's size.
void withSizeOf(const Field &field, int64_t bits, auto use) {
  switch (flatbuffers::GetTypeSize(numberType(field))) {
  case 1:
    return use(uint8_t(bits));
  case 4:
    return use(uint32_t(bits));
  default:
    return use(bits);
  }
}

/// The offset of a string or vector, which must be written before its table.
std::optional<int64_t> writeOutOfLine(flatbuffers::FlatBufferBuilder &builder,
                                      const Field &field, Attribute attr,
                                      SubgraphIndexer subgraphOf) {
  if (auto text = dyn_cast<StringAttr>(attr);
      text && numberType(field) == reflection::String)
    return builder.CreateString(text.data(), text.size()).o;
  if (auto bytes = dyn_cast<tfl::ConstBytesAttr>(attr);
      bytes && numberType(field) == reflection::UByte)
    return builder
        .CreateVector(bytes.getValue().data(), bytes.getValue().size())
        .o;
  auto array = dyn_cast<ArrayAttr>(attr);
  if (!array || numberType(field) == reflection::String)
    return std::nullopt;
  SmallVector<int64_t> elements;
  for (Attribute element : array) {
    std::optional<int64_t> bits = bitsOf(field, element, subgraphOf);
    if (!bits)
      return std::nullopt;
    elements.push_back(*bits);
  }
  int64_t offset = 0;
  withSizeOf(field, 0, [&]<class Element>(Element) {
    std::vector<Element> typed(elements.begin(), elements.end());
    offset = builder.CreateVector(typed).o;
  });
  return offset;
}

bool fitsIn(const Field &field, int64_t bits) {
  size_t width = 8 * flatbuffers::GetTypeSize(numberType(field));
  return numberType(field) == reflection::Float || llvm::isIntN(width, bits);
}

bool isNumber(const Field &field) {
  return flatbuffers::IsScalar(field.type()->base_type());
}

} // namespace

Expected<SmallVector<Option, 8>>
readOptions(MLIRContext *context, const OptionsTable &table, const void *data,
            ArrayRef<StringAttr> functionNames) {
  Builder builder(context);
  const auto *from = static_cast<const flatbuffers::Table *>(data);
  SmallVector<Option, 8> options;
  for (const Field *field : *table.object->fields()) {
    bool isPresent = from && from->CheckField(field->offset());
    reflection::BaseType type = field->type()->base_type();
    Option option{textOf(field->name())};
    if (type == reflection::Float) {
      double value = isPresent ? GetAnyFieldF(*from, *field) : 0;
      option.value = builder.getF32FloatAttr(value);
      option.isDefault = value == 0 && !std::signbit(value);
    } else if (isNumber(*field)) {
      int64_t value =
          isPresent ? GetAnyFieldI(*from, *field) : field->default_integer();
      option.value = integerAttr(builder, *field, value, functionNames);
      option.isDefault = value == field->default_integer();
    } else if (!isPresent) {
      continue;
    } else if (type == reflection::String) {
      option.value = builder.getStringAttr(textOf(GetFieldS(*from, *field)));
    } else {
      option.value = vectorAttr(builder, *field, *GetFieldAnyV(*from, *field),
                                functionNames);
    }
    if (!option.value)
      return createStringError("its " + option.name +
                               " is out of range: the model has " +
                               Twine(functionNames.size()) + " subgraphs");
    options.push_back(option);
  }
  return options;
}

Expected<flatbuffers::Offset<void>>
writeOptions(flatbuffers::FlatBufferBuilder &builder, const OptionsTable &table,
             const NamedAttrList &values, SubgraphIndexer subgraphOf) {
  SmallVector<std::pair<const Field *, int64_t>, 8> present;
  for (const Field *field : *table.object->fields()) {
    Attribute value = values.get(textOf(field->name()));
    if (!value)
      continue;
    std::optional<int64_t> bits =
        isNumber(*field) ? bitsOf(*field, value, subgraphOf)
                         : writeOutOfLine(builder, *field, value, subgraphOf);
    if (!bits || (isNumber(*field) && !fitsIn(*field, *bits)))
      return createStringError("TFLite cannot hold its " +
                               textOf(field->name()));
    if (*bits != field->default_integer())
      present.emplace_back(field, *bits);
  }

  flatbuffers::uoffset_t start = builder.StartTable();
  for (auto [field, bits] : present) {
    if (isNumber(*field))
      withSizeOf(*field, bits, [&](auto value) {
        builder.TrackField(field->offset(), builder.PushElement(value));
      });
    else
      builder.AddOffset(field->offset(), flatbuffers::Offset<void>(bits));
  }
  return flatbuffers::Offset<void>(builder.EndTable(start));
}

Attribute asDeclared(const Option &option) {
  auto text = dyn_cast<StringAttr>(option.value);
  if (!text)
    return option.value;
  MLIRContext *context = text.getContext();
  if (option.name == "mode")
    return tfl::MirrorPaddingTypeAttr::get(
        context, *tfl::symbolizeMirrorPaddingType(text));
  if (option.name == "kernel_type")
    return tfl::LSTMKernelTypeAttr::get(context,
                                        *tfl::symbolizeLSTMKernelType(text));
  if (option.name.ends_with("_dtype"))
    for (schema::TensorType type : schema::EnumValuesTensorType())
      if (text == schema::EnumNameTensorType(type))
        return TypeAttr::get(elementTypeOf(context, type));
  return text;
}

NamedAttrList impliedOptions(Operation *op, const Builtin &builtin) {
  using enum schema::BuiltinOperator;
  Builder builder(op->getContext());
  NamedAttrList implied;
  auto stored = [](TypeRange types, size_t index) {
    return index < types.size() ? storedTypeOf(types[index]) : std::nullopt;
  };
  auto imply = [&](StringRef name, std::optional<schema::TensorType> type) {
    if (type)
      implied.set(name, builder.getStringAttr(EnumNameTensorType(*type)));
  };
  TypeRange inputs(op->getOperands());
  TypeRange outputs(op->getResults());
  auto givesInt16 = [&] {
    return stored(outputs, 0) == schema::TensorType::INT16;
  };
  switch (builtin.code) {
  case ARG_MAX:
  case ARG_MIN:
    imply("output_type", stored(outputs, 0));
    break;
  case SHAPE:
    imply("out_type", stored(outputs, 0));
    break;
  case UNIQUE:
    imply("idx_out_type", stored(outputs, 1));
    break;
  case ADD:
  case SUB:
    if (givesInt16())
      implied.set("pot_scale_int16", builder.getBoolAttr(false));
    break;
  case CONV_2D:
  case FULLY_CONNECTED:
  case TRANSPOSE_CONV:
    // With int16 activations, the kernels assume an int64 bias.
    if (givesInt16() &&
        stored(inputs, inputs.size() - 1) == schema::TensorType::INT32)
      imply("quantized_bias_type", schema::TensorType::INT32);
    break;
  case LSTM:
    if (op->getName().getStringRef() == "tfl.basic_lstm")
      implied.set("kernel_type", builder.getStringAttr("BASIC"));
    break;
  default:
    break;
  }
  return implied;
}

} // namespace irscope::tflite
