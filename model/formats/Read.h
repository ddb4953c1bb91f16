#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irscope {

struct ReadOptions {
  /// Which part of a text with `// -----` lines.
  unsigned chunk = 0;
  llvm::StringMap<std::vector<int64_t>> inputShapes;
  /// Where a TensorFlow graph is cut: tensors by name. Empty: they are
  /// inferred.
  std::vector<std::string> inputNodes, outputNodes;
  /// Which of a SavedModel's is read; empty for its default.
  std::string signature;
  /// A GraphDebugInfo file; empty for the one beside the model.
  std::string debugInfo;
};

struct ReadResult {
  /// Null after an error diagnostic that gives the cause.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  llvm::StringRef format;
  unsigned chunks = 1;
  /// A pipeline that the file names, as a crash reproducer or a lit test does.
  std::string offeredPipeline = {};
  /// Of a module that is view-only: the IR that it was read from.
  std::string originalText = {};
};

/// Reads a model of any kind, which is told from its content and not its name.
ReadResult readModel(llvm::StringRef path, mlir::MLIRContext &context,
                     const ReadOptions &options);
/// The same for the bytes of one file.
ReadResult readModel(const std::shared_ptr<llvm::MemoryBuffer> &file,
                     mlir::MLIRContext &context, const ReadOptions &options);

/// Fits a module that another program wrote, and that verifies, to our passes
/// and writers. readModel() has done so.
void adoptModule(mlir::ModuleOp module);

} // namespace irscope
