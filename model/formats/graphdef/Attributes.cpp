#include "model/formats/graphdef/Attributes.h"

#include "model/Error.h"
#include "model/dialect/tf/TfTypes.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace irscope::graphdef {
namespace {

mlir::Attribute shapeAttr(mlir::Builder builder, const Sizes &sizes) {
  mlir::TensorType type = tensorType(sizes, builder.getF32Type());
  return tf::ShapeAttr::get(builder.getContext(),
                            type.hasRank() ? type.getShape()
                                           : llvm::ArrayRef<int64_t>(),
                            type.hasRank());
}

mlir::Attribute takeCallee(mlir::Builder builder, Callee &callee) {
  auto symbol =
      mlir::SymbolRefAttr::get(builder.getContext(), symbolOf(callee.name()));
  mlir::NamedAttrList values;
  for (NamedValue &entry : *callee.mutable_attr())
    if (auto value = takeValue(builder, *entry.mutable_value());
        value && !entry.key().empty())
      values.set(entry.key(), value);
  if (values.empty())
    return symbol;
  return tf::FuncAttr::get(builder.getContext(), symbol,
                           values.getDictionary(builder.getContext()));
}

mlir::Attribute takeList(mlir::Builder builder, List &list) {
  llvm::SmallVector<mlir::Attribute> items;
  for (const std::string &text : list.s())
    items.push_back(builder.getStringAttr(text));
  for (int64_t number : list.i())
    items.push_back(builder.getI64IntegerAttr(number));
  for (float number : list.f())
    items.push_back(builder.getF32FloatAttr(number));
  for (bool flag : list.b())
    items.push_back(builder.getBoolAttr(flag));
  for (int dtype : list.type())
    items.push_back(mlir::TypeAttr::get(elementType(builder, dtype)));
  for (const Sizes &sizes : list.shape())
    items.push_back(shapeAttr(builder, sizes));
  for (Array &array : *list.mutable_tensor())
    items.push_back(takeArray(builder, array));
  for (Callee &callee : *list.mutable_func())
    items.push_back(takeCallee(builder, callee));
  return builder.getArrayAttr(items);
}

} // namespace

const Value *findValue(const Values &values, llvm::StringRef key) {
  // Of two entries for one key in a map, the later counts.
  for (const NamedValue &entry : llvm::reverse(values))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

mlir::Type elementType(mlir::Builder builder, int dtype) {
  // A reference to a variable has its type's number plus 100.
  // clang-format off
  switch (dtype > 100 ? dtype - 100 : dtype) {
  case 1: return builder.getF32Type();
  case 2: return builder.getF64Type();
  case 3: return builder.getI32Type();
  case 4: return builder.getIntegerType(8, /*isSigned=*/false);
  case 5: return builder.getI16Type();
  case 6: return builder.getI8Type();
  case 7: return builder.getType<tf::StringType>();
  case 8: return mlir::ComplexType::get(builder.getF32Type());
  case 9: return builder.getI64Type();
  case 10: return builder.getI1Type();
  case 11: return builder.getType<tf::Qint8Type>();
  case 12: return builder.getType<tf::Quint8Type>();
  case 13: return builder.getType<tf::Qint32Type>();
  case 14: return builder.getBF16Type();
  case 15: return builder.getType<tf::Qint16Type>();
  case 16: return builder.getType<tf::Quint16Type>();
  case 17: return builder.getIntegerType(16, /*isSigned=*/false);
  case 18: return mlir::ComplexType::get(builder.getF64Type());
  case 19: return builder.getF16Type();
  case 20: return builder.getType<tf::ResourceType>();
  case 21: return builder.getType<tf::VariantType>();
  case 22: return builder.getIntegerType(32, /*isSigned=*/false);
  case 23: return builder.getIntegerType(64, /*isSigned=*/false);
  case 24: return builder.getType<mlir::Float8E5M2Type>();
  case 25: return builder.getType<mlir::Float8E4M3FNType>();
  case 26: return builder.getType<mlir::Float8E4M3FNUZType>();
  case 27: return builder.getType<mlir::Float8E4M3B11FNUZType>();
  case 28: return builder.getType<mlir::Float8E5M2FNUZType>();
  case 29: return builder.getI4Type();
  case 30: return builder.getIntegerType(4, /*isSigned=*/false);
  default: throw Error("has the unknown element type " + std::to_string(dtype));
  }
  // clang-format on
}

mlir::TensorType tensorType(llvm::ArrayRef<int64_t> sizes, mlir::Type element) {
  llvm::SmallVector<int64_t> shape;
  std::optional<int64_t> count = 1;
  for (int64_t size : sizes) {
    shape.push_back(size < 0 ? mlir::ShapedType::kDynamic : size);
    count = llvm::checkedMul(*count, std::max<int64_t>(size, 1));
    if (!count)
      throw Error("has an impossibly large shape");
  }
  return mlir::RankedTensorType::get(shape, element);
}

mlir::TensorType tensorType(const Sizes &sizes, mlir::Type element) {
  if (sizes.unknown_rank())
    return mlir::UnrankedTensorType::get(element);
  return tensorType(
      llvm::map_to_vector(sizes.dim(), [](auto &dim) { return dim.size(); }),
      element);
}

mlir::Attribute takeValue(mlir::Builder builder, Value &value) {
  switch (value.kind_case()) {
  case Value::kList:
    return takeList(builder, *value.mutable_list());
  case Value::kS:
    return builder.getStringAttr(value.s());
  case Value::kI:
    return builder.getI64IntegerAttr(value.i());
  case Value::kF:
    return builder.getF32FloatAttr(value.f());
  case Value::kB:
    return builder.getBoolAttr(value.b());
  case Value::kType:
    // Zero is how an op says that it has no such type.
    return value.type()
               ? mlir::TypeAttr::get(elementType(builder, value.type()))
               : nullptr;
  case Value::kShape:
    return shapeAttr(builder, value.shape());
  case Value::kTensor:
    return takeArray(builder, *value.mutable_tensor());
  case Value::kPlaceholder:
    return builder.getAttr<tf::PlaceholderAttr>(value.placeholder());
  case Value::kFunc:
    return takeCallee(builder, *value.mutable_func());
  case Value::KIND_NOT_SET:
    break;
  }
  return {};
}

std::string symbolOf(llvm::StringRef function) {
  return function == kGraphSymbol ? "library.main" : function.str();
}

} // namespace irscope::graphdef
