#include "model/tensor/Tensor.h"

#include "model/system/Room.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace irscope {
namespace {

struct DTypeFacts {
  std::string_view name;
  size_t width;
};

constexpr DTypeFacts kFacts[] = {
    {"f32", 4},   {"f16", 2},
    {"bf16", 2},  {"f64", 8},
    {"bool", 1},  {"i8", 1},
    {"i16", 2},   {"i32", 4},
    {"i64", 8},   {"u8", 1},
    {"u16", 2},   {"u32", 4},
    {"u64", 8},   {"c64", 8},
    {"c128", 16}, {"string", sizeof(std::string_view)}};

/// A cache line, so that vector loads of a row do not straddle two.
constexpr size_t kAlignment = 64;

std::string gigabytes(double bytes) {
  return std::to_string(std::llround(std::ceil(bytes / 1e9))) + " GB";
}

/// Where `axis` of `from` lies in `to`, a reshape of it; -1 if it is merged
/// with another or split.
int followAxis(const Shape &from, int axis, const Shape &to) {
  if (axis >= int(from.size()))
    return -1;
  int64_t before = elementCount(std::span(from).first(axis));
  for (int i = 0; i < int(to.size()); ++i)
    if (to[i] == from[axis] && elementCount(std::span(to).first(i)) == before)
      return i;
  return -1;
}

} // namespace

size_t byteWidth(DType dtype) { return kFacts[size_t(dtype)].width; }
std::string_view nameOf(DType dtype) { return kFacts[size_t(dtype)].name; }
bool isFloat(DType dtype) { return dtype <= DType::F64; }
bool isInteger(DType dtype) {
  return dtype >= DType::I8 && dtype <= DType::U64;
}

int64_t elementCount(std::span<const int64_t> shape) {
  // Zeros are counted apart, so that the strides of an empty tensor fit too.
  int64_t count = 1;
  bool empty = false;
  for (int64_t size : shape) {
    if (size < 0)
      throw Error("the shape " + shapeText(shape) + " has an unknown size");
    if (size == 0)
      empty = true;
    else if (__builtin_mul_overflow(count, size, &count) || count >> 58)
      throw Error("the shape " + shapeText(shape) + " has too many elements");
  }
  return empty ? 0 : count;
}

std::string shapeText(std::span<const int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += (text.empty() ? "" : "x") + (size < 0 ? "?" : std::to_string(size));
  return shape.empty() ? "scalar" : text;
}

void requireMemory(double bytes, const std::string &what) {
  if (bytes > double(usableMemory()))
    throw Error(what + " would take " + gigabytes(bytes) +
                ", more than this machine's memory allows");
}

Tensor Tensor::allocate(DType dtype, Shape shape) {
  size_t bytes = elementCount(shape) * byteWidth(dtype);
  if (bytes > usableMemory())
    requireMemory(bytes, "a " + shapeText(shape) + " tensor");
  // Aligned by hand: glibc's aligned_alloc cannot reuse a freed block of the
  // same size, so each run of a model would fault its pages in again.
  size_t space = bytes + kAlignment;
  void *data = std::malloc(space);
  if (!data)
    throw Error("there is no memory left for a " + shapeText(shape) +
                " tensor");
  std::shared_ptr<const void> owner(data, std::free);
  std::align(kAlignment, bytes, data, space);
  return view(dtype, std::move(shape), data, std::move(owner));
}

Tensor Tensor::zeros(DType dtype, Shape shape) {
  Tensor tensor = allocate(dtype, std::move(shape));
  std::ranges::fill(tensor.mutableValues<std::byte>(), std::byte{0});
  return tensor;
}

Tensor Tensor::copyOf(DType dtype, Shape shape, const void *data) {
  Tensor tensor = allocate(dtype, std::move(shape));
  std::copy_n(static_cast<const std::byte *>(data), tensor.byteCount(),
              tensor.mutableValues<std::byte>().data());
  return tensor;
}

Tensor Tensor::view(DType dtype, Shape shape, const void *data,
                    std::shared_ptr<const void> owner) {
  // Model files do not always align their buffers.
  if (reinterpret_cast<uintptr_t>(data) % std::min<size_t>(byteWidth(dtype), 8))
    return copyOf(dtype, std::move(shape), data);
  Tensor tensor;
  tensor.m_present = true;
  tensor.m_dtype = dtype;
  tensor.m_size = elementCount(shape);
  tensor.m_shape = std::move(shape);
  tensor.m_data = {std::move(owner), data};
  return tensor;
}

Tensor Tensor::reshaped(Shape shape) const {
  if (elementCount(shape) != m_size)
    throw Error("a " + shapeText(m_shape) + " tensor cannot be reshaped to " +
                shapeText(shape));
  Tensor tensor = *this;
  if (m_quantization && m_quantization->axis >= 0 &&
      !m_quantization->blockSize) {
    auto moved = std::make_shared<Quantization>(*m_quantization);
    moved->axis = followAxis(m_shape, moved->axis, shape);
    if (moved->axis < 0 && moved->scales.size() > 1)
      throw Error("reshaping " + shapeText(m_shape) + " to " +
                  shapeText(shape) + " loses the quantized axis");
    tensor.m_quantization = std::move(moved);
  }
  tensor.m_shape = std::move(shape);
  return tensor;
}

Tensor Tensor::withQuantization(std::shared_ptr<const Quantization> to) const {
  Tensor tensor = *this;
  tensor.m_quantization = std::move(to);
  return tensor;
}

Tensor Tensor::withQuantizationOf(const Tensor &other) const {
  return withQuantization(other.m_quantization);
}

} // namespace irscope
