#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace irscope {

/// By its byte order mark. Windows PowerShell's `>` writes it.
bool isUtf16(llvm::StringRef bytes);

/// Text from a web page, a terminal or an old editor: in UTF-8, without colour
/// codes, with line feeds for lone carriage returns and, outside quotes, spaces
/// for no-break spaces. Nothing when `text` is already so.
std::optional<std::string> plainText(llvm::StringRef text);

} // namespace irscope
