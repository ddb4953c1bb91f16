#pragma once

#include "model/interp/Interpreter.h"
#include "model/interp/Program.h"

#include "llvm/ADT/StringSet.h"

namespace irscope::interp {

/// An error that already names the op at fault.
struct OpError : Error {
  using Error::Error;
};

/// What a hash table has been given.
struct HashTable {
  Tensor values;
  /// From a key's bytes to its position among the values.
  llvm::StringMap<int64_t> positions;
};

/// One run of a program, on one thread, with all of the state that it changes.
class Run {
public:
  using Tensors = std::vector<Tensor>;

  Run(const Program &program, Interpreter::Observer observer)
      : m_program(program), m_observer(observer) {}

  Tensors call(const Function &function, Tensors arguments);
  Tensors call(llvm::StringRef function, Tensors arguments) {
    return call(m_program.named(function), std::move(arguments));
  }
  /// Each of these calls the entry function.
  Tensors resume(const Tensors &inputs, Interpreter::Memory &memory);
  Interpreter::Trace trace(const Tensors &inputs);
  void rerun(const Interpreter::Trace &trace,
             const Interpreter::Changes &changes);

  /// Runs a region of the op that is being executed.
  Tensors enter(mlir::Region &region, Tensors arguments);
  /// Calls `iteration` until it returns false. Throws when the run has done
  /// too much work for that to be expected.
  void repeat(llvm::function_ref<bool()> iteration);

  /// Gives a variable tensor new contents. Any other value stays as it is.
  void update(mlir::Value variable, const Tensor &contents);
  /// Where an op in a loop keeps what it has built from `sources`, until they
  /// change. Null outside loops.
  Memo *memoInLoop(const Site &site, const Tensors &sources);

  /// Resources, by their handle's text.
  llvm::StringMap<Tensor> variables;
  llvm::StringMap<HashTable> tables;
  /// The functions that a tfl.call_once has run.
  llvm::StringSet<> initializers;

private:
  struct Frame {
    const Function &function;
    Tensors values;
    /// In a rerun: the slots that are not what they were, and those of them
    /// that are constants.
    std::vector<bool> isChanged;
    std::map<size_t, Tensor> constants;
  };
  struct LoopMemo {
    Tensors sources;
    std::unique_ptr<Memo> memo;
  };

  const Tensor &valueIn(size_t slot) const;
  void define(mlir::Value value, size_t slot, Tensor tensor);
  void perform(const Step &step);
  void changeConstants();
  bool isInEntry() const { return m_depth == 1; }
  bool readsChange(const Step &step) const;
  bool isUntouched(const Step &step) const;
  bool reuse(const Step &step);
  const Site &siteFor(const Step &step);

  const Program &m_program;
  Interpreter::Observer m_observer;
  Frame *m_frame = nullptr;
  int m_depth = 0, m_loops = 0;
  int64_t m_calls = 0;
  double m_work = 0;
  /// Node-based, since operands point into it.
  Interpreter::Memory m_states;
  /// Whether a state that starts as a plain constant is kept too.
  bool m_keepsAllStates = false;
  llvm::DenseMap<const Site *, LoopMemo> m_loopMemos;

  Tensors *m_recording = nullptr;
  /// In a rerun: the entry function's slots as they were.
  const Tensors *m_recorded = nullptr;
  const Interpreter::Changes *m_changes = nullptr;
  llvm::DenseSet<mlir::Operation *> m_aroundChanges;
  /// Of ops whose weights have changed, and must be prepared again.
  std::map<const Step *, Site> m_freshSites;
};

} // namespace irscope::interp
