#pragma once

#include "model/formats/dump/Steps.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/OwningOpRef.h"

namespace irscope::dump {

/// Makes modules of a dump's prints. Their large constants are resources that
/// have no data until loadWeights() is called.
class Assembler {
public:
  Assembler(const Dump &dump, mlir::MLIRContext &context);

  /// Puts the pieces into `module`, in order, and does not verify it. Null
  /// after an error diagnostic.
  mlir::OwningOpRef<mlir::ModuleOp>
  assemble(mlir::OwningOpRef<mlir::ModuleOp> module,
           llvm::ArrayRef<Piece> pieces);
  /// Each weight is read once, and stays for as long as the context.
  llvm::Error loadWeights(mlir::ModuleOp module);

  /// For each print, the file that the parser's own locations name. Their lines
  /// count from the print's start.
  llvm::ArrayRef<std::string> printNames() const { return m_printNames; }
  /// Null unless `name` is one of those.
  const Print *printNamed(llvm::StringRef name) const;

private:
  struct Resource {
    mlir::DenseResourceElementsHandle handle;
    /// Nothing once they have been read, or if they were elided.
    std::optional<Extent> digits;
  };

  mlir::OwningOpRef<mlir::ModuleOp> parse(size_t print);
  Resource &resourceNamed(llvm::StringRef name);
  void shareResources(mlir::Operation *op);

  const Dump &m_dump;
  mlir::MLIRContext &m_context;
  std::vector<std::string> m_printNames;
  llvm::StringMap<Resource> m_resources;
};

} // namespace irscope::dump
