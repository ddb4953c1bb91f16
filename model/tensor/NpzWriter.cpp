#include "model/tensor/NpzWriter.h"

#include "model/tensor/Convert.h"
#include "model/tensor/NpyFormat.h"

#include <algorithm>
#include <unistd.h>
#include <zip.h>

namespace irscope {
namespace {

/// In 1980, where zip's dates start, so that equal arrays give equal files.
constexpr time_t kFixedTime = 315'700'000;

/// Has libzip write to an open file. Given a path, it makes a temporary file of
/// its own, which a process that is killed leaves behind.
struct Sink {
  int descriptor;
  zip_error_t error{};

  static zip_int64_t callback(void *self, void *data, zip_uint64_t size,
                              zip_source_cmd_t command) {
    return static_cast<Sink *>(self)->serve(data, size, command);
  }

  zip_int64_t serve(void *data, zip_uint64_t size, zip_source_cmd_t command) {
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: // There is no archive yet.
      zip_error_set(&error, ZIP_ER_READ, ENOENT);
      return -1;
    case ZIP_SOURCE_WRITE:
      for (zip_uint64_t done = 0; done < size;) {
        ssize_t count =
            write(descriptor, static_cast<char *>(data) + done, size - done);
        if (count < 0)
          return checked(count);
        done += count;
      }
      return zip_int64_t(size);
    case ZIP_SOURCE_SEEK_WRITE: {
      auto *to = static_cast<zip_source_args_seek_t *>(data);
      return std::min<zip_int64_t>(
          checked(lseek(descriptor, to->offset, to->whence)), 0);
    }
    case ZIP_SOURCE_TELL_WRITE:
      return checked(lseek(descriptor, 0, SEEK_CUR));
    case ZIP_SOURCE_ERROR:
      return zip_error_to_data(&error, data, size);
    default:
      return 0;
    }
  }

  zip_int64_t checked(zip_int64_t result) {
    if (result < 0)
      zip_error_set(&error, ZIP_ER_WRITE, errno);
    return result;
  }
};

} // namespace

void NpzWriter::fail(const Error &cause) const {
  throw Error("cannot write " + m_path + ": " + cause.what());
}

NpzWriter::NpzWriter(const std::string &path) : m_path(path) {
  try {
    m_output = std::make_unique<OutputFile>(path);
    m_scratch.reset(new npy::File(
        npy::File::scratch(std::filesystem::path(path).parent_path())));
  } catch (const Error &error) {
    fail(error);
  }
}

void NpzWriter::place(Array &array, DType dtype, size_t width) {
  std::string header = npy::headerBytes(dtype, array.shape, width);
  array.start = m_size;
  array.data = array.start + header.size();
  m_size = array.end = array.data + elementCount(array.shape) * width;
  m_scratch->write(array.start, std::as_bytes(std::span(header)));
}

void NpzWriter::placeStrings(Array &array) {
  size_t width = 1;
  for (const std::string &text : array.strings)
    width = std::max(width, text.size());
  place(array, DType::String, width);
  uint64_t offset = array.data;
  for (std::string text : array.strings) {
    text.resize(width);
    m_scratch->write(offset, std::as_bytes(std::span(text)));
    offset += width;
  }
}

void NpzWriter::write(const std::string &name, const Shape &shape,
                      int64_t first, const Tensor &part) try {
  if (part.dtype() == DType::BF16)
    return write(name, shape, first, cast(part, DType::F32));
  std::unique_lock lock(m_mutex);
  auto [entry, isNew] = m_arrays.try_emplace(name, Array{shape});
  Array &array = entry->second;
  if (part.dtype() == DType::String) {
    array.strings.resize(elementCount(shape));
    std::ranges::copy(part.values<std::string_view>(),
                      array.strings.begin() + first);
    return;
  }
  size_t width = byteWidth(part.dtype());
  if (isNew)
    place(array, part.dtype(), width);
  lock.unlock();
  m_scratch->write(array.data + first * width, part.bytes());
} catch (const Error &error) {
  fail(error);
}

void NpzWriter::commit(const std::vector<std::string> &names) try {
  if (names.empty())
    throw Error("there is no array to put in it");
  Sink sink{m_output->descriptor()};
  zip_source_t *target =
      zip_source_function_create(Sink::callback, &sink, nullptr);
  npy::Archive archive(
      zip_open_from_source(target, ZIP_CREATE | ZIP_TRUNCATE, nullptr),
      zip_discard);
  if (!archive) {
    zip_source_free(target);
    throw Error("no archive can be made");
  }
  zip_t *zip = archive.get();
  for (const std::string &name : names) {
    Array &array = m_arrays.at(name);
    if (array.end == 0)
      placeStrings(array);
    zip_source_t *source = zip_source_file(
        zip, m_scratch->path().c_str(), array.start, array.end - array.start);
    zip_int64_t index = source ? zip_file_add(zip, (name + ".npy").c_str(),
                                              source, ZIP_FL_ENC_GUESS)
                               : -1;
    if (index < 0) {
      zip_source_free(source);
      throw Error("array '" + name + "': " + zip_strerror(zip));
    }
    zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
    zip_file_set_mtime(zip, index, kFixedTime, 0);
  }
  if (zip_close(zip) != 0)
    throw Error(zip_strerror(zip));
  std::ignore = archive.release();
  m_output->commit();
} catch (const Error &error) {
  fail(error);
}

} // namespace irscope
