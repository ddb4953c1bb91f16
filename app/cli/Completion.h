#pragma once

#include <span>
#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace irscope {

/// What the scripts in packaging/completion put before the words typed so far.
inline constexpr std::string_view kCompletionFlag = "--complete";

/// Prints what the last of `words` could become, one a line, each with a tab
/// and its help. Returns 1 if a file's name would do as well, and else 0.
int printCompletions(const CLI::App &program,
                     std::span<const std::string> words);

} // namespace irscope
