#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// The ops that tfl-quantize is told to keep in float.
struct Blocklists {
  explicit Blocklists(const PassOptions &options);
  bool has(mlir::Operation *op) const;

  std::vector<std::string> kinds, names;
};

/// The options of tfl-quantize, which its phases share.
struct QuantizeOptions {
  Blocklists blocked;
  /// Weights are rounded even where float ops read them.
  bool isDynamic;
  bool roundsInFloat;
  /// Each integer op gets a float twin, and a NumericVerify compares the two.
  bool verifies;
  bool logsFailures;
  double tolerance;
};

/// With `keepsSharedScales`, an op that does not rescale keeps the Quantize
/// that it will need to compute in integers.
Rewrite mergeCasts(bool keepsSharedScales);
Rewrite keepConstantsFloat();
Rewrite quantizeConstants(const QuantizeOptions &options);

// What TFLite's kernels for 16-bit activations need.
Rewrite centreWideScales();
Rewrite widenBiases();

/// A copy of a float op, before it, that reads its constants unrounded.
mlir::Operation *createFloatTwin(mlir::RewriterBase &rewriter,
                                 mlir::Operation *op);
bool isFloatTwin(mlir::Operation *op);
void verifyAgainst(mlir::RewriterBase &rewriter, mlir::Operation *op,
                   mlir::Operation *twin, const QuantizeOptions &options);
/// Makes the twins a float model of their own, beside the integer one.
Phase joinFloatTwins();

} // namespace irscope
