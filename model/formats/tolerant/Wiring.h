#pragma once

#include "model/formats/tolerant/Translation.h"

#include "mlir/IR/Operation.h"

namespace irscope::tolerant {

/// What MLIR's parser made of a translation, by places in the user's text.
struct Parsed {
  /// By the place of its name.
  llvm::DenseMap<const char *, mlir::Operation *> ops;
  /// The first value of each name, by the place that defines it.
  llvm::DenseMap<const char *, mlir::Value> values;
  /// They have the types with which known ops use foreign values.
  std::vector<mlir::Value> standIns;
  mlir::MLIRContext *context = nullptr;
};

using Locate = llvm::function_ref<mlir::Location(const char *)>;

/// Gives foreign ops their operands, arguments and types, and puts their values
/// in the place of the stand-ins.
llvm::LogicalResult wireUp(const Translation &translation, const Tokens &tokens,
                           const Parsed &parsed, Locate locate);

} // namespace irscope::tolerant
