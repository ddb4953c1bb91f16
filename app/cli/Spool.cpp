#include "app/cli/Spool.h"

#include "app/cli/Output.h"
#include "model/Error.h"
#include "model/system/OutputFile.h"
#include "model/system/Room.h"
#include "ui/workspace/Temporary.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace irscope {
namespace {

constexpr uint64_t kMostBytes = uint64_t(16) << 30;
constexpr size_t kBlockSize = 1 << 20;

/// As from `yes` or /dev/zero. Only IR, which has braces, repeats itself so.
bool isMereRepetition(std::string_view block) {
  return block.size() == kBlockSize && block.find('{') == block.npos &&
         memmem(block.data() + 1, block.size() - 1, block.data(),
                block.size() / 2);
}

void keep(std::istream &in, const std::string &path) {
  OutputFile file(path);
  uint64_t room = scratchRoom(file.descriptor()), size = 0;
  std::string buffer(kBlockSize, '\0');
  while (in.read(buffer.data(), kBlockSize).gcount() > 0) {
    std::string_view block(buffer.data(), in.gcount());
    if (size == 0 && isMereRepetition(block))
      throw Error("it only repeats itself, and may never end");
    size += block.size();
    if (size > kMostBytes)
      throw Error("it is over 16 GiB, which is the limit for a stream");
    if (size > room)
      throw Error("it would fill over half of the free space there");
    file.write(block);
  }
  file.commit();
}

} // namespace

Spool::Spool(wire::SourceT &source) {
  for (std::string &path : source.files)
    keepIfStream(path);
  keepIfStream(source.data);
}

void Spool::keepIfStream(std::string &path) {
  std::error_code ignored;
  bool isStandardInput = path == "-" || path == "/dev/stdin";
  if (!isStandardInput && !std::filesystem::is_fifo(path, ignored))
    return;
  std::string name = isStandardInput ? "<stdin>" : path;
  std::string &copy = m_copies[name];
  if (copy.empty()) {
    std::ifstream pipe;
    if (!isStandardInput)
      pipe.open(path, std::ios::binary);
    std::istream &in = isStandardInput ? std::cin : pipe;
    if (!in)
      throw Error(name + ": cannot read it");
    try {
      if (!m_folder)
        m_folder.emplace(kStreamFolderPrefix);
      copy = m_folder->path() /
             (isStandardInput ? "stdin"
                              : "stream " + std::to_string(m_copies.size()));
      keep(in, copy);
    } catch (const Error &error) {
      throw Error("cannot keep a copy of " + name +
                  " in the temporary folder: " + error.what());
    }
    printPathAs(copy, name);
  }
  path = copy;
}

} // namespace irscope
