#pragma once

#include "model/system/OutputFile.h"
#include "model/tensor/Files.h"
#include "model/tensor/Tensor.h"

#include <map>
#include <mutex>

namespace irscope {

/// Builds an .npz from parts of its arrays, which come in any order and from
/// any thread. Numbers wait in a scratch file beside it, and not in memory.
class NpzWriter {
public:
  explicit NpzWriter(const std::string &path);

  /// Puts `part` at row-major element `first` of the named array, whose type
  /// and shape are fixed by its first part. bfloat16 is written as float32.
  void write(const std::string &name, const Shape &shape, int64_t first,
             const Tensor &part);
  /// Replaces the file, all at once, by these arrays in this order.
  void commit(const std::vector<std::string> &names);

private:
  struct Array {
    Shape shape;
    /// Where its header and data lie in the scratch file.
    uint64_t start = 0, data = 0, end = 0;
    /// Their width is known only at the end.
    std::vector<std::string> strings;
  };

  void place(Array &array, DType dtype, size_t width);
  void placeStrings(Array &array);
  [[noreturn]] void fail(const Error &cause) const;

  std::string m_path;
  std::unique_ptr<OutputFile> m_output;
  std::unique_ptr<npy::File> m_scratch;
  std::mutex m_mutex;
  std::map<std::string, Array> m_arrays;
  uint64_t m_size = 0;
};

} // namespace irscope
