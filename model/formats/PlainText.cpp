#include "model/formats/PlainText.h"

#include "llvm/Support/ConvertUTF.h"

namespace irscope {
namespace {

std::optional<std::string> fromUtf16(llvm::StringRef bytes) {
  // A copy, since a member of an archive may begin at an odd address.
  std::vector<llvm::UTF16> units(bytes.size() / 2);
  memcpy(units.data(), bytes.data(), units.size() * 2);
  std::string text;
  return llvm::convertUTF16ToUTF8String(units, text)
             ? std::optional(std::move(text))
             : std::nullopt;
}

std::optional<std::string> tidied(llvm::StringRef text) {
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

} // namespace

bool isUtf16(llvm::StringRef bytes) {
  return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()});
}

std::optional<std::string> plainText(llvm::StringRef text) {
  std::optional<std::string> decoded =
      isUtf16(text) ? fromUtf16(text) : std::nullopt;
  std::optional<std::string> tidy = tidied(decoded ? *decoded : text);
  return tidy ? std::move(tidy) : std::move(decoded);
}

} // namespace irscope
