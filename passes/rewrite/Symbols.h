#pragma once

#include "mlir/IR/SymbolTable.h"

namespace irscope {

/// Symbols and their uses, which MLIR finds by searching the module each time.
/// It learns a table when it is first asked, and forgets all once an edit
/// concerns a symbol.
class Symbols {
public:
  using Uses = llvm::ArrayRef<mlir::SymbolTable::SymbolUse>;

  /// In the nearest table around `from`; null when it is not there.
  mlir::Operation *find(mlir::Operation *from, mlir::FlatSymbolRefAttr name);
  /// Within the symbol's own table. Nothing when an op of an unknown dialect
  /// may hide some. They last until the next edit.
  std::optional<Uses> usesOf(mlir::Operation *symbol);

  /// It is new, or was changed in place.
  void noteEdited(mlir::Operation *op);
  void noteErased(mlir::Operation *op);
  void forget();

private:
  struct Table {
    llvm::DenseMap<mlir::Attribute, mlir::Operation *> symbols;
    llvm::DenseMap<mlir::Attribute,
                   llvm::SmallVector<mlir::SymbolTable::SymbolUse, 1>>
        uses;
    bool hasAllUses = false;
  };
  /// An op's own name, then those that it refers to.
  using Names = llvm::SmallVector<mlir::Attribute, 2>;

  static Names namesOf(mlir::Operation *op);
  const Table &tableOf(mlir::Operation *owner);

  llvm::DenseMap<mlir::Operation *, Table> m_tables;
  /// Of the ops that the tables mention.
  llvm::DenseMap<mlir::Operation *, Names> m_names;
};

} // namespace irscope
