#include "model/formats/PlainText.h"

namespace irscope {

std::optional<std::string> plainText(llvm::StringRef text) {
  constexpr llvm::StringRef kNoBreakSpace = "\u00a0", kColour = "\x1b[";
  bool endsLinesWithReturns =
      !text.rtrim().contains('\n') && text.contains('\r');
  if (!endsLinesWithReturns && !text.contains(kNoBreakSpace.front()) &&
      !text.contains(kColour.front()))
    return std::nullopt;
  std::string plain;
  plain.reserve(text.size());
  bool isQuoted = false, isEscaped = false;
  for (llvm::StringRef rest = text; !rest.empty();) {
    if (rest.consume_front(kColour)) {
      rest = rest.ltrim("0123456789;").substr(1);
      continue;
    }
    if (!isQuoted && rest.consume_front(kNoBreakSpace)) {
      plain += ' ';
      continue;
    }
    char letter = endsLinesWithReturns && rest[0] == '\r' ? '\n' : rest[0];
    isQuoted = letter != '\n' && isQuoted != (letter == '"' && !isEscaped);
    isEscaped = letter == '\\' && !isEscaped;
    plain += letter;
    rest = rest.drop_front();
  }
  return plain == text ? std::nullopt : std::optional(std::move(plain));
}

} // namespace irscope
