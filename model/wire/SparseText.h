#pragma once

#include "model/wire/Describe.h"
#include "model/wire/Tensors_generated.h"

/// The wording of a sparse tensor, for the window and the command line.
namespace irscope::wire {

/// "compressed, nonunique"
inline std::string formatText(const SparseLevelT &level) {
  std::string text = level.format;
  for (const std::string &property : level.properties)
    text += ", " + property;
  return text;
}

inline std::string widthText(unsigned bits) {
  return bits ? std::to_string(bits) + " bits" : "index";
}

/// "positions[1]"
inline std::string arrayName(const SparseArrayT &array) {
  return array.name +
         (array.level < 0 ? "" : "[" + std::to_string(array.level) + "]");
}

/// "0 2 2 4", with "…" after it when there are more.
inline std::string entriesText(const SparseArrayT &array) {
  std::string text;
  for (double entry : array.entries)
    text +=
        (text.empty() ? "" : " ") + numberText(entry, array.level < 0 ? 6 : 17);
  return text + (array.length > array.entries.size() ? " …" : "");
}

} // namespace irscope::wire
