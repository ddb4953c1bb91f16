#include "passes/tune/Fix.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using llvm::createStringError;
using llvm::StringRef;

namespace irscope {
namespace {

struct Kind {
  StringRef name, anchor;
  bool goesAfter;
};

constexpr Kind kKinds[] = {{"float", "tfl-prepare-quantize", true},
                           {"int16", "tfl-prepare-quantize", true},
                           {"per-channel", "tfl-prepare-quantize", true},
                           {"clip", "tfl-prepare-quantize", false},
                           {"equalize", "calibrate", false}};

std::string optionOfName(StringRef name) {
  std::string option;
  for (char letter : name)
    if (llvm::isAlnum(letter) || StringRef("/_-.:;#").contains(letter))
      option += letter;
    else
      option += "%" + llvm::toHex(StringRef(&letter, 1));
  return option;
}

} // namespace

std::string nameInOption(StringRef option) {
  std::string name, letter;
  while (!option.empty()) {
    bool isCoded = option.size() >= 3 && option.front() == '%' &&
                   llvm::tryGetFromHex(option.substr(1, 2), letter);
    name += isCoded ? letter.front() : option.front();
    option = option.drop_front(isCoded ? 3 : 1);
  }
  return name;
}

llvm::Expected<FixPass> passOfFix(StringRef fix) {
  auto [name, tensor] = fix.split('@');
  const Kind *kind = std::ranges::find(kKinds, name.lower(), &Kind::name);
  if (kind == std::end(kKinds) || tensor.empty())
    return createStringError(
        "a fix is KIND@TENSOR, where KIND is float, int16, per-channel, clip "
        "or equalize; not '" +
        fix + "'");

  std::string range;
  // A name may hold a '=' too, but a value starts like a number.
  if (auto [rest, value] = tensor.rsplit('=');
      kind->name == "clip" &&
      value.ltrim().find_first_of("+-.0123456789") == 0) {
    auto [low, high] = value.split(value.contains(':') ? ':' : ',');
    double min = 0, max = 0;
    if (low.trim().getAsDouble(min) || high.trim().getAsDouble(max) ||
        !std::isfinite(float(min)) || !std::isfinite(float(max)) || min >= max)
      return createStringError(
          "clip wants a range as MIN:MAX, with MIN below MAX; not '" + value +
          "'");
    tensor = rest;
    range = (" min=" + low.trim() + " max=" + high.trim()).str();
  }
  return FixPass{"fix-" + kind->name.str() + "{tensor=" + optionOfName(tensor) +
                     range + "}",
                 kind->anchor, kind->goesAfter};
}

} // namespace irscope
