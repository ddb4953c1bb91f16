#pragma once

#include <filesystem>
#include <string_view>

namespace irscope::fuzz {

/// Each target defines this. Any bytes may be refused, but none may crash,
/// hang, or let an exception out.
void testOne(std::string_view bytes);

/// This process's own folder, which is removed when it exits.
const std::filesystem::path &scratchFolder();
/// Puts a new file there, in any folders that `name` has, and gives its path.
std::string scratchFile(const std::string &name, std::string_view bytes);

/// Ends the process, as a crash would.
[[noreturn]] void fault(std::string_view what);

} // namespace irscope::fuzz
