#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// The passes, as a pipeline, of the opt tools that the file `%s` goes through
/// in a shell's line. The line is only read, and nothing is run.
std::string pipelineOfCommand(std::string_view line);

/// A pipeline from what was typed or pasted. That may also be in a shell's
/// quotes, or be an opt tool's flags, or its whole command.
std::string pipelineOfTyped(std::string text);

} // namespace irscope
