#pragma once

#include "model/capture/Capture.h"
#include "model/wire/Timeline_generated.h"
#include "passes/rewrite/Editor.h"

namespace irscope {

/// The place of `kind` in a step's kinds, to which it is added if it is new.
uint32_t kindIndex(wire::StepT &step, llvm::StringRef kind);

/// Notes which ops each rewrite of a pass makes, changes and removes. Like the
/// diff, it calls an op changed only if something that is shown of it differs.
/// A rewrite costs time in proportion to the ops that it touched.
class Journal {
public:
  /// Hashes of all that is shown of an op.
  struct Print {
    struct Operand {
      uint64_t content = 0, producer = 0;
      unsigned port = 0;
    };
    llvm::StringRef kind;
    uint64_t attributes = 0, results = 0;
    llvm::SmallVector<Operand, 3> operands;
  };
  struct Prints {
    std::unordered_map<uint64_t, Print> ops;
    /// Of ops with very many results: the hash of each, and of them all.
    llvm::DenseMap<uint64_t, uint64_t> results;
  };

  /// An op with more results or inputs is looked at only where they changed.
  static constexpr size_t kManyValues = 64;

  /// Events go into `step`. `prints` are the module's, or else empty.
  Journal(mlir::ModuleOp module, const Lineages &lineages, wire::StepT &step,
          Prints prints);
  Prints takePrints() && {
    return {std::move(m_prints), std::move(m_resultHashes)};
  }

  void note(uint32_t rewrite, llvm::ArrayRef<mlir::Operation *> touched,
            llvm::ArrayRef<uint64_t> removed, uint64_t heir,
            const Rewired &rewired = Rewired());

private:
  using Suspects = llvm::SetVector<mlir::Operation *>;
  using Visit = llvm::function_ref<void(uint64_t id, Print)>;

  uint64_t idOf(mlir::Operation *op) const;
  uint64_t idOf(mlir::BlockArgument argument) const;
  Print::Operand printOf(mlir::Value operand) const;
  /// Of an op's results, or of a function's inputs, those that may differ.
  mlir::ValueRange suspectValuesOf(mlir::Operation *op) const;
  uint64_t hashResults(mlir::Operation *op);
  /// Without its operands.
  Print headOf(mlir::Operation *op);
  /// A function has a print for each input, and its return one for each output.
  void forEachPrint(mlir::Operation *op, Visit visit);
  /// Where a value comes from, looking through ops that came or went; 0 for a
  /// constant.
  uint64_t rootOf(uint64_t producer) const;
  bool isSame(const Print::Operand &was, const Print::Operand &now) const;
  /// These three say whether the op's readers may differ too.
  bool record(uint64_t id, const Print &was, const Print &now,
              uint32_t operands);
  bool compare(uint64_t id, Print now);
  /// For a wide op whose other operands are as they were.
  bool compareSome(mlir::Operation *op, llvm::ArrayRef<unsigned> indices);
  void suspectSource(mlir::OpOperand &use, Suspects &suspects);

  const Lineages &m_lineages;
  wire::StepT &m_step;
  std::unordered_map<uint64_t, Print> m_prints;
  llvm::DenseMap<uint64_t, uint64_t> m_resultHashes;
  // Of the rewrite in hand.
  uint32_t m_rewrite = 0;
  llvm::DenseMap<uint64_t, Print> m_cameOrWent;
  /// For ops with very many results or inputs, which are suspect only because
  /// of these few.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Value>> m_sources;
};

} // namespace irscope
