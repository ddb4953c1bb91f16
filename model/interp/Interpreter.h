#pragma once

#include "model/tensor/Tensor.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

#include <map>

namespace irscope {

/// Whether there is a kernel for this kind of op that needs only its operands.
/// Control flow and ops with state run only as part of a function.
bool canEvaluate(mlir::Operation *op);
/// One op's results for these operands.
llvm::Expected<std::vector<Tensor>> evaluate(mlir::Operation *op,
                                             llvm::ArrayRef<Tensor> operands);

/// Whether `op`, which may be null, quantizes, requantizes or dequantizes.
bool isQuantizingCast(mlir::Operation *op);

/// Runs a function of tf and tfl ops, in any mix. It prepares each op once, and
/// must not outlive the function or those that it calls.
class Interpreter {
public:
  /// Sees each input and each op result, constants aside, as it is computed.
  /// That includes the values in regions and called functions, once for each
  /// time that they run, and a variable tensor each time that it is written.
  using Observer = llvm::function_ref<void(mlir::Value, const Tensor &)>;

  /// The float data that rounded constants were made from.
  using Originals = llvm::DenseMap<mlir::Value, Tensor>;
  /// What becomes of inputs, constants or results before anything reads them.
  using Changes =
      llvm::DenseMap<mlir::Value, std::function<Tensor(const Tensor &)>>;
  /// A finished run, with every value of the function kept.
  struct Trace {
    std::vector<Tensor> inputs, slots;
  };

  /// The states of recurrent layers, between two runs.
  using Memory = std::map<const void *, Tensor>;

  explicit Interpreter(mlir::func::FuncOp function);
  /// Runs a quantized function as if nothing were rounded: every quantized
  /// tensor, inputs included, is f32. A constant with no original is
  /// dequantized.
  Interpreter(mlir::func::FuncOp function, const Originals &originals);
  ~Interpreter();

  /// Each run starts from the model's initial state, and several threads may
  /// run at once. An op that cannot be run is named in the error, after
  /// everything before it has been observed.
  llvm::Expected<std::vector<Tensor>> run(llvm::ArrayRef<Tensor> inputs,
                                          Observer observer = {}) const;
  /// The same, but starts from the states in `memory` and leaves them there.
  llvm::Expected<std::vector<Tensor>> resume(llvm::ArrayRef<Tensor> inputs,
                                             Memory &memory,
                                             Observer observer = {}) const;

  llvm::Expected<Trace> trace(llvm::ArrayRef<Tensor> inputs,
                              Observer observer = {}) const;
  /// Repeats a traced run with changes. Only what lies downstream of them is
  /// computed and observed, with any control flow and ops that have state.
  llvm::Error rerun(const Trace &trace, const Changes &changes,
                    Observer observer) const;

private:
  llvm::Error check(llvm::ArrayRef<Tensor> inputs) const;

  struct Prepared;
  std::unique_ptr<Prepared> m_prepared;
};

} // namespace irscope
