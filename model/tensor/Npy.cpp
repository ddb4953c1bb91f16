#include "model/tensor/Npy.h"

#include "model/tensor/Files.h"
#include "model/tensor/NpyFormat.h"
#include "model/tensor/NpzWriter.h"
#include "model/tensor/Strided.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <zip.h>

namespace irscope {
namespace {

using npy::File;

struct SharedArchive {
  npy::Archive zip;
  std::mutex mutex;
  /// One for all entries, since a process may open only so many files.
  std::unique_ptr<File> scratch;
  uint64_t scratchSize = 0, room = 0;
};

/// One file of a zip. It is read through once, as far as is needed, which
/// checks its CRC; what is compressed is meanwhile copied to a scratch file,
/// since samples are asked for in any order.
class Entry {
public:
  Entry(std::shared_ptr<SharedArchive> archive, const zip_stat_t &stat)
      : m_archive(std::move(archive)), m_stat(stat) {}
  Entry(const Entry &) = delete;
  ~Entry() {
    std::lock_guard lock(m_archive->mutex);
    m_front.reset();
  }

  /// For a header, which is worth no scratch file.
  npy::Read sequential() const {
    return [handle = std::shared_ptr(open())](uint64_t, auto to) {
      fill(handle.get(), to);
    };
  }

  void read(uint64_t offset, std::span<std::byte> to) {
    std::lock_guard lock(m_archive->mutex);
    advanceTo(offset + to.size());
    if (m_inflatedAt)
      return m_archive->scratch->read(*m_inflatedAt + offset, to);
    Handle handle = open();
    if (!to.empty() && zip_fseek(handle.get(), offset, SEEK_SET) != 0)
      throw Error(zip_file_strerror(handle.get()));
    fill(handle.get(), to);
  }

private:
  using Handle = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;
  static constexpr uint64_t kPiece = 1 << 18;

  Handle open() const {
    Handle handle(zip_fopen_index(m_archive->zip.get(), m_stat.index, 0),
                  zip_fclose);
    if (!handle)
      throw Error(zip_strerror(m_archive->zip.get()));
    return handle;
  }

  static void fill(zip_file_t *handle, std::span<std::byte> to) {
    if (!to.empty() && zip_fread(handle, to.data(), to.size()) != to.size())
      throw Error("it is damaged or cut short");
  }

  void advanceTo(uint64_t end) {
    if (m_stat.comp_method != ZIP_CM_STORE && !m_inflatedAt) {
      if (!m_archive->scratch) {
        m_archive->scratch.reset(new File(scratchFile()));
        m_archive->room = m_archive->scratch->room();
      }
      if (m_stat.size > m_archive->room - m_archive->scratchSize)
        throw Error("unpacked, it would fill over half of the free space in "
                    "the temporary folder");
      m_inflatedAt = m_archive->scratchSize;
      m_archive->scratchSize += m_stat.size;
    }
    while (m_reached < end) {
      if (!m_front)
        m_front = open();
      std::vector<std::byte> piece(std::min(kPiece, m_stat.size - m_reached));
      fill(m_front.get(), piece);
      // libzip checks the CRC when a read meets the end.
      if (char rest = 0; m_reached + piece.size() == m_stat.size &&
                         zip_fread(m_front.get(), &rest, 1) != 0)
        throw Error("it is damaged");
      if (m_inflatedAt)
        keep(piece);
      m_reached += piece.size();
    }
  }

  void keep(std::span<const std::byte> piece) const try {
    m_archive->scratch->write(*m_inflatedAt + m_reached, piece);
  } catch (const Error &cause) {
    throw Error(std::string("it cannot be unpacked in the temporary folder: ") +
                cause.what());
  }

  static File scratchFile() try {
    return File::scratch(std::filesystem::temp_directory_path());
  } catch (const std::exception &cause) {
    throw Error(std::string("there is no temporary file to unpack it to: ") +
                cause.what());
  }

