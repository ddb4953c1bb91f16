#include "model/formats/Bytecode.h"

#include "model/formats/Limits.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>
#include <ctime>

using namespace mlir;

namespace irscope {
namespace {

/// Ends the process if this thread computes for too long while it lives.
class CpuLimit {
public:
  explicit CpuLimit(time_t seconds) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGXCPU;
    itimerspec once{.it_value = {.tv_sec = seconds}};
    m_isSet = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &m_timer) == 0;
    if (m_isSet)
      timer_settime(m_timer, 0, &once, nullptr);
  }
  CpuLimit(const CpuLimit &) = delete;
  ~CpuLimit() {
    if (m_isSet)
      timer_delete(m_timer);
  }

private:
  timer_t m_timer{};
  bool m_isSet;
};

/// Keeps errors back, and the first one's text in `cause`.
ScopedDiagnosticHandler catchErrors(MLIRContext &context, std::string &cause) {
  return {&context, [&cause](Diagnostic &diagnostic) {
            if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
              return failure();
            if (cause.empty())
              cause = diagnostic.str();
            return success();
          }};
}

/// Not verified, since the verifier recurses through what may be too deep.
OwningOpRef<ModuleOp> parse(const llvm::MemoryBuffer &file,
                            MLIRContext &context, std::string &cause) {
  // One wrong byte can send MLIR's reader round in circles. Sound bytecode
  // takes a small part of this second for each 256 KiB.
  CpuLimit limit(3 + (file.getBufferSize() >> 18));
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(file.getMemBufferRef(), false), {});
  ScopedDiagnosticHandler handler = catchErrors(context, cause);
  return parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false));
}

/// Empties a module that is not, from the inside: its destructor recurses.
bool isWithinLimits(ModuleOp module) {
  if (succeeded(checkLimits(module)) && succeeded(checkLocations(module)) &&
      succeeded(checkTypeNesting(module)))
    return true;
  std::vector<Operation *> ops{module};
  for (size_t next = 0; next < ops.size(); ++next)
    for (Region &region : ops[next]->getRegions())
      llvm::append_range(ops, llvm::make_pointer_range(region.getOps()));
  for (Operation *op : llvm::reverse(llvm::drop_begin(ops))) {
    op->dropAllUses();
    op->erase();
  }
  return false;
}

} // namespace

OwningOpRef<ModuleOp> readBytecode(const llvm::MemoryBuffer &file,
                                   MLIRContext &context) {
  std::string cause;
  if (OwningOpRef<ModuleOp> module = parse(file, context, cause)) {
    if (!isWithinLimits(*module))
      return {};
    ScopedDiagnosticHandler handler = catchErrors(context, cause);
    if (succeeded(verify(*module)))
      return module;
  }
  emitError(UnknownLoc::get(&context))
      << "this MLIR bytecode is cut short, damaged or not valid here: "
      << cause;
  return {};
}

LogicalResult checkBytecodeLimits(const llvm::MemoryBuffer &file,
                                  MLIRContext &context) {
  std::string cause;
  OwningOpRef<ModuleOp> module = parse(file, context, cause);
  return success(!module || isWithinLimits(*module));
}

} // namespace irscope
