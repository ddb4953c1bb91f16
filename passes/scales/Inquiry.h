#pragma once

#include "model/dialect/common/Quantization.h"
#include "passes/inspect/Inspector.h"
#include "passes/scales/Account.h"
#include "passes/scales/Places.h"
#include "passes/scales/ScaleGroups.h"

namespace irscope::scales {

/// What is known of a scale while the rule that set it is sought.
struct Inquiry {
  Timeline &timeline() const { return inspector.timeline(); }
  double scale() const { return grid.scales[channel]; }
  int64_t zeroPoint() const { return grid.zeroPoints[channel]; }
  /// Whether `other` is this scale, as nearly as two converters agree.
  bool isScale(double other) const {
    return std::abs(other - scale()) <= 1e-5 * scale();
  }
  bool isItself(mlir::Value tensor) const;
  /// The tensor itself goes by the name that it has now.
  wire::PhraseT link(mlir::Value tensor) const {
    return isItself(tensor) ? self : places.link(tensor);
  }
  /// Names the rule, and the tensor whose op is marked as the cause.
  Stage conclude(std::string rule, std::string title, mlir::Value cause,
                 std::string tag) const;

  inspection::Inspector &inspector;
  /// The tensor's integers, in the pass that gave them this scale.
  const inspection::Site &site;
  const Places &places;
  wire::PhraseT self;
  /// Of that state; null for storage that only a file's attributes can hold.
  const ScaleGroup *group;
  /// As the tensor is shown, which may be with another sign than it was set.
  const Quantization &grid;
  size_t channel;
  wire::ScaleOriginT &origin;
};

/// Each rule works the scale out again. If that gives this scale, it writes its
/// account and returns true.
bool explainFixed(const Inquiry &inquiry);
bool explainRange(const Inquiry &inquiry);
bool explainFakeQuant(const Inquiry &inquiry);
bool explainBias(const Inquiry &inquiry);
bool explainRecurrent(const Inquiry &inquiry);
bool explainWeights(const Inquiry &inquiry);
/// The last resort: what the scale itself implies.
bool explainImplied(const Inquiry &inquiry);

/// From a range to the scale, the zero point and the nudged range.
void spreadRange(Stage &stage, const Inquiry &inquiry, Range range);
/// What the lowest and highest integers stand for.
void writeReach(Stage &stage, const Inquiry &inquiry, std::string name);
/// A tensor's scale for the inquiry's channel, if it has one.
std::optional<double> scaleAt(const Inquiry &inquiry, mlir::Value value);

} // namespace irscope::scales
