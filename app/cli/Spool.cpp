#include "app/cli/Spool.h"

#include "app/cli/Output.h"
#include "model/Error.h"
#include "ui/workspace/Temporary.h"

#include <QDir>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace irscope {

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
    if (!m_folder)
      m_folder.emplace(temporaryFolderTemplate());
    copy = m_folder
               ->filePath(isStandardInput
                              ? QString("stdin")
                              : QString("stream %1").arg(m_copies.size()))
               .toStdString();
    std::ifstream pipe;
    if (!isStandardInput)
      pipe.open(path, std::ios::binary);
    std::istream &in = isStandardInput ? std::cin : pipe;
    if (!in)
      throw Error(name + ": cannot read it");
    std::ofstream file(copy, std::ios::binary);
    if (in.peek() != EOF)
      file << in.rdbuf();
    if (!m_folder->isValid() || !file.flush())
      throw Error("cannot keep a copy of " + name + " in " +
                  QDir::tempPath().toStdString());
    printPathAs(copy, name);
  }
  path = copy;
}

} // namespace irscope
