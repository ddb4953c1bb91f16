#include "model/formats/MlirText.h"

#include "model/formats/Limits.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace irscope {
namespace {

using Lines = ArrayRef<StringRef>;

bool isBlankOrComment(StringRef line) {
  line = line.trim();
  return line.empty() || line.starts_with("//");
}

/// Whether a line can begin an op or an alias.
bool startsIr(StringRef line) {
  static const llvm::Regex start(
      R"(^(module( |\{|$)|\{-#|[#!][A-Za-z_][-A-Za-z0-9_.$]* *=|%[^ ]+.* = |)"
      R"("[A-Za-z_0-9]+\.[^" ]+" *\(|[a-z_]+(\.[a-z_0-9]+)+ +([a-z_]+ +)*[@{%]))");
  return start.match(line.ltrim().take_front(200));
}

bool endsIr(StringRef line) {
  line = line.ltrim();
  return line.starts_with("}") || line.starts_with("#-}") || startsIr(line);
}

/// The lines from the first that can begin IR to the last that can end it.
Lines withoutSurroundings(Lines lines) {
  lines = lines.drop_until(startsIr);
  while (!lines.empty() && !endsIr(lines.back()))
    lines = lines.drop_back();
  return lines;
}

std::vector<Lines> splitChunks(Lines lines) {
  std::vector<Lines> chunks;
  for (;;) {
    Lines chunk = lines.take_until(
        [](StringRef line) { return line.trim() == "// -----"; });
    if (!llvm::all_of(chunk, isBlankOrComment))
      chunks.push_back(chunk);
    if (chunk.size() == lines.size())
      return chunks;
    lines = lines.drop_front(chunk.size() + 1);
  }
}

/// Where the string that opens at `at` closes, or else the line ends.
size_t endOfString(StringRef line, size_t at) {
  for (++at; at < line.size() && line[at] != '"'; ++at)
    at += line[at] == '\\';
  return std::min(at, line.size());
}

/// The parser recurses at each bracket, so a deep nest must not reach it.
const StringRef *firstLineTooDeep(Lines lines) {
  // A region in generic form opens one of each, so they are counted apart.
  int depth = 0, parentheses = 0;
  for (const StringRef &line : lines)
    for (size_t at = 0; at < line.size(); ++at) {
      char letter = line[at];
      if (letter == '"') {
        at = endOfString(line, at);
      } else if (line.substr(at).starts_with("//")) {
        break;
      } else if (letter == '(') {
        if (++parentheses > kDeepestNesting + 10)
          return &line;
      } else if (letter == ')') {
        parentheses = std::max(parentheses - 1, 0);
      } else if (letter == '{' || letter == '[' || letter == '<') {
        if (++depth > kDeepestNesting + 10)
          return &line;
      } else if (letter == '}' || letter == ']' ||
                 (letter == '>' && (at == 0 || line[at - 1] != '-'))) {
        depth = std::max(depth - 1, 0);
      }
    }
  return nullptr;
}

class TextReader {
public:
  TextReader(const llvm::MemoryBuffer &file, MLIRContext &context,
             Verify verify)
      : m_name(file.getBufferIdentifier()), m_context(context),
        m_verify(verify) {
    StringRef text = file.getBuffer();
    text.consume_front("\xef\xbb\xbf");
    text.split(m_lines, text.contains('\n') ? '\n' : '\r');
  }

  ReadResult read(unsigned index) {
    if (llvm::none_of(m_lines, startsIr)) {
      emitError(UnknownLoc::get(&m_context),
                "this text holds no MLIR; irscope opens .tflite files, "
                "SavedModels, GraphDefs and MLIR");
      return {};
    }
    std::vector<Lines> chunks = splitChunks(m_lines);
    ReadResult result{{}, "MLIR text", unsigned(chunks.size())};
    result.module = index < chunks.size()
                        ? readChunk(chunks[index])
                        : ModuleOp::create(UnknownLoc::get(&m_context));
    result.offeredPipeline = m_pipeline;
    return result;
  }

private:
  Location locationOf(const StringRef *line) const {
    return FileLineColLoc::get(&m_context, m_name, line - m_lines.data() + 1,
                               1);
  }

  OwningOpRef<ModuleOp> parse(Lines lines) {
    size_t skipped = lines.data() - m_lines.data();
    auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        skipped + (lines.back().end() - lines.front().begin()), m_name);
    llvm::fill(buffer->getBuffer(), '\n');
    for (StringRef line : lines)
      llvm::copy(line, buffer->getBufferStart() + skipped +
                           (line.begin() - lines.front().begin()));
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(buffer), {});
    ParserConfig config(&m_context, m_verify == Verify::Now);
    config.attachResourceParser(
        "mlir_reproducer", [this](AsmParsedResourceEntry &entry) {
          if (entry.getKey() == "pipeline")
            m_pipeline = entry.parseAsString().value_or("");
          return success();
        });
    return parseSourceFile<ModuleOp>(sources, config);
  }

  OwningOpRef<ModuleOp> readChunk(Lines lines) {
    Lines ir = withoutSurroundings(lines);
    if (const StringRef *line = firstLineTooDeep(ir.empty() ? lines : ir)) {
      emitError(locationOf(line))
          << "regions, types or attributes are nested over " << kDeepestNesting
          << " deep, which is the limit";
      return {};
    }
    const StringRef *skipped = llvm::find_if(lines, [&](const StringRef &line) {
      return (&line < ir.begin() || &line >= ir.end()) &&
             !isBlankOrComment(line);
    });
    if (ir.empty() || skipped == lines.end())
      return parse(lines);
    {
      // The lines may be IR after all, of a form that startsIr does not know.
      ScopedDiagnosticHandler quiet(&m_context, [](Diagnostic &) {});
      if (auto module = firstLineTooDeep(lines) ? nullptr : parse(lines))
        return module;
    }
    OwningOpRef<ModuleOp> module = parse(ir);
    if (module)
      emitRemark(locationOf(skipped), "skipped the text around the IR");
    return module;
  }

  StringRef m_name;
  MLIRContext &m_context;
  Verify m_verify;
  SmallVector<StringRef, 0> m_lines;
  /// Of a crash reproducer.
  std::string m_pipeline;
};

} // namespace

ReadResult readMlirText(const llvm::MemoryBuffer &file, MLIRContext &context,
                        unsigned chunk, Verify verify) {
  return TextReader(file, context, verify).read(chunk);
}

} // namespace irscope
