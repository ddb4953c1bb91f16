#include "model/dialect/common/Constants.h"

#include "model/dialect/common/Foreign.h"
#include "model/dialect/common/Interfaces.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tf/TfTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

#include <cstring>

using namespace mlir;

namespace irscope {
namespace {

/// Files need not align their buffers, and kernels need them aligned.
Tensor viewOrCopy(DType dtype, Shape shape, const char *bytes) {
  if (llvm::isAddrAligned(llvm::Align(std::min<size_t>(byteWidth(dtype), 8)),
                          bytes))
    return Tensor::view(dtype, std::move(shape), bytes);
  return Tensor::copyOf(dtype, std::move(shape), bytes);
}

/// Gives each narrow integer a byte. In `bytes` they are `stride` bits apart.
Tensor widen(DType dtype, Shape shape, const char *bytes, unsigned bits,
             unsigned stride) {
  Tensor wide = Tensor::allocate(dtype, std::move(shape));
  size_t at = 0;
  for (int8_t &element : wide.mutableValues<int8_t>()) {
    unsigned field = (bytes[at / 8] >> at % 8) & llvm::maxUIntN(bits);
    element = dtype == DType::I8 ? llvm::SignExtend32(field, bits) : field;
    at += stride;
  }
  return wide;
}

Tensor repeat(const Tensor &element, Shape shape) {
  Tensor all = Tensor::allocate(element.dtype(), std::move(shape));
  std::span<std::byte> bytes = all.mutableValues<std::byte>();
  size_t width = byteWidth(element.dtype());
  for (size_t at = 0; at < bytes.size(); at += width)
    std::memcpy(&bytes[at], element.bytes().data(), width);
  return all;
}

/// 0 unless the type is an integer of 2 to 7 bits.
unsigned narrowBits(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  unsigned bits = integer ? integer.getWidth() : 0;
  return bits > 1 && bits < 8 ? bits : 0;
}

std::optional<Tensor> denseData(DenseIntOrFPElementsAttr attr, DType dtype,
                                const Shape &shape) {
  if (attr.isSplat() && attr.getNumElements() > 1)
    return repeat(*denseData(cast<DenseIntOrFPElementsAttr>(attr.resizeSplat(
                                 attr.getType().clone(ArrayRef<int64_t>{1}))),
                             dtype, {1}),
                  shape);
  if (dtype == DType::Bool) {
    Tensor bools = Tensor::allocate(dtype, shape);
    llvm::copy(attr.getValues<bool>(), bools.mutableValues<uint8_t>().data());
    return bools;
  }
  if (unsigned bits = narrowBits(attr.getElementType()))
    return widen(dtype, shape, attr.getRawData().data(), bits, 8);
  if (attr.getRawData().size() < elementCount(shape) * byteWidth(dtype))
    return std::nullopt;
  return viewOrCopy(dtype, shape, attr.getRawData().data());
}

/// The bits of `attr`, read as `dtype`, which must be as wide as its elements.
std::optional<Tensor> dataAs(ElementsAttr attr, DType dtype) {
  ShapedType type = attr.getShapedType();
  if (!type.hasStaticShape())
    return std::nullopt;
  // An i24, say, is stored as no DType is.
  if (auto integer = dyn_cast<IntegerType>(type.getElementType());
      integer && integer.getWidth() > 8 &&
      integer.getWidth() != 8 * byteWidth(dtype))
    return std::nullopt;
  Shape shape = type.getShape();
  if (auto strings = dyn_cast<DenseStringElementsAttr>(attr)) {
    Tensor views = Tensor::allocate(DType::String, shape);
    llvm::copy(strings.getValues<StringRef>(),
               views.mutableValues<std::string_view>().data());
    return views;
  }
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr))
    return denseData(dense, dtype, shape);

  std::optional<ArrayRef<char>> bytes = resourceBytes(attr);
  unsigned narrow = narrowBits(type.getElementType());
  uint64_t bits = narrow ? narrow : 8 * byteWidth(dtype);
  if (!bytes || dtype == DType::String ||
      bytes->size() * 8 / bits < uint64_t(elementCount(shape)))
    return std::nullopt;
  return narrow ? widen(dtype, shape, bytes->data(), narrow, narrow)
                : viewOrCopy(dtype, shape, bytes->data());
}

std::optional<Tensor> densify(const Tensor &stored, SparseLayout layout,
                              Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasStaticShape())
    return std::nullopt;
  Tensor dense = Tensor::zeros(stored.dtype(), shaped.getShape());
  auto positions = layout.densePositions(shaped.getShape(), stored.size());
  if (!positions)
    return std::nullopt;
  std::span<std::byte> bytes = dense.mutableValues<std::byte>();
  size_t width = byteWidth(stored.dtype());
  for (auto [from, to] : llvm::enumerate(*positions))
    std::memcpy(&bytes[to * width], &stored.bytes()[from * width], width);
  return dense;
}

/// A tensor too large for the machine counts as having no data.
std::optional<Tensor> ifItFits(function_ref<std::optional<Tensor>()> read) {
  try {
    return read();
  } catch (const Error &) {
    return std::nullopt;
  }
}

} // namespace

bool isConstantOp(Operation *op) {
  if (!op || op->getNumOperands() != 0 || op->getNumResults() != 1)
    return false;
  if (op->hasTrait<OpTrait::ConstantLike>() || isForeignConstant(op))
    return true;
  StringRef name = op->getName().getStringRef();
  return name.starts_with("tfl.pseudo_") || name == "tfl.external_const";
}

