#pragma once

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Operation.h"

namespace irscope {

class Descriptions;

/// How IR is printed for people: large constants are elided. Ops' own printers
/// take them to be valid, so IR that is not gets the generic form.
mlir::OpPrintingFlags briefFlags(bool isValid);
/// The ops in `root` that break their own rules, as some do half-way through a
/// pass.
llvm::DenseSet<mlir::Operation *> invalidOpsIn(mlir::Operation *root);
/// What a constant op folds to, or null. Unlike m_Constant, it allows for an
/// op that is not valid.
mlir::Attribute foldedConstant(mlir::Value value);

/// What the text of one function calls its values, and says of its ops.
class Spelling {
public:
  Spelling(mlir::Operation *function, Descriptions &descriptions)
      : m_function(function), m_descriptions(descriptions) {}

  /// "%3", "%arg0"; empty when the text that the user wrote does not tell.
  std::string nameOf(mlir::Value value);
  /// The op's text without its name, results, types and regions, and with the
  /// values of scalar constants: "slt, %3, 8". Empty when that would only list
  /// what its edges show.
  std::string detailOf(mlir::Operation *op);

private:
  /// Numbering a function takes time, which a model's never needs.
  mlir::AsmState &state();
  bool isPrintable(mlir::Operation *op);
  /// Its first line.
  std::string textOf(mlir::Operation *op);
  std::string operandsOf(mlir::Operation *op);
  std::string attributesOf(mlir::Operation *op);

  mlir::Operation *m_function;
  Descriptions &m_descriptions;
  std::optional<mlir::AsmState> m_state;
  /// Found along with the state.
  llvm::DenseSet<mlir::Operation *> m_invalid;
};

} // namespace irscope
