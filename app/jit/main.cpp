#include "app/jit/Streams.h"
#include "passes/jit/Protocol.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/TargetSelect.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace mlir;
using namespace irscope::jit;

namespace {

#define IRSCOPE_RUNTIME(name) IRSCOPE_RUNTIME_PREFIX name IRSCOPE_RUNTIME_SUFFIX

/// The only libraries that are loaded for a program.
constexpr StringRef kLibraries[] = {IRSCOPE_RUNTIME("c_runner_utils"),
                                    IRSCOPE_RUNTIME("runner_utils"),
#if LLVM_VERSION_MAJOR >= 22
                                    IRSCOPE_RUNTIME("apfloat_wrappers"),
#endif
                                    IRSCOPE_RUNTIME("async_runtime")};

[[noreturn]] void refuse(llvm::Error error) {
  llvm::errs() << llvm::toString(std::move(error)) << "\n";
  _exit(1);
}

} // namespace

int main() {
  if (fcntl(kFaultDescriptor, F_GETFD) < 0) {
    llvm::errs() << "irscope-jit is started by irscope; run that instead\n";
    return 2;
  }
  rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  // Until the program starts, whatever LLVM says is why it could not.
  dup2(kFaultDescriptor, STDERR_FILENO);

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  DialectRegistry registry;
  registry.insert<DLTIDialect, LLVM::LLVMDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>("-", &context);
  if (!module)
    return 1;

  // Even without optimizing, it lowers coroutines.
  auto transformer = makeOptimizingTransformer(0, 0, nullptr);
  auto engine = ExecutionEngine::create(
      *module, {.transformer = transformer,
                .sharedLibPaths = kLibraries,
                .enableGDBNotificationListener = false,
                .enablePerfNotificationListener = false});
  if (!engine)
    refuse(engine.takeError());
  (*engine)->registerSymbols([](llvm::orc::MangleAndInterner intern) {
    return llvm::orc::SymbolMap{{intern(kBeginResult),
                                 {llvm::orc::ExecutorAddr::fromPtr(beginResult),
                                  llvm::JITSymbolFlags::Exported}}};
  });
  llvm::Expected<void *> start = (*engine)->lookup(kStart);
  if (!start) {
    // The JIT has already named the missing symbols.
    llvm::consumeError(start.takeError());
    _exit(1);
  }

  dup2(STDOUT_FILENO, STDERR_FILENO);
  keepOutputFlowing();
#if LLVM_VERSION_MAJOR >= 22 // Before that, create() runs the constructors.
  (*engine)->initialize();
#endif
  reinterpret_cast<void (*)()>(*start)();
  fflush(stdout);
  _exit(0);
}
