#pragma once

#include <cstdint>

namespace irscope {

/// The machine's memory, or less under a limit of this process or its cgroup.
uint64_t usableMemory();

/// How much may be added to the temporary file `descriptor`: half of what is
/// free on its disk or, where that disk is memory, of the usable memory.
uint64_t scratchRoom(int descriptor);

} // namespace irscope
