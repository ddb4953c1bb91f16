#pragma once

#include "passes/compare/Duet.h"
#include "passes/compare/ErrorSum.h"

namespace irscope::comparison {

/// Two computed tensors that should hold the same values.
struct TensorPair {
  mlir::Value earlier, later;
  ChannelAxis axis;
  /// In a loop, only the last iteration is compared.
  bool isRepeated = false;
};

struct Unpaired {
  mlir::Value value;
  bool isLater;
  /// "no partner", "its partner is 1x8x8x4".
  std::string reason;
};

struct Pairing {
  /// In the order in which the later state computes them, inputs first.
  std::vector<TensorPair> tensors;
  std::vector<Unpaired> unpaired;
};

/// Pairs the tensors that the first sample computes, by their ops' identities.
/// An op that absorbed others stands for the last of them, and one that
/// replaced another for the tensor that its reader used to read.
Pairing pairTensors(const Duet &duet);

bool isFakeQuant(mlir::Operation *op);
/// The tensor that `value` is a quantized or dequantized form of, or a range
/// for; else itself.
mlir::Value uncast(mlir::Value value);
/// What a sentence calls that tensor: "conv1's result".
std::string called(mlir::Value value);

} // namespace irscope::comparison
