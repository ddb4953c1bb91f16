#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace irscope {

/// Loads the plugins that MLIR's flags name, and returns the other arguments.
/// `refuse` must end the process: MLIR cannot undo half of a registration.
std::vector<char *>
loadPlugins(int argc, char **argv,
            llvm::function_ref<void(const std::string &)> refuse);

void addPluginDialects(mlir::DialectRegistry &registry);
bool isPluginPass(llvm::StringRef name);

} // namespace irscope
