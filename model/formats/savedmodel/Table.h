#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>

/// A checkpoint's index is a LevelDB table.
namespace irscope::savedmodel {

using Rows = std::map<std::string, std::string>;

/// Nothing when it is damaged.
std::optional<Rows> readTable(llvm::StringRef bytes);

/// A CRC-32C, scrambled as LevelDB's are. Tensors have one too.
uint32_t checksumOf(llvm::StringRef bytes);

} // namespace irscope::savedmodel
