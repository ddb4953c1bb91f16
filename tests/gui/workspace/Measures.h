#pragma once

#include "tests/gui/shell/User.h"

namespace irscope::test {

/// What the engine says of the step on show. `words` are a measure's name and
/// its arguments, as tests/data/lesson-figures.txt has them.
std::vector<double> measure(User &user, QStringList words);

} // namespace irscope::test
