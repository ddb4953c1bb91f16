#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/raw_ostream.h"

namespace irscope {

/// Writes an OutputFile (model/system) through a stream, and keeps it if
/// `write` succeeds. Returns why the file could not be written, or nothing.
std::string
replaceFile(llvm::StringRef path,
            llvm::function_ref<llvm::LogicalResult(llvm::raw_ostream &)> write);

} // namespace irscope
