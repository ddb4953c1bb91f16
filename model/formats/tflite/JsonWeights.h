#pragma once

#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace irscope::tflite {

/// Keeps the long `data` arrays of a model's JSON away from FlatBuffers'
/// parser, which holds about 60 bytes for each number of an array.
class JsonWeights {
public:
  explicit JsonWeights(llvm::StringRef json);

  /// The JSON with a short mark for each of them. Lines keep their numbers.
  const std::string &rest() const { return m_rest; }
  /// The flatbuffer that was made of rest(), with the arrays for the marks.
  /// Null when that would be over 2 GB.
  std::unique_ptr<llvm::MemoryBuffer> restore(llvm::StringRef flatbuffer) const;

private:
  struct Array {
    llvm::StringRef text;
    size_t size;
  };
  /// The first half says that it is a mark, and the second which array it is.
  using Mark = std::array<uint64_t, 2>;

  void takeArray(llvm::StringRef &json);

  uint64_t m_key;
  std::string m_rest;
  std::vector<Array> m_arrays;
};

} // namespace irscope::tflite
