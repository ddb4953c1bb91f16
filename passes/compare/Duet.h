#pragma once

#include "model/interp/Interpreter.h"
#include "model/interp/Samples.h"
#include "model/wire/Timeline_generated.h"
#include "passes/timeline/State.h"

namespace irscope::comparison {

/// The value, or else its error thrown.
template <class T> T orThrow(llvm::Expected<T> value) {
  if (!value)
    throw Error(llvm::toString(value.takeError()));
  return std::move(*value);
}

/// One of two states that are compared.
struct Side {
  /// `title` is what a message calls it: "step 3", "int8.tflite".
  Side(StatePtr state, const wire::SourceT &source, std::string title);

  /// Thread-safe. Throws a sentence that starts with the title.
  std::vector<Tensor> run(llvm::ArrayRef<Tensor> inputs,
                          Interpreter::Observer observer = {}) const;
  mlir::Value output(size_t index) const;

  StatePtr state;
  std::string title;
  mlir::func::FuncOp function;
  Interpreter interpreter;
};

/// Two states, ready to run on the same samples. Their inputs and outputs are
/// paired by name, else by position.
class Duet {
public:
  struct Inputs {
    /// Each in its own model's order and types.
    std::vector<Tensor> earlier, later;
    /// `later`, before any was quantized.
    std::vector<Tensor> real;
  };

  /// Throws when their inputs or outputs do not correspond, or the source's
  /// data does not fit them.
  Duet(StatePtr earlier, StatePtr later, const wire::SourceT &source,
       std::string earlierTitle = "the earlier state",
       std::string laterTitle = "the later state");
  ~Duet();

  const Side &earlier() const { return m_earlier; }
  const Side &later() const { return m_later; }
  size_t samples() const { return m_samples.size(); }
  std::vector<int64_t> labels() const { return m_samples.labels(); }
  /// Thread-safe.
  Inputs inputsAt(size_t sample) const;

  /// For each input or output of the later state, the earlier one's index. An
  /// output that has no partner has -1.
  llvm::ArrayRef<int> inputPartners() const { return m_inputPartners; }
  llvm::ArrayRef<int> outputPartners() const { return m_outputPartners; }

  /// Throws "A and B do not correspond: " and the reason.
  [[noreturn]] void refuse(const llvm::Twine &reason) const;

private:
  struct Wishes;

  void pairInputs();
  void pairOutputs();
  void loadSamples(const wire::SourceT &source);

  Side m_earlier, m_later;
  std::unique_ptr<Wishes> m_wishes;
  std::vector<int> m_inputPartners, m_outputPartners;
  Samples m_samples;
  bool m_areSamplesLater = false;
};

} // namespace irscope::comparison
