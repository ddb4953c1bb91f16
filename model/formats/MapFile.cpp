#include "model/formats/MapFile.h"

#include "model/system/Mapped.h"

#include "llvm/Support/FileSystem.h"

namespace irscope {

llvm::Expected<std::shared_ptr<llvm::MemoryBuffer>>
mapInput(llvm::StringRef path) {
  // These may never end, and cannot be read again by an engine that restarts.
  if (bool isOther = false; !llvm::sys::fs::is_other(path, isOther) && isOther)
    return llvm::createStringError("it is a device or a pipe, and not a file");
  std::shared_ptr<const void> note = noteMapped(path.str());
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  if ((*file)->getBufferKind() != llvm::MemoryBuffer::MemoryBuffer_MMap)
    note = nullptr;
  return std::shared_ptr<llvm::MemoryBuffer>(
      file->release(), [note](llvm::MemoryBuffer *buffer) { delete buffer; });
}

} // namespace irscope
