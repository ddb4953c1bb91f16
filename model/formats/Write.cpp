#include "model/formats/Write.h"

#include "model/formats/OutputFile.h"
#include "model/formats/tflite/Json.h"
#include "model/formats/tflite/Tflite.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace irscope {
namespace {

bool isNamed(Location loc) { return bool(loc->findInstanceOf<NameLoc>()); }

WalkResult stopAtName(Block *block) {
  bool found =
      llvm::any_of(block->getArguments(),
                   [](Value value) { return isNamed(value.getLoc()); }) ||
      llvm::any_of(*block, [](Operation &op) { return isNamed(op.getLoc()); });
  return found ? WalkResult::interrupt() : WalkResult::advance();
}

LogicalResult writeText(ModuleOp module, raw_ostream &out) {
  // Tensor names live in locations; mere line numbers are only clutter.
  bool hasNames = module.walk(stopAtName).wasInterrupted();
  module.print(out, OpPrintingFlags().enableDebugInfo(hasNames));
  return success();
}

LogicalResult writeBytecode(ModuleOp module, raw_ostream &out) {
  return writeBytecodeToFile(module, out);
}

} // namespace

LogicalResult writeModel(ModuleOp module, StringRef path) {
  Location nowhere = UnknownLoc::get(module.getContext());
  using Writer = LogicalResult (*)(ModuleOp, raw_ostream &);
  Writer write = llvm::StringSwitch<Writer>(llvm::sys::path::extension(path))
                     .CaseLower(".tflite", writeTflite)
                     .CaseLower(".json", writeTfliteJson)
                     .CaseLower(".mlir", writeText)
                     .CaseLower(".mlirbc", writeBytecode)
                     .Default(nullptr);
  if (!write)
    return emitError(nowhere,
                     "its name must end in .tflite, .json, .mlir or .mlirbc");

  LogicalResult written = failure();
  std::string cause = replaceFile(
      path, [&](raw_ostream &out) { return written = write(module, out); });
  return cause.empty() ? written
                       : emitError(nowhere, "cannot write it: " + cause);
}

} // namespace irscope
