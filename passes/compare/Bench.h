#pragma once

#include "passes/compare/Duet.h"
#include "passes/compare/ErrorSum.h"

#include "llvm/ADT/MapVector.h"

namespace irscope::comparison {

using Tensors = llvm::DenseMap<mlir::Value, Tensor>;

/// What an op gave and what it should have, from the same inputs. Both are f32.
struct LocalError {
  Tensor expected, actual;

  /// A change that adds this error to a tensor.
  Tensor operator()(const Tensor &tensor) const;
};
using LocalErrors = llvm::MapVector<mlir::Value, LocalError>;

/// A model in which faults are planted one at a time, to see what each does to
/// the outputs.
class Bench {
public:
  /// A sample's run without any fault.
  struct Start {
    Interpreter::Trace trace;
    Tensors outputs;
  };
  /// For each output.
  using Effect = std::vector<ErrorSum>;

  Bench(const Interpreter &interpreter, llvm::ArrayRef<mlir::Value> outputs);

  /// The const functions are thread-safe.
  Start start(llvm::ArrayRef<Tensor> inputs) const;
  /// Adds a sample to those that effects are measured against.
  void count(const Start &start);
  void tryFault(const Start &start, const Interpreter::Changes &fault,
                Effect &effect) const;
  /// As ErrorSum::relativeNoise(), averaged over the outputs.
  double noiseOf(const Effect &effect) const;

  /// Runs with `changes`, and with another model's `actual` tensors in place of
  /// its own, so that no error is handed on. Gives those that it computed
  /// otherwise. `allowsRounding` excuses what quantizing them explains.
  LocalErrors localErrors(const Start &start, const Tensors &actual,
                          Interpreter::Changes changes,
                          bool allowsRounding) const;

private:
  const Interpreter &m_interpreter;
  std::vector<mlir::Value> m_outputs;
  Effect m_baseline;
};

/// Below this noise-to-signal ratio lies the rounding of float32 arithmetic.
constexpr double kFloatNoise = 1e-9;

} // namespace irscope::comparison
