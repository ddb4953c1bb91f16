#pragma once

#include "model/interp/Bindings.h"
#include "model/interp/Interpreter.h"

#include <deque>

/// Functions, prepared for running. A call of one keeps its values in numbered
/// slots, which the regions inside it share.
namespace irscope::interp {

struct Slot {
  /// Whether it is the same in every run.
  bool invariant = false;
  /// For a variable tensor, this is what it holds at first.
  Tensor constant;
  /// Set for a variable tensor or a constant: the key of its state in a run.
  mlir::Value variable;
};

struct Step {
  explicit Step(mlir::Operation *op) : site(op), binding(bindingOf(op)) {}

  Site site;
  Bound binding;
  llvm::SmallVector<size_t> operands;
  size_t firstResult = 0;
  /// The slots that no later step reads.
  llvm::SmallVector<size_t> lastUses;
  /// In the entry function's own block: what its regions read from outside.
  llvm::SmallVector<size_t, 0> captured;
  /// Whether its results never change, as for weights behind a dequantize.
  bool invariant = false;
  mutable Memo results;
};

/// The one block of a region.
struct Body {
  mlir::Block *block;
  /// The arguments have consecutive slots.
  size_t firstArgument;
  std::vector<std::optional<kernels::Element>> arguments;
  std::deque<Step> steps;
  llvm::SmallVector<size_t> outputs;
};

struct Function {
  mlir::func::FuncOp op;
  std::vector<Slot> slots;
  llvm::DenseMap<mlir::Value, size_t> slotOf;
  /// Without the regions that are not one block.
  std::map<mlir::Region *, Body> bodies;
};

/// Makes a quantized element type f32.
void unquantize(std::optional<kernels::Element> &element);

/// A function, and all that it can call.
class Program {
public:
  /// With `originals`, quantized tensors are planned as float ones.
  explicit Program(mlir::func::FuncOp entry,
                   const Interpreter::Originals *originals = nullptr);

  const Function &entry() const { return m_functions.front(); }
  /// Throws when there is none.
  const Function &named(llvm::StringRef name) const;

  /// Whether an op can hand on anything other than through its results.
  bool hasState() const { return m_hasState; }
  /// The ops whose regions or callees hold one of the values, at any depth.
  llvm::DenseSet<mlir::Operation *>
  opsAround(const Interpreter::Changes &changes) const;

private:
  void link(Function &function);

  std::deque<Function> m_functions;
  llvm::StringMap<const Function *> m_byName;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Operation *, 1>>
      m_calls;
  bool m_hasState = false;
};

} // namespace irscope::interp
