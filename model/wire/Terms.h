#pragma once

#include "model/wire/Scales_generated.h"

/// What the engine, the window and the command line all know of a worked
/// output.
namespace irscope::wire {

/// Whether this kind of op can be worked out, once it computes in integers.
inline bool canWorkOut(std::string_view kind) {
  return kind == "tfl.conv_2d" || kind == "tfl.depthwise_conv_2d" ||
         kind == "tfl.fully_connected" || kind == "tfl.add" ||
         kind == "tfl.sub";
}

inline int64_t inputFactor(const WorkedOutputT &output, const Term &term) {
  return term.input() - output.inputZeroPoint;
}
inline int64_t weightFactor(const WorkedOutputT &output, const Term &term) {
  return term.weight() - output.weightZeroPoint;
}
inline int64_t productOf(const WorkedOutputT &output, const Term &term) {
  return inputFactor(output, term) * weightFactor(output, term);
}

/// The coordinates of the element at this row-major place.
inline std::vector<int64_t> coordinatesOf(const std::vector<int64_t> &shape,
                                          int64_t place) {
  std::vector<int64_t> coordinates(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; place /= shape[axis])
    coordinates[axis] = place % shape[axis];
  return coordinates;
}

/// "0,3,3,7"
inline std::string coordinatesText(const std::vector<int64_t> &coordinates) {
  std::string text;
  for (int64_t coordinate : coordinates)
    text += (text.empty() ? "" : ",") + std::to_string(coordinate);
  return text;
}

/// Where a term's input lies, or "padding".
inline std::string placeText(const WorkedOutputT &output, const Term &term) {
  return term.place() < 0
             ? "padding"
             : coordinatesText(coordinatesOf(output.inputShape, term.place()));
}

} // namespace irscope::wire
