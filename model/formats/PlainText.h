#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace irscope {

/// Text from a web page, a terminal or an old editor: without colour codes,
/// with line feeds for lone carriage returns and, outside quotes, spaces for
/// no-break spaces. Nothing when `text` is already so.
std::optional<std::string> plainText(llvm::StringRef text);

} // namespace irscope
