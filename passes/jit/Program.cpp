#include "passes/jit/Program.h"

#include "model/formats/dump/Members.h"
#include "passes/jit/Lowering.h"
#include "passes/jit/Protocol.h"
#include "passes/jit/Start.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/ProcessGroup.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using llvm::createStringError;

namespace irscope {
namespace {

constexpr size_t kMostMegabytes = 64;

struct Pipe {
  Pipe() {
    if (pipe2(ends, O_CLOEXEC) == 0)
      fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe &) = delete;
  ~Pipe() {
    close(ends[0]);
    close(ends[1]);
  }

  /// What has come; it does not wait.
  std::string take() const {
    std::string bytes(1 << 16, '\0');
    bytes.resize(
        std::max<ssize_t>(read(ends[0], bytes.data(), bytes.size()), 0));
    return bytes;
  }

  int ends[2] = {-1, -1};
};

/// One run of irscope-jit.
class Child {
public:
  explicit Child(const Timeline::Report &report) : m_report(report) {}

  llvm::Expected<wire::ProgramReportT> run(const std::string &bytecodeFile) {
    static_assert(jit::kResultDescriptor == 3 && jit::kFaultDescriptor == 4);
    std::string program = std::filesystem::read_symlink("/proc/self/exe")
                              .replace_filename("irscope-jit");
    llvm::Expected<pid_t> pid =
        m_group.start({program}, bytecodeFile,
                      {m_output.ends[1], m_output.ends[1], m_results.ends[1],
                       m_fault.ends[1]});
    if (!pid)
      return pid.takeError();
    wire::ProgramReportT report{.failure = await(*pid)};
    if (!m_faultText.empty())
      return createStringError("the program cannot be run: " +
                               printable(StringRef(m_faultText).trim()));
    if (report.failure.empty())
      for (StringRef result : llvm::drop_begin(llvm::split(m_resultText, '\0')))
        report.results.push_back(result.trim().str());
    return report;
  }

private:
  /// Says whether anything came.
  bool listen() {
    std::string output = m_output.take(), results = m_results.take(),
                fault = m_fault.take();
    if (!output.empty())
      m_report({.output = output});
    m_resultText += results;
    m_faultText += fault;
    size_t bytes = output.size() + results.size() + fault.size();
    m_bytes += bytes;
    return bytes > 0;
  }

  /// Says why the program failed, if it did.
  std::string await(pid_t pid) {
    constexpr int kMilliseconds = 10;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
      pollfd pipes[] = {{m_output.ends[0], POLLIN},
                        {m_results.ends[0], POLLIN}};
      if (!listen())
        poll(pipes, std::size(pipes), kMilliseconds);
      if (m_bytes > kMostMegabytes << 20) {
        kill(pid, SIGKILL);
        waitpid(pid, nullptr, 0);
        return llvm::formatv("printed more than {0} MB, and was stopped",
                             kMostMegabytes);
      }
    }
    m_group.end();
    while (listen() && m_bytes <= kMostMegabytes << 20)
      ;
    return failureOf(status);
  }

  const Timeline::Report &m_report;
  ProcessGroup m_group;
  Pipe m_output, m_results, m_fault;
  std::string m_resultText, m_faultText;
  size_t m_bytes = 0;
};

} // namespace

llvm::Expected<wire::ProgramReportT>
runAsProgram(const wire::RunProgramT &request, const State &state,
             const wire::SourceT &source, const Timeline::Report &report) {
  OwningOpRef<ModuleOp> module = state.module().clone();
  DiagnosticLog log(*module->getContext(), source.files, request.step.pass());
  if (failed(verify(*module)))
    return createStringError("this state is halfway through a pass, and is no "
                             "valid program; run the state after the pass");
  if (failed(jit::addStart(*module, request.entry)) ||
      failed(jit::lowerToLlvm(*module)))
    return log.takeError("");

  std::string bytecode;
  llvm::raw_string_ostream out(bytecode);
  if (failed(writeBytecodeToFile(*module, out)))
    return log.takeError("");
  auto file = dump::ScratchFile::create();
  if (!file)
    return file.takeError();
  if (llvm::Error error = (*file)->append(bytecode))
    return error;
  return Child(report).run((*file)->path());
}

} // namespace irscope
