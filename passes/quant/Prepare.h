#pragma once

#include "passes/quant/Phases.h"
#include "passes/quant/Scales.h"

namespace irscope {

/// The options of tfl-prepare-quantize, which its phases share.
struct PrepareOptions {
  /// Whether scales may be chosen for this block's constants and fixed
  /// results. If not, only those that it has are passed along.
  bool infersScales(mlir::Block &block) const;

  Storage activations;
  bool postTraining;
  bool perChannel;
  /// The model's own casts say exactly what is to be quantized.
  bool castsAreFinal;
  /// Functions whose inputs get `inputRanges`.
  std::vector<std::string> allowlist;
  /// "min|max" for each input.
  std::vector<std::string> inputRanges;
  bool setsInputRanges;
};

/// The scale of an activation that was seen to lie in these ranges.
mlir::quant::QuantizedType activationScale(mlir::MLIRContext *context,
                                           const Storage &storage,
                                           std::vector<Range> ranges,
                                           int axis = -1);

/// Gives one op's constants their scales: weights, if `infers`, and then
/// biases.
void scaleConstantsOf(mlir::Operation *op, Recorder &recorder, bool infers,
                      const PrepareOptions &options);
/// The rewrites that it applies.
std::vector<Rewrite> constantRewrites();
/// Gives a constant operand the scale that covers its values.
Outcome scaleByValues(mlir::OpOperand &use, mlir::RewriterBase &rewriter,
                      const Storage &storage, bool symmetric, int axis = -1);

// The phases, in order.
Phase widenHalfConstants(const PrepareOptions &options);
Phase dropRedundantRanges(const PrepareOptions &options);
Phase adoptCasts(const PrepareOptions &options);
Phase scaleInputs(const PrepareOptions &options);
Phase scaleRecurrentLayers(const PrepareOptions &options);
Phase scaleRanges(const PrepareOptions &options);
Phase copySharedConstants(const PrepareOptions &options);
Phase propagateScales(const PrepareOptions &options);
Phase scaleIntermediates(const PrepareOptions &options);
Phase scaleConstants(const PrepareOptions &options);

} // namespace irscope
