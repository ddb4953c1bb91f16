#pragma once

#include "app/cli/Session.h"
#include "model/wire/Scales_generated.h"

#include <QJsonArray>

namespace irscope {

template <class T> QJsonArray arrayOf(const std::vector<T> &numbers) {
  QJsonArray array;
  for (T number : numbers)
    array.append(double(number));
  return array;
}

void printStages(std::span<const std::unique_ptr<wire::StageT>> stages);
/// Null for a float tensor of which there is nothing to say.
QJsonValue toJson(const wire::ScaleOriginT &origin);
/// Prints --element of this tensor, worked out in integers.
void inspectElement(const Invocation &invocation, Session &session,
                    wire::Port tensor);

} // namespace irscope