ElementsAttr constantAttr(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isConstantOp(op))
    return {};
  if (op->getName().getStringRef().starts_with("tfl.pseudo_sparse"))
    return op->getAttrOfType<ElementsAttr>("compressed_data");
  if (isForeignConstant(op)) {
    auto own = allAttributes(op).getAs<ElementsAttr>("value");
    return own && own.getType() == value.getType() ? own : nullptr;
  }
  auto data = op->getAttrOfType<ElementsAttr>("value");
  // TensorFlow lets one value fill a tensor of any shape.
  if (auto dense = dyn_cast_if_present<DenseElementsAttr>(data);
      dense && dense.size() == 1 && op->getName().getStringRef() == "tf.Const")
    if (auto type = dyn_cast<TensorType>(value.getType());
        type && type.hasStaticShape())
      return dense.resizeSplat(dense.getType().clone(type.getShape()));
  return data;
}

bool isVariableTensor(Operation *op) {
  return op && op->hasAttr("tfl.is_variable");
}

bool isAbsent(Value value) { return !value || isa<NoneType>(value.getType()); }

std::optional<ArrayRef<char>> resourceBytes(Attribute attr) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(attr);
  AsmResourceBlob *blob =
      resource ? resource.getRawHandle().getBlob() : nullptr;
  return blob ? std::optional(blob->getData()) : std::nullopt;
}

std::optional<Tensor> tensorOf(ElementsAttr attr) {
  std::optional<DType> dtype =
      attr ? dtypeOf(attr.getElementType()) : std::nullopt;
  if (!dtype)
    return std::nullopt;
  return ifItFits([&] { return dataAs(attr, *dtype); });
}

std::optional<Tensor> constantData(Value value) {
  ElementsAttr attr = constantAttr(value);
  std::optional<DType> dtype =
      attr ? dtypeOf(attr.getElementType()) : std::nullopt;
  if (!dtype)
    return std::nullopt;
  // A quantized constant's attribute is signless, whatever its storage type.
  if (auto declared = dtypeOf(getElementTypeOrSelf(value));
      declared && isa<IntegerType>(attr.getElementType()) &&
      byteWidth(*declared) == byteWidth(*dtype))
    dtype = declared;

  return ifItFits([&] {
    std::optional<Tensor> data = dataAs(attr, *dtype);
    auto layout = value.getDefiningOp()->getAttrOfType<SparseLayout>("s_param");
    if (data && layout)
      data = densify(*data, layout, value.getType());
    if (auto quantization = quantizationOf(value); data && quantization)
      data = data->withQuantization(
          std::make_shared<Quantization>(std::move(*quantization)));
    return data;
  });
}

DenseElementsAttr attrOf(MLIRContext *context, const Tensor &data) {
  Type element = elementTypeOf(context, data.dtype());
  if (data.quantization() && element.isUnsignedInteger())
    element = IntegerType::get(context, element.getIntOrFloatBitWidth());
  auto type = RankedTensorType::get(data.shape(), element);
  if (data.dtype() == DType::String) {
    auto views = data.values<std::string_view>();
    return DenseStringElementsAttr::get(
        type, SmallVector<StringRef>(views.begin(), views.end()));
  }
  if (data.dtype() == DType::Bool) {
    std::span<const uint8_t> bytes = data.values<uint8_t>();
    return DenseElementsAttr::get(
        type, ArrayRef<bool>(SmallVector<bool>(bytes.begin(), bytes.end())));
  }
  std::span<const char> bytes = data.values<char>();
  return DenseElementsAttr::getFromRawBuffer(type,
                                             {bytes.data(), bytes.size()});
}

Value createConstant(OpBuilder &builder, Location loc, const Tensor &data) {
  return arith::ConstantOp::create(builder, loc,
                                   attrOf(builder.getContext(), data));
}

std::optional<DType> dtypeOf(Type type) {
  using enum DType;
  bool isUnsigned = type.isUnsignedInteger();
  if (auto quantized = dyn_cast<quant::QuantizedType>(type)) {
    if (auto calibrated = dyn_cast<quant::CalibratedQuantizedType>(type))
      return dtypeOf(calibrated.getExpressedType());
    isUnsigned = !quantized.isSigned();
    type = quantized.getStorageType();
  }
  if (type.isF32())
    return F32;
  if (auto integer = dyn_cast<IntegerType>(type)) {
    unsigned bits = integer.getWidth();
    if (bits == 0 || bits > 64)
      return std::nullopt;
    if (bits == 1)
      return Bool;
    if (bits <= 8)
      return isUnsigned ? U8 : I8;
    if (bits <= 16)
      return isUnsigned ? U16 : I16;
    if (bits <= 32)
      return isUnsigned ? U32 : I32;
    return isUnsigned ? U64 : I64;
  }
  if (type.isIndex())
    return I64;
  if (isa<tf::StringType>(type))
    return String;
  for (DType dtype : {F16, BF16, F64, C64, C128})
    if (type == elementTypeOf(type.getContext(), dtype))
      return dtype;
  return std::nullopt;
}

Type elementTypeOf(MLIRContext *context, DType dtype) {
  using enum DType;
  switch (dtype) {
  case F32:
    return Float32Type::get(context);
  case F16:
    return Float16Type::get(context);
  case BF16:
    return BFloat16Type::get(context);
  case F64:
    return Float64Type::get(context);
  case Bool:
    return IntegerType::get(context, 1);
  case I8:
  case I16:
  case I32:
  case I64:
    return IntegerType::get(context, 8 * byteWidth(dtype));
  case U8:
  case U16:
  case U32:
  case U64:
    return IntegerType::get(context, 8 * byteWidth(dtype),
                            IntegerType::Unsigned);
  case C64:
    return ComplexType::get(Float32Type::get(context));
  case C128:
    return ComplexType::get(Float64Type::get(context));
  case String:
    context->loadDialect<tf::TfTypeDialect>();
    return tf::StringType::get(context);
  }
  llvm_unreachable("every DType is handled");
}

} // namespace irscope
