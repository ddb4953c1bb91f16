#pragma once

#include "model/tensor/Tensor.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// Tensors whose channels can be multiplied by positive factors without
/// changing what the function computes: constants before them take the factors
/// in, and constants after them take them out again. Channels that must have
/// one factor, such as an Add's, form a lane.
struct ChannelGroup {
  struct Member {
    mlir::Value tensor;
    /// For each channel of its last axis.
    std::vector<unsigned> lanes;
    /// A ReLU6 made it, which a factor passes only while values stay below 6.
    bool isCapped = false;
  };
  /// A constant that takes the factors of a member in, or out.
  struct Carrier {
    mlir::OpOperand *constant;
    unsigned member;
    bool divides;
  };

  /// The lane of each of the constant's values.
  std::vector<unsigned> lanesOf(const Carrier &carrier) const;
  /// There is one factor for each lane, and it is 1 for a pinned lane.
  void multiply(mlir::RewriterBase &rewriter,
                llvm::ArrayRef<double> factors) const;

  /// In program order.
  std::vector<Member> members;
  std::vector<Carrier> carriers;
  /// For each lane, an op that needs its values as they are; or null.
  std::vector<mlir::Operation *> pins;
};

/// Each float activation with a known number of channels is in one group.
std::vector<ChannelGroup> channelGroups(mlir::func::FuncOp function);

} // namespace irscope
