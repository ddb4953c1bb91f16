#pragma once

#include "passes/timeline/Timeline.h"

#include "llvm/Support/Error.h"

namespace irscope::inspection {

/// A tensor at one step.
struct Site {
  wire::StepId step;
  wire::Port port;
  std::shared_ptr<const State> state;
  mlir::Value value;

  /// Another value of the same state, still known by this port.
  Site at(mlir::Value other) const { return {step, port, state, other}; }
};

/// Throws when the step has no state.
StatePtr stateAt(Timeline &timeline, wire::StepId step);
/// Throws when the step has no state, or no such tensor.
Site siteOf(Timeline &timeline, wire::StepId step, wire::Port port);
/// The same tensor at another step: the same op's result, or the operand that
/// plays the same part, wherever it has moved.
std::optional<Site> counterpart(Timeline &timeline, const Site &site,
                                wire::StepId step);
/// The end of the pass before, if there is one.
std::optional<wire::StepId> passBefore(Timeline &timeline, wire::StepId step);
/// The same tensor at the end of the pass before, if it is there.
std::optional<Site> passBefore(Timeline &timeline, const Site &site);

/// The operand of the quantize or dequantize op that makes `value`, or null.
mlir::Value quantizedFrom(mlir::Value value);
mlir::Value dequantizedFrom(mlir::Value value);
/// The value that holds this one's integers: itself, what it was dequantized
/// from, or what it is at once quantized to; or null.
mlir::Value carrierOf(mlir::Value value);
/// Names a computed tensor by the op that computes it, since the quantize and
/// dequantize ops around it come and go.
Site anchored(Site site);
/// Whether `value` is a constant, or made by a few ops from constants alone.
bool isWeight(mlir::Value value);

/// Where the tensor is quantized: at its own step, or else at the last.
std::optional<Site> quantizedTwin(Timeline &timeline, const Site &site);
/// Where a quantized tensor was last float.
std::optional<Site> floatTwin(Timeline &timeline, const Site &quantized);

} // namespace irscope::inspection