  std::shared_ptr<SharedArchive> m_archive;
  zip_stat_t m_stat;
  Handle m_front{nullptr, zip_fclose};
  uint64_t m_reached = 0;
  std::optional<uint64_t> m_inflatedAt;
};

/// A sample of an array in Fortran order is spread over all of its file.
class FortranArray {
public:
  Tensor part(const npy::Read &read, const npy::Header &header, int64_t first,
              const Shape &shape) {
    std::lock_guard lock(m_mutex);
    if (!m_whole) {
      Shape axes(header.shape.size());
      std::iota(axes.rbegin(), axes.rend(), 0);
      Tensor stored = npy::readElements(
          read, header, 0, {header.shape.rbegin(), header.shape.rend()});
      m_whole = std::make_shared<Tensor>(transpose(stored, axes));
    }
    return Tensor::view(
        header.dtype, shape,
        m_whole->bytes().data() + first * byteWidth(header.dtype), m_whole);
  }

private:
  std::mutex m_mutex;
  std::shared_ptr<Tensor> m_whole;
};

std::string placeOf(const std::string &array) {
  return array.empty() ? "" : "array '" + array + "': ";
}

StoredArray storedArray(const std::string &path, const std::string &name,
                        const npy::Header &header, const npy::Read &read) {
  return {name, header.dtype, header.shape,
          [=, fortran = std::make_shared<FortranArray>()](int64_t first,
                                                          const Shape &shape) {
            try {
              return header.fortranOrder
                         ? fortran->part(read, header, first, shape)
                         : npy::readElements(read, header, first, shape);
            } catch (const Error &error) {
              throw Error("cannot read " + path + ": " + placeOf(name) +
                          error.what());
            }
          }};
}

std::vector<StoredArray> openNpz(const std::string &path) {
  auto archive =
      std::make_shared<SharedArchive>(npy::openArchive(path, ZIP_RDONLY));
  zip_t *zip = archive->zip.get();
  std::vector<StoredArray> arrays;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); ++i) {
    zip_stat_t stat;
    if (zip_stat_index(zip, i, 0, &stat) != 0)
      throw Error(zip_strerror(zip));
    std::string name = stat.name;
    if (!name.ends_with(".npy"))
      continue;
    name.resize(name.size() - 4);
    auto entry = std::make_shared<Entry>(archive, stat);
    try {
      if (auto header = npy::readHeader(entry->sequential(), stat.size))
        arrays.push_back(storedArray(path, name, *header,
                                     std::bind_front(&Entry::read, entry)));
    } catch (const Error &error) {
      throw Error(placeOf(name) + error.what());
    }
  }
  return arrays;
}

std::vector<StoredArray> openNpyOrNpz(const std::string &path) {
  std::error_code failure;
  uint64_t size = std::filesystem::file_size(path, failure);
  if (failure)
    throw Error(failure.message());
  npy::Read read = std::bind_front(
      &File::read, std::shared_ptr<File>(new File(File::open(path))));
  std::string start(std::min<uint64_t>(size, 2), ' ');
  read(0, std::as_writable_bytes(std::span(start)));
  if (start == "PK")
    return openNpz(path);
  if (auto header = npy::readHeader(read, size))
    return {storedArray(path, "", *header, read)};
  return {};
}

} // namespace

std::vector<StoredArray> openArrays(const std::string &path) try {
  std::vector<StoredArray> arrays = openNpyOrNpz(path);
  if (arrays.empty())
    throw Error("it holds no array of numbers");
  return arrays;
} catch (const Error &error) {
  throw Error("cannot read " + path + ": " + error.what());
}

std::vector<NamedTensor> readArrays(const std::string &path) {
  std::vector<NamedTensor> arrays;
  for (const StoredArray &array : openArrays(path))
    arrays.push_back({array.name, array.read(0, array.shape)});
  return arrays;
}

std::string npyHeader(const Tensor &tensor) {
  return npy::headerBytes(tensor.dtype(), tensor.shape());
}

void writeNpz(const std::string &path, std::span<const NamedTensor> arrays) {
  NpzWriter writer(path);
  std::vector<std::string> names;
  for (const auto &[name, tensor] : arrays)
    writer.write(names.emplace_back(name), tensor.shape(), 0, tensor);
  writer.commit(names);
}

} // namespace irscope
