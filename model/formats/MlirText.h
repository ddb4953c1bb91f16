#pragma once

#include "model/formats/Read.h"

#include "llvm/Support/MemoryBuffer.h"

namespace irscope {

/// A function that is printed alone cannot be verified until it is in a module.
enum class Verify : bool { Later, Now };

/// One chunk of MLIR text as people save it: with a BOM, or with log lines or
/// page text around the IR. Locations keep the file's own line numbers. Custom
/// syntax of a dialect that is not linked gives a module that is view-only.
ReadResult readMlirText(const llvm::MemoryBuffer &file,
                        mlir::MLIRContext &context, unsigned chunk,
                        Verify verify = Verify::Now);

} // namespace irscope
