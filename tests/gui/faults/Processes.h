#pragma once

#include <cstdint>
#include <vector>

namespace irscope::test {

/// Makes orphans children of this process, and keeps root too out of read-only
/// folders. Before any thread is started.
void confine();

/// The children of this process that run the program `name`, or any program.
std::vector<int> children(const char *name = nullptr);

/// While it lives, a write of this process or its engines fails past so many
/// bytes of a file, as on a disk that is full.
class FullDisk {
public:
  explicit FullDisk(uint64_t bytes);
  FullDisk(const FullDisk &) = delete;
  ~FullDisk();
};

} // namespace irscope::test
