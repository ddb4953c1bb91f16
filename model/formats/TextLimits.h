#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace irscope {

struct Excess {
  const llvm::StringRef *line;
  std::string message;
};

/// The first line of MLIR text that is over a limit. Such text must not reach
/// the parser, which recurses at each bracket and spells out aliases.
std::optional<Excess> firstExcess(llvm::ArrayRef<llvm::StringRef> lines);

} // namespace irscope
