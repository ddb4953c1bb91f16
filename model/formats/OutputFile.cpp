#include "model/formats/OutputFile.h"

#include "model/Error.h"
#include "model/system/OutputFile.h"

namespace irscope {

std::string replaceFile(
    llvm::StringRef path,
    llvm::function_ref<llvm::LogicalResult(llvm::raw_ostream &)> write) {
  std::optional<OutputFile> file;
  try {
    file.emplace(path.str());
  } catch (const Error &error) {
    return error.what();
  }
  llvm::raw_fd_ostream out(file->descriptor(), /*shouldClose=*/false);
  bool isWhole = succeeded(write(out));
  out.flush();
  std::error_code code = out.error();
  // Left on the stream, an error such as a full disk would end the process.
  out.clear_error();
  try {
    if (isWhole && !code)
      file->commit();
  } catch (const Error &error) {
    return error.what();
  }
  return code ? code.message() : "";
}

} // namespace irscope
