#include "passes/explain/Grid.h"

#include "model/wire/Describe.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"

#include <cmath>

using namespace mlir;

namespace irscope::explanation {
namespace {

std::optional<Grid> gridOf(quant::QuantizedType scale) {
  // The converter gives a tensor that was always 0 a range of 1e-6.
  constexpr double kNarrowest = 1e-5;
  auto uniform = dyn_cast_or_null<quant::UniformQuantizedType>(scale);
  if (!uniform)
    return std::nullopt;
  Grid grid{uniform.getScale(),
            uniform.getStorageTypeMin() - uniform.getZeroPoint(),
            uniform.getStorageTypeMax() - uniform.getZeroPoint()};
  return grid.width() > kNarrowest ? std::optional(grid) : std::nullopt;
}

} // namespace

std::optional<Grid> Grid::read(Value operand) {
  return gridOf(scaleRead(operand));
}

std::optional<Grid> Grid::written(Operation *op) {
  if (op->getNumResults() == 0)
    return std::nullopt;
  quant::QuantizedType scale = scaleOf(op->getResult(0));
  return gridOf(scale ? scale : scaleWritten(op->getResult(0)));
}

std::string Grid::text() const { return rangeText({low(), high()}); }

std::string roundText(double number) {
  return number >= 10 && number < 1e6 ? std::to_string(std::lround(number))
                                      : wire::numberText(number, 2);
}

std::string levelsText(double levels) {
  return levels < 1.5
             ? "a single level"
             : "only " + std::to_string(std::lround(levels)) + " levels";
}

} // namespace irscope::explanation
