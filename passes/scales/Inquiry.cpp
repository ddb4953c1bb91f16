#include "passes/scales/Inquiry.h"

#include "passes/quant/Casts.h"

namespace irscope::scales {

bool Inquiry::isItself(mlir::Value tensor) const {
  return originOf(tensor) == originOf(site.value);
}

Stage Inquiry::conclude(std::string rule, std::string title, mlir::Value cause,
                        std::string tag) const {
  origin.rule = std::move(rule);
  if (cause) {
    origin.cause = link(cause).tensor.op();
    origin.tag = std::move(tag);
  }
  return {origin.stages, std::move(title)};
}

void writeReach(Stage &stage, const Inquiry &inquiry, std::string name) {
  auto low = double(inquiry.grid.storageMin - inquiry.zeroPoint());
  auto high = double(inquiry.grid.storageMax - inquiry.zeroPoint());
  stage.range(std::move(name), "scale × (" + interval(low, high) + ")",
              inquiry.scale() * low, inquiry.scale() * high);
}

void spreadRange(Stage &stage, const Inquiry &inquiry, Range range) {
  auto lowest = double(inquiry.grid.storageMin);
  auto highest = double(inquiry.grid.storageMax);
  auto zeroPoint = double(inquiry.zeroPoint());
  if (inquiry.isScale((range.max - range.min) / (highest - lowest))) {
    stage << " The range is spread over the " + figure(highest - lowest) +
                 " steps from " + figure(lowest) + " to " + figure(highest) +
                 ". Rounding the zero point nudges it.";
    stage.equation("scale",
                   "(" + figure(range.max) + " − " + factor(range.min) +
                       ") / " + figure(highest - lowest),
                   inquiry.scale());
    double exact = lowest - range.min / inquiry.scale();
    stage.equation("zero point",
                   "round(" + figure(lowest) + " − " + factor(range.min) +
                       " / scale)" +
                       (std::abs(exact - zeroPoint) > 1 ? ", clamped" : ""),
                   zeroPoint);
  } else if (double largest = std::max(-range.min, range.max);
             zeroPoint == 0 && inquiry.isScale(largest / highest)) {
    stage << " The grid is symmetric, so the larger magnitude becomes " +
                 figure(highest) + ".";
    stage.equation("scale", figure(largest) + " / " + figure(highest),
                   inquiry.scale());
    stage.equation("zero point", "", 0);
  } else {
    stage << " That is next to nothing, so it is widened by a margin that "
             "keeps the scale above 0.";
    stage.equation("scale", "", inquiry.scale());
    stage.equation("zero point", "", zeroPoint);
  }
  writeReach(stage, inquiry, "nudged range");
}

std::optional<double> scaleAt(const Inquiry &inquiry, mlir::Value value) {
  mlir::Value integers = inspection::carrierOf(value);
  if (!integers)
    return std::nullopt;
  std::vector<double> scales = quantizationOf(integers)->scales;
  return scales[inquiry.channel % scales.size()];
}

} // namespace irscope::scales
