#include "passes/timeline/Diagnostics.h"

#include "model/dialect/tfgraph/CallStack.h"
#include "model/formats/PlainText.h"
#include "model/wire/Steps.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kMostDiagnostics = 1000;
constexpr size_t kMostErrorsJoined = 8;
constexpr size_t kMostExcerpts = 20;
constexpr size_t kLongestText = 2000;

wire::Severity severityOf(const Diagnostic &diagnostic) {
  switch (diagnostic.getSeverity()) {
  case DiagnosticSeverity::Error:
    return wire::Severity::Error;
  case DiagnosticSeverity::Warning:
    return wire::Severity::Warning;
  default:
    return wire::Severity::Note;
  }
}

} // namespace

std::string printable(StringRef text) {
  return llvm::json::isUTF8(text.take_front(kLongestText))
             ? text.take_front(kLongestText).str()
             : llvm::json::fixUTF8(text.take_front(kLongestText));
}

char DiagnosticError::ID; // NOLINT(readability-identifier-naming)

void DiagnosticError::log(raw_ostream &out) const {
  out << wire::diagnosticText(diagnostic);
}

DiagnosticLog::DiagnosticLog(MLIRContext &context, ArrayRef<std::string> files,
                             unsigned step, StringRef editedText)
    : m_files(files), m_editedText(editedText), m_step(step),
      m_handler(&context, [this](Diagnostic &diagnostic) {
        if (m_entries.size() < kMostDiagnostics)
          m_entries.emplace_back(
              diagnostic.getLocation(),
              wire::DiagnosticT{.severity = severityOf(diagnostic),
                                .message = printable(diagnostic.str()),
                                .step = m_step});
      }) {}

void DiagnosticLog::place(wire::DiagnosticT &diagnostic, Location location,
                          bool withExcerpt) const {
  auto spot = location->findInstanceOf<FileLineColLoc>();
  if (!spot || !llvm::is_contained(m_files, spot.getFilename().getValue()))
    return;
  diagnostic.file = spot.getFilename().str();
  diagnostic.line = spot.getLine();
  diagnostic.column = spot.getColumn();
  if (!withExcerpt)
    return;
  bool isEdited = !m_editedText.empty() && diagnostic.file == m_files.front();
  auto file = isEdited ? llvm::MemoryBuffer::getMemBuffer(m_editedText)
                       : llvm::MemoryBuffer::getFile(diagnostic.file);
  if (!file)
    return;
  // The line and the column are those of the text as it was read.
  std::optional<std::string> plain = plainText((*file)->getBuffer());
  for (llvm::line_iterator line(plain ? llvm::MemoryBufferRef(*plain, "")
                                      : **file,
                                /*SkipBlanks=*/false);
       !line.is_at_end() && line.line_number() <= diagnostic.line; ++line)
    if (line.line_number() == diagnostic.line)
      diagnostic.excerpt = printable(*line);
}

std::vector<wire::DiagnosticT> DiagnosticLog::take(const State *state) {
  DenseMap<Attribute, uint64_t> opAt;
  if (state && !m_entries.empty())
    for (Operation *op : state->capture().ops)
      if (op && !isa<UnknownLoc>(op->getLoc()))
        opAt.try_emplace(op->getLoc(), state->lineages().at(op).id);

  std::vector<wire::DiagnosticT> taken;
  for (auto &[location, diagnostic] : m_entries) {
    location->walk([&](Location part) {
      diagnostic.op = opAt.lookup(part);
      return diagnostic.op ? WalkResult::interrupt() : WalkResult::advance();
    });
    place(diagnostic, location, taken.size() < kMostExcerpts);
    if (diagnostic.file.empty())
      for (auto [depth, frame] : llvm::enumerate(callStackOf(location)))
        diagnostic.message +=
            (depth ? "\n  called from " : "\n  made at ") + printable(frame);
    taken.push_back(std::move(diagnostic));
  }
  m_entries.clear();
  return taken;
}

llvm::Error DiagnosticLog::takeError(StringRef file, const State *state) {
  std::vector<wire::DiagnosticT> errors = take(state);
  std::erase_if(errors, [](const wire::DiagnosticT &diagnostic) {
    return diagnostic.severity != wire::Severity::Error;
  });
  if (errors.empty())
    errors.push_back({.severity = wire::Severity::Error,
                      .message = "failed without giving a reason"});
  wire::DiagnosticT joined = errors.front();
  for (size_t i = 1; i < std::min(errors.size(), kMostErrorsJoined); ++i)
    joined.message += "\n  " + wire::diagnosticText(errors[i]);
  if (errors.size() > kMostErrorsJoined)
    joined.message += "\n  and " +
                      std::to_string(errors.size() - kMostErrorsJoined) +
                      " more";
  if (joined.file.empty())
    joined.file = file;
  return llvm::make_error<DiagnosticError>(std::move(joined));
}

} // namespace irscope
