// The JSON form of .tflite files, read and written.

#include "model/formats/tflite/Json.h"
#include "tests/fuzz/Harness.h"

namespace irscope::fuzz {

void testOne(std::string_view bytes) {
  if (!looksLikeJson(bytes))
    return;
  mlir::MLIRContext &current = context();
  auto read = [&](llvm::StringRef text) {
    return readTfliteJson(*llvm::MemoryBuffer::getMemBuffer(text, "", false),
                          current);
  };
  mlir::OwningOpRef<mlir::ModuleOp> module = read(bytes);
  if (!module || !useModule(*module))
    return;
  std::string text;
  llvm::raw_string_ostream out(text);
  if (succeeded(writeTfliteJson(*module, out)) && !read(text))
    fault("JSON that was written cannot be read:\n" + text);
}

} // namespace irscope::fuzz
