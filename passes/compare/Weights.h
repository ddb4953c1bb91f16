#pragma once

#include "passes/compare/Pairing.h"

namespace irscope::comparison {

/// Whether any tensor is quantized or fake-quantized, or a weight is float16.
bool isRounded(mlir::ModuleOp module);

/// Whether an op other than a cast writes a quantized tensor.
bool computesInIntegers(mlir::ModuleOp module);

/// The rounded constants that one op of the later state reads.
struct RoundedWeights {
  struct Constant {
    mlir::Value value;
    /// As the op reads it.
    unsigned operand;
    /// Absent when the earlier state has nothing that it is a rounding of.
    Tensor original;
    /// The operand that holds it in the earlier state, or null.
    mlir::Value partner;
    /// What the constant behind it stands for. Kept only beside an original.
    Tensor numbers;

    /// Its real values.
    Tensor rounded() const;
  };

  mlir::Operation *reader;
  /// The weights come before the bias.
  llvm::SmallVector<Constant, 2> constants;
};

/// Finds each one's original among the operands of the reader's partner, and
/// checks it by value.
std::vector<RoundedWeights> roundedWeights(const Duet &duet,
                                           const Pairing &pairing);

/// Throws when most paired layers' weights have nothing in common, as after
/// another training. Else says whether any have something in common.
bool checkKinship(const Duet &duet, const Pairing &pairing);

/// Whether both hold a constant with the same values, in any order.
bool haveCommonConstant(const Duet &duet);

/// Whether a later layer's weights have the signs of an earlier constant in
/// TensorFlow's layout, which has the output channels last.
bool haveTurnedWeights(const Duet &duet);

/// The axis along which the channels of its reader's result lie.
ChannelAxis channelAxisOf(const RoundedWeights &weights,
                          const RoundedWeights::Constant &constant);

} // namespace irscope::comparison
