#pragma once

#include <cstdint>
#include <string>

namespace irscope {

/// What a file or folder held when a workspace was saved.
struct Fingerprint {
  std::string path;
  int64_t bytes = 0;
  /// In milliseconds since 1970; of a folder, its newest file's.
  int64_t modified = 0;
  /// BLAKE2b-256, in hexadecimal; empty when it cannot be read.
  std::string digest;
};

/// Reads every byte, unless the size and time are still those of `earlier`.
Fingerprint fingerprintAgain(const Fingerprint &earlier);

} // namespace irscope
