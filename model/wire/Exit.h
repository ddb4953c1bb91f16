#pragma once

namespace irscope::wire {

/// The engine's exit status when memory has run out, and no reply can be made.
inline constexpr int kOutOfMemoryStatus = 12;

} // namespace irscope::wire
