#include "passes/scales/Products.h"

#include "model/dialect/tfl/LayerOps.h"
#include "model/interp/LayerOps.h"
#include "model/tensor/Visit.h"

#include "llvm/Support/FormatVariadic.h"

namespace irscope::scales {
namespace {

std::string spanText(const char *noun, int64_t first, int64_t count) {
  if (count == 1)
    return llvm::formatv("{0} {1}", noun, first);
  return llvm::formatv("{0}s {1} to {2}", noun, first, first + count - 1);
}

Products denseProducts(const interp::Call &call, int64_t place) {
  const Tensor &input = call[0], &weights = call[1];
  int64_t units = weights.shape()[0], depth = weights.shape()[1];
  int64_t row = place / units, unit = place % units;
  Products products;
  for (int64_t i = 0; i < depth; ++i)
    products.terms.emplace_back(row * depth + i,
                                storedAt(input, row * depth + i),
                                storedAt(weights, unit * depth + i));
  products.description =
      llvm::formatv("Row {0} of the weights meets {1} inputs.", unit, depth);
  return products;
}

Products windowProducts(const interp::Call &call, const Shape &element) {
  const Tensor &input = call[0], &weights = call[1];
  const Shape &image = input.shape(), &filter = weights.shape();
  kernels::Window window = interp::windowOf(call);
  kernels::Sweep down = window.sweep(0, image[1], filter[1]);
  kernels::Sweep across = window.sweep(1, image[2], filter[2]);
  int32_t zeroPoint = kernels::Affine(input).zeroPoint;

  // A depthwise convolution has a group for each input channel.
  bool isDepthwise = llvm::isa<tfl::DepthwiseConv2DOp>(call.op());
  int64_t channel = element[3], depth = isDepthwise ? 1 : filter[3];
  int64_t outputs = filter[isDepthwise ? 3 : 0], groups = image[3] / depth;
  int64_t first = channel / (outputs / groups) * depth;

  Products products;
  for (int64_t tap = 0; tap < down.taps * across.taps; ++tap) {
    int64_t y = down.position(element[1], tap / across.taps);
    int64_t x = across.position(element[2], tap % across.taps);
    bool isInside = down.holds(y) && across.holds(x);
    int64_t pixel = placeOf(image, {element[0], y, x, first});
    int64_t weight = isDepthwise
                         ? tap * outputs + channel
                         : (channel * down.taps * across.taps + tap) * depth;
    for (int64_t i = 0; i < depth; ++i)
      products.terms.emplace_back(isInside ? pixel + i : -1,
                                  isInside ? storedAt(input, pixel + i)
                                           : zeroPoint,
                                  storedAt(weights, weight + i));
  }
  products.description = llvm::formatv(
      "Filter {0} lays its {1}×{2} window over {3} of the input.", channel,
      down.taps, across.taps, spanText("channel", first, depth));
  if (down.dilation > 1 || across.dilation > 1)
    products.description +=
        llvm::formatv(" Its taps are {0} down and {1} across from each other.",
                      down.dilation, across.dilation);
  if (auto padded = std::ranges::count(products.terms, -1, &wire::Term::place))
    products.description +=
        llvm::formatv(" The padding, which stands for 0 and adds nothing, is "
                      "in {0} of the {1} products.",
                      padded, products.terms.size());
  return products;
}

} // namespace

int64_t storedAt(const Tensor &tensor, int64_t place) {
  return visitAmong<int8_t, uint8_t, int16_t, int32_t, int64_t>(
      tensor.dtype(),
      [&]<class T> { return int64_t(tensor.values<T>()[place]); });
}

int64_t placeOf(const Shape &shape, const Shape &coordinates) {
  int64_t place = 0;
  for (auto [size, at] :
       llvm::zip(shape, llvm::ArrayRef(coordinates).take_back(shape.size())))
    place = place * size + (size == 1 ? 0 : at);
  return place;
}

Products productsOf(const interp::Call &call, const Shape &resultShape,
                    const Shape &element) {
  return llvm::isa<tfl::FullyConnectedOp>(call.op())
             ? denseProducts(call, placeOf(resultShape, element))
             : windowProducts(call, element);
}

} // namespace irscope::scales
