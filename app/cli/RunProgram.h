#pragma once

#include "app/cli/Session.h"

namespace irscope {

/// `irscope run` on a program that starts at the function `entry`.
int runProgram(const Invocation &invocation, Session &session,
               const std::string &entry);

} // namespace irscope
