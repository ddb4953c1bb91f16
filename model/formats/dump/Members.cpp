#include "model/formats/dump/Members.h"

#include "model/source/Companions.h"
#include "model/system/Room.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

using llvm::createStringError;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace irscope::dump {
namespace {

/// A dump can shrink as much as a file of zeros, since each state repeats the
/// last. But a state too large for a compressor to remember shrinks far less.
/// So the limit on expansion holds for each state, up to so many and so much.
constexpr uint64_t kMostExpansion = 1000;
constexpr uint64_t kBytesAlwaysAllowed = 256 << 20;
constexpr uint64_t kMostFreeStates = 250'000, kMostFreeBytes = 16ULL << 30;
constexpr size_t kMostMembers = 1'000'000;
constexpr size_t kBlockSize = 1 << 18;

bool isCompressed(const Extent &file) {
  auto start = llvm::expectedToOptional(
      Extent{file.path, 0, std::min<uint64_t>(file.size, 8)}.read());
  return start && ((*start)->getBuffer().starts_with("\xfd\x37zXZ") ||
                   (*start)->getBuffer().starts_with("\x1f\x8b"));
}

bool isTar(const Extent &file) {
  constexpr uint64_t kMagicAt = 257;
  if (file.size < 2 * kMagicAt)
    return false;
  auto magic = llvm::expectedToOptional(Extent{file.path, kMagicAt, 5}.read());
  return magic && (*magic)->getBuffer() == "ustar";
}

/// The names in an archive are only ever shown: no file is made by one.
class Unpacker {
public:
  Unpacker(std::string path, std::shared_ptr<ScratchFile> into)
      : m_path(std::move(path)), m_room(into->room()) {
    m_members.unpacked = std::move(into);
  }

  llvm::Expected<Members> run() {
    archive *reader = m_reader.get();
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_raw(reader);
    if (archive_read_open_filename(reader, m_path.c_str(), kBlockSize) < 0)
      return damaged();
    archive_entry *entry = nullptr;
    for (size_t count = 0;; ++count) {
      int status = archive_read_next_header(reader, &entry);
      if (status == ARCHIVE_EOF)
        return std::move(m_members);
      if (status < ARCHIVE_WARN)
        return damaged();
      if (count == kMostMembers)
        return createStringError("this archive holds over a million files, "
                                 "which is the limit");
      if (llvm::Error error = add(entry))
        return error;
    }
  }

private:
  llvm::Error damaged() const {
    const char *cause = archive_error_string(m_reader.get());
    return createStringError(llvm::Twine("this archive is cut short or "
                                         "damaged: ") +
                             (cause ? cause : "it cannot be read"));
  }

  uint64_t bytesRead() const {
    return archive_filter_bytes(m_reader.get(), -1);
  }

  void beginStates(size_t count) {
    m_states += count;
    if (count == 0 || m_states > kMostFreeStates || m_written > kMostFreeBytes)
      return;
    m_writtenBefore = m_written;
    m_readBefore = bytesRead();
  }

  llvm::Error add(archive_entry *entry) {
    archive *reader = m_reader.get();
    Member member{m_path, {m_members.unpacked->path(), m_written}};
    if (const char *inner = archive_entry_pathname(entry);
        inner && archive_format(reader) != ARCHIVE_FORMAT_RAW)
      member.name += "/" + std::string(inner);
    beginStates(1);
    while (la_ssize_t got =
               archive_read_data(reader, m_block.data(), m_block.size())) {
      if (got < 0)
        return damaged();
      m_written += got;
      beginStates(StringRef(m_block.data(), got).count(" IR Dump "));
      if (m_written - m_writtenBefore >
          kBytesAlwaysAllowed + kMostExpansion * (bytesRead() - m_readBefore))
        return createStringError(
            "this archive expands to over " + llvm::Twine(kMostExpansion) +
            " times its size, which is the limit; if you trust it, unpack it "
            "and open the result");
      if (m_written > m_room)
        return createStringError("this archive would fill over half of the "
                                 "free space in the temporary folder");
      if (llvm::Error error =
              m_members.unpacked->append({m_block.data(), size_t(got)}))
        return error;
    }
    member.bytes.size = m_written - member.bytes.offset;
    if (archive_entry_filetype(entry) == AE_IFREG)
      m_members.files.push_back(std::move(member));
    return llvm::Error::success();
  }

  std::string m_path;
  std::unique_ptr<archive, int (*)(archive *)> m_reader{archive_read_new(),
                                                        archive_read_free};
  std::vector<char> m_block = std::vector<char>(kBlockSize);
  Members m_members;
  uint64_t m_room, m_written = 0, m_states = 0;
  /// Where the latest state began.
  uint64_t m_writtenBefore = 0, m_readBefore = 0;
};

} // namespace

llvm::Expected<std::shared_ptr<ScratchFile>> ScratchFile::create() {
  int descriptor = -1;
  llvm::SmallString<128> name;
  if (std::error_code error =
          fs::createTemporaryFile("irscope", "", descriptor, name))
    return createStringError("cannot make a temporary file: " +
                             error.message());
  unlink(name.c_str());
  return std::make_shared<ScratchFile>(descriptor);
}

llvm::Expected<std::shared_ptr<ScratchFile>>
ScratchFile::holding(StringRef bytes) {
  llvm::Expected<std::shared_ptr<ScratchFile>> file = create();
  if (file)
    if (llvm::Error error = (*file)->append(bytes))
      return error;
  return file;
}

ScratchFile::~ScratchFile() { close(descriptor); }

std::string ScratchFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

uint64_t ScratchFile::size() const {
  fs::file_status status;
  return fs::status(descriptor, status) ? 0 : status.getSize();
}

uint64_t ScratchFile::room() const { return scratchRoom(descriptor); }

llvm::Error ScratchFile::append(StringRef bytes) const {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false,
                           /*unbuffered=*/true);
  out << bytes;
  std::error_code error = out.error();
  out.clear_error();
  return error ? createStringError("cannot write a temporary file: " +
                                   error.message())
               : llvm::Error::success();
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> Extent::read() const {
  uint64_t now = 0;
  std::error_code error = fs::file_size(path, now);
  if (!error && now < offset + size)
    return createStringError("it was cut short after it was opened");
  if (!error) {
    auto buffer = llvm::MemoryBuffer::getFileSlice(path, size, offset);
    if (buffer)
      return std::move(*buffer);
    error = buffer.getError();
  }
  return createStringError("cannot read it: " + error.message());
}

llvm::Expected<Members> membersOf(const std::string &path) {
  Members members;
  bool isFolder = fs::is_directory(path);
  for (const std::string &file :
       isFolder ? filesOfDump(path) : std::vector{path})
    if (fs::file_status status;
        !fs::status(file, status) && fs::is_regular_file(status))
      members.files.push_back({file, {file, 0, status.getSize()}});
  if (isFolder || members.files.empty() ||
      !(isCompressed(members.files[0].bytes) || isTar(members.files[0].bytes)))
    return members;
  auto scratch = ScratchFile::create();
  if (!scratch)
    return scratch.takeError();
  return Unpacker(path, *scratch).run();
}

} // namespace irscope::dump
