#include "model/tensor/Files.h"

#include "model/Error.h"
#include "model/system/Room.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>
#include <zip.h>

namespace irscope::npy {

File::File(int descriptor) : m_descriptor(descriptor) {
  if (descriptor < 0)
    throw Error(std::strerror(errno));
}

File::~File() { close(m_descriptor); }

File File::open(const std::string &path) {
  return File(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

File File::scratch(const std::filesystem::path &folder) {
  std::string name = folder / ".irscope-XXXXXX";
  int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0)
    unlink(name.c_str());
  return File(descriptor);
}

void File::read(uint64_t offset, std::span<std::byte> to) const {
  while (!to.empty()) {
    ssize_t count = pread(m_descriptor, to.data(), to.size(), offset);
    if (count <= 0)
      throw Error(count ? std::strerror(errno) : "it is cut short");
    offset += count;
    to = to.subspan(count);
  }
}

void File::write(uint64_t offset, std::span<const std::byte> from) const {
  while (!from.empty()) {
    ssize_t count = pwrite(m_descriptor, from.data(), from.size(), offset);
    if (count < 0)
      throw Error(std::strerror(errno));
    offset += count;
    from = from.subspan(count);
  }
}

uint64_t File::room() const { return scratchRoom(m_descriptor); }

std::string File::path() const {
  return "/proc/self/fd/" + std::to_string(m_descriptor);
}

Archive openArchive(const std::string &path, int flags) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (archive)
    return archive;
#ifdef ZIP_ER_TRUNCATED_ZIP // Older versions have no such code.
  if (code == ZIP_ER_TRUNCATED_ZIP)
    code = ZIP_ER_NOZIP;
#endif
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  std::string cause = code == ZIP_ER_NOZIP ? "it is damaged or cut short"
                                           : zip_error_strerror(&error);
  zip_error_fini(&error);
  throw Error(cause);
}

} // namespace irscope::npy
