#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/timeline/PipelineText.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class PassRegistryEntry;
} // namespace mlir

namespace irscope {

/// The passes of a registered pipeline such as `sparsifier`; of anything else,
/// just `written`.
llvm::Expected<std::vector<PassText>> unfold(const PassText &written);

/// A pass's or a pipeline's options by name, with their help and defaults.
std::vector<wire::PassOptionT> optionsOf(const mlir::PassRegistryEntry &entry);

/// One pass has a default that is not among its choices. MLIR looks for its
/// name past the end of their list.
bool canPrintOptions(const mlir::PassRegistryEntry &entry);

/// Runs a registered pass or pipeline, and does not verify the result.
mlir::LogicalResult runRegistered(const PassText &pass, mlir::ModuleOp module);

} // namespace irscope
