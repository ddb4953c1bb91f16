#include "app/opt/Driver.h"

#include "model/formats/Bytecode.h"
#include "model/formats/OutputFile.h"
#include "model/formats/TextLimits.h"
#include "passes/catalog/InlineGuard.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"

#include <csignal>

using namespace mlir;

namespace irscope {
namespace {

LogicalResult refuse(const Twine &place, const Twine &cause) {
  llvm::errs() << place << ": error: " << cause << "\n";
  return failure();
}

LogicalResult checkInput(const llvm::MemoryBuffer &input,
                         const DialectRegistry &registry) {
  StringRef name = input.getBufferIdentifier();
  if (isBytecode(input)) {
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      std::ignore = refuse(name, diagnostic.str());
    });
    return checkBytecodeLimits(input, context);
  }
  SmallVector<StringRef, 0> lines;
  input.getBuffer().split(lines, '\n');
  for (ArrayRef rest = lines; !rest.empty();) {
    ArrayRef chunk = rest.take_until(
        [](StringRef line) { return line.starts_with(kDefaultSplitMarker); });
    if (std::optional<Excess> excess = firstExcess(chunk))
      return refuse(name + ":" + Twine(excess->line - lines.data() + 1) + ":1",
                    excess->message);
    rest = rest.drop_front(std::min(chunk.size() + 1, rest.size()));
  }
  return success();
}

LogicalResult writeTo(const std::string &path,
                      function_ref<LogicalResult(raw_ostream &)> write) {
  if (path == "-" || path == "/dev/stdout")
    return write(llvm::outs());
  LogicalResult result = failure();
  std::string cause;
  if (bool isOther = false;
      !llvm::sys::fs::is_other(path, isOther) && isOther) {
    std::error_code code;
    llvm::raw_fd_ostream device(path, code);
    if (code)
      cause = code.message();
    else
      result = write(device);
  } else {
    cause = replaceFile(path,
                        [&](raw_ostream &out) { return result = write(out); });
  }
  return cause.empty() ? result : refuse(path, "cannot write it: " + cause);
}

} // namespace

LogicalResult runDriver(int argc, char **argv, DialectRegistry &registry) {
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "irscope's and MLIR's passes on MLIR text\n", registry);
  llvm::InitLLVM crashReports(argc, argv);
  // After InitLLVM, which takes a file that is too large for a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  const MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions();
  if (given.shouldShowDialects() || given.shouldListPasses())
    return MlirOptMain(argc, argv, inputPath, outputPath, registry);

  if (inputPath == "-" && llvm::sys::Process::StandardInIsUserInput())
    llvm::errs() << "Reading standard input; Ctrl+D ends it.\n";
  std::string cause;
  std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(inputPath, &cause);
  if (!input) {
    llvm::errs() << cause << "\n";
    return failure();
  }
  if (failed(checkInput(*input, registry)))
    return failure();

  MlirOptMainConfig config = given;
  config.setPassPipelineSetupFn([&](PassManager &manager) {
    guardInlining(manager);
    return given.setupPassPipeline(manager);
  });
  return writeTo(outputPath, [&](raw_ostream &out) {
    return MlirOptMain(out, std::move(input), registry, config);
  });
}

} // namespace irscope
