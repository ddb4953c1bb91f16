#include "model/tensor/Strided.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace irscope {
namespace {

template <int64_t Width>
void copyRows(const RowWalk &walk, const std::byte *from, std::byte *to) {
  int64_t length = walk.length();
  int64_t fromStep = walk.firstStep(), toStep = walk.secondStep();
  walk.forEach([=](int64_t source, int64_t target) {
    if (fromStep == 1 && toStep == 1) {
      std::memcpy(to + target * Width, from + source * Width, length * Width);
      return;
    }
    for (int64_t i = 0; i < length; ++i)
      std::memcpy(to + (target + i * toStep) * Width,
                  from + (source + i * fromStep) * Width, Width);
  });
}

} // namespace

Shape rowMajorStrides(const Shape &shape) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(),
                      int64_t(1), std::multiplies());
  return strides;
}

Shape broadcastShapes(const Shape &left, const Shape &right) {
  bool leftIsLonger = left.size() >= right.size();
  Shape shape = leftIsLonger ? left : right;
  const Shape &shorter = leftIsLonger ? right : left;
  auto size = shape.end() - shorter.size();
  for (int64_t other : shorter) {
    if (*size == 1)
      *size = other;
    else if (other != 1 && other != *size)
      throw Error("the shapes " + shapeText(left) + " and " + shapeText(right) +
                  " do not broadcast");
    ++size;
  }
  return shape;
}

Shape broadcastStrides(const Shape &from, const Shape &to) {
  if (broadcastShapes(from, to) != to)
    throw Error("a " + shapeText(from) + " tensor does not broadcast to " +
                shapeText(to));
  Shape strides = rowMajorStrides(from);
  for (size_t i = 0; i < from.size(); ++i)
    if (from[i] == 1)
      strides[i] = 0;
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return strides;
}

RowWalk::RowWalk(const Shape &shape, const Shape &firstStrides,
                 const Shape &secondStrides) {
  int64_t count = elementCount(shape);
  if (count == 0)
    return;
  for (size_t i = 0; i < shape.size(); ++i) {
    Axis axis{shape[i], firstStrides[i], secondStrides[i]};
    if (axis.size == 1)
      continue;
    if (!m_outer.empty() && m_outer.back().first == axis.size * axis.first &&
        m_outer.back().second == axis.size * axis.second) {
      axis.size *= m_outer.back().size;
      m_outer.pop_back();
    }
    m_outer.push_back(axis);
  }
  if (!m_outer.empty()) {
    m_row = m_outer.back();
    m_outer.pop_back();
  }
  m_rows = count / m_row.size;
}

void copyStrided(const Shape &shape, const Tensor &from, const Strided &source,
                 Tensor &to, const Strided &target) {
  // An empty tensor may have no address to add an offset to.
  if (elementCount(shape) == 0)
    return;
  RowWalk walk(shape, source.strides, target.strides);
  auto width = int64_t(byteWidth(from.dtype()));
  auto *copy = width == 1   ? copyRows<1>
               : width == 2 ? copyRows<2>
               : width == 4 ? copyRows<4>
               : width == 8 ? copyRows<8>
                            : copyRows<16>;
  copy(walk, from.bytes().data() + source.offset * width,
       to.mutableValues<std::byte>().data() + target.offset * width);
}

void copyRun(const Tensor &from, int64_t source, Tensor &to, int64_t target,
             int64_t count) {
  size_t width = byteWidth(from.dtype());
  std::copy_n(from.bytes().data() + source * width, count * width,
              to.mutableValues<std::byte>().data() + target * width);
}

Tensor withOwnText(const Tensor &tensor) {
  if (tensor.dtype() != DType::String)
    return tensor;
  struct Storage {
    std::string text;
    std::vector<std::string_view> views;
  };
  auto storage = std::make_shared<Storage>();
  double bytes = 0;
  for (std::string_view view : tensor.values<std::string_view>())
    bytes += double(view.size());
  requireMemory(bytes, "its text");
  storage->text.reserve(size_t(bytes));
  for (std::string_view view : tensor.values<std::string_view>()) {
    storage->views.emplace_back(storage->text.data() + storage->text.size(),
                                view.size());
    storage->text += view;
  }
  return Tensor::view(DType::String, tensor.shape(), storage->views.data(),
                      storage);
}

Tensor gatherStrided(const Tensor &from, const Shape &shape,
                     const Strided &source) {
  if (from.quantization() && from.quantization()->scales.size() > 1)
    throw Error("a tensor with several scales cannot be rearranged");
  Tensor to = Tensor::allocate(from.dtype(), shape);
  copyStrided(shape, from, source, to, {rowMajorStrides(shape)});
  return withOwnText(to).withQuantizationOf(from);
}

Tensor transpose(const Tensor &tensor, const Shape &permutation) {
  Shape axes(tensor.rank());
  std::iota(axes.begin(), axes.end(), 0);
  if (!std::ranges::is_permutation(permutation, axes))
    throw Error("the permutation does not name each axis of a " +
                shapeText(tensor.shape()) + " tensor once");
  Shape strides = rowMajorStrides(tensor.shape()), shape;
  Strided source;
  for (int64_t axis : permutation) {
    shape.push_back(tensor.shape()[axis]);
    source.strides.push_back(strides[axis]);
  }
  const Quantization *quantization = tensor.quantization();
  if (!quantization || quantization->axis < 0 || quantization->blockSize)
    return gatherStrided(tensor, shape, source);
  auto moved = std::make_shared<Quantization>(*quantization);
  moved->axis =
      std::ranges::find(permutation, moved->axis) - permutation.begin();
  return gatherStrided(tensor.withQuantization(nullptr), shape, source)
      .withQuantization(std::move(moved));
}

Tensor broadcastTo(const Tensor &tensor, const Shape &shape) {
  if (tensor.shape() == shape)
    return tensor;
  elementCount(shape); // Refuses a negative size.
  return gatherStrided(tensor, shape,
                       {broadcastStrides(tensor.shape(), shape)});
}

} // namespace irscope
