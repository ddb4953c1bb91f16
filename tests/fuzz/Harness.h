#pragma once

// What users do with a model once it has been read. A model with huge tensors
// or long loops is shown and written, but neither run nor converted.

#include "model/wire/Timeline_generated.h"
#include "tests/fuzz/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace irscope::fuzz {

/// Registers every pass, the first time.
void registerPassesOnce();

/// Set up as the engine's is, and silent. It serves many inputs, and is then
/// replaced: nothing made in it may outlive the next call.
mlir::MLIRContext &context();

/// Verifies, captures, prints and runs it, writes it as a .tflite, and reads
/// that back. Returns whether it is small enough to convert.
bool useModule(mlir::ModuleOp module);

/// Opens a file, a folder or a dump as the engine does, and uses its last
/// state. Then runs the float pipeline and the quantizing one that `choice`
/// picks, and uses their results.
void useSource(const wire::SourceT &source, size_t choice);

/// Reads the bytes of one file, and uses the module. Converting takes far
/// longer than the rest, so only one model in `convertsOneIn` is converted,
/// by a hash of its bytes.
void useBytes(std::string_view bytes, unsigned convertsOneIn = 1);

} // namespace irscope::fuzz
