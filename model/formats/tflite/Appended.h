#pragma once

// The bytes that none of a model's fields refers to: buffers that nothing uses,
// and after the flatbuffer a zip of labels, a signature or an accelerator's
// program.

#include "model/formats/tflite/Source.h"

#include "mlir/IR/BuiltinOps.h"

namespace irscope::tflite {

struct Appended {
  /// In the file that it came from.
  uint64_t offset = 0;
  llvm::StringRef bytes;

  /// The same as a buffer's data, which is how the JSON form holds it.
  std::string asBuffer() const;
};

/// Keeps a file's appended parts on its module.
void keepAppended(Source &source, mlir::ModuleOp module);
llvm::Expected<std::vector<Appended>> keptAppended(mlir::ModuleOp module);

/// Keeps the data of the buffers that no tensor or metadata has.
void keepUnusedBuffers(Source &source, mlir::ModuleOp module);
std::vector<llvm::StringRef> keptUnusedBuffers(mlir::ModuleOp module);

/// Continues a file that has `position` bytes so far.
llvm::Error writeAppended(llvm::ArrayRef<Appended> parts, mlir::ModuleOp module,
                          bool isUnchanged, uint64_t position,
                          llvm::raw_ostream &out);

} // namespace irscope::tflite
