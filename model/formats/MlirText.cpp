#include "model/formats/MlirText.h"

#include "model/formats/PlainText.h"
#include "model/formats/RunLines.h"
#include "model/formats/TextLimits.h"
#include "model/formats/tolerant/Tolerant.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace irscope {
namespace {

using Lines = ArrayRef<StringRef>;

struct HeldInMemRef
    : MemRefElementTypeInterface::ExternalModel<HeldInMemRef, OpaqueType> {};
struct HeldInVector
    : VectorElementTypeInterface::ExternalModel<HeldInVector, OpaqueType> {};

bool isBlankOrComment(StringRef line) {
  line = line.trim();
  return line.empty() || line.starts_with("//");
}

/// Whether a line can begin an op or an alias.
bool startsIr(StringRef line) {
  static const llvm::Regex start(
      R"(^(module( |\{|$)|\{-#|[#!][A-Za-z_][-A-Za-z0-9_.$]* *=|%[^ ]+.* = |)"
      R"("[A-Za-z_0-9]+\.[^" ]+" *\(|[a-z_][a-z_0-9]*(\.[A-Za-z_0-9]+)+)"
      R"(( +([a-z_]+ +)*[@{%"]|[ (].*\{[[:space:]]*$)))");
  return start.match(line.ltrim().take_front(200));
}

bool endsIr(StringRef line) {
  line = line.ltrim();
  return line.starts_with("}") || line.starts_with("#-}") || startsIr(line);
}

/// Whether `line` is the rest of an op that `before` left unfinished.
bool goesOn(StringRef before, StringRef line) {
  before = before.rtrim();
  return !before.empty() && !line.trim().empty() &&
         (StringRef(",([{<:=").contains(before.back()) ||
          StringRef(":)]>").contains(line.ltrim().front()) ||
          before.ends_with("->") || line.ltrim().starts_with("->"));
}

/// The lines from the first that can begin IR to the last that can end it.
Lines withoutSurroundings(Lines lines) {
  lines = lines.drop_until(startsIr);
  size_t count = lines.size();
  while (count && !endsIr(lines[count - 1]))
    --count;
  while (count < lines.size() && goesOn(lines[count - 1], lines[count]))
    ++count;
  return lines.take_front(count);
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

class TextReader {
public:
  TextReader(const llvm::MemoryBuffer &file, MLIRContext &context,
             Verify verify)
      : m_name(file.getBufferIdentifier()), m_context(context),
        m_verify(verify) {
    StringRef text = file.getBuffer();
    text.consume_front("\xef\xbb\xbf");
    m_plain = plainText(text);
    (m_plain ? StringRef(*m_plain) : text).split(m_lines, '\n');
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
    result.offeredPipeline =
        m_pipeline.empty() ? pipelineOfRunLines(m_lines) : m_pipeline;
    result.originalText = std::move(m_originalText);
    return result;
  }

private:
  Location locationOf(const StringRef *line) const {
    return FileLineColLoc::get(&m_context, m_name, line - m_lines.data() + 1,
                               1);
  }

  enum class Parser : bool { Exact, Tolerant };

  OwningOpRef<ModuleOp> parse(Lines lines, Parser parser) {
    size_t skipped = lines.data() - m_lines.data();
    auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        skipped + (lines.back().end() - lines.front().begin()), m_name);
    llvm::fill(buffer->getBuffer(), '\n');
    for (StringRef line : lines)
      llvm::copy(line, buffer->getBufferStart() + skipped +
                           (line.begin() - lines.front().begin()));
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(buffer), {});
    ParserConfig config(&m_context,
                        m_verify == Verify::Now && parser == Parser::Exact);
    config.attachResourceParser(
        "mlir_reproducer", [this](AsmParsedResourceEntry &entry) {
          if (entry.getKey() == "pipeline")
            m_pipeline = entry.parseAsString().value_or("");
          return success();
        });
    return parser == Parser::Exact ? parseSourceFile<ModuleOp>(sources, config)
                                   : tolerant::read(sources, config);
  }

  /// By general rules only if an op of another dialect stops MLIR's parser.
  OwningOpRef<ModuleOp> parse(Lines lines) {
    std::optional<Location> foreign;
    std::string dialect;
    {
      ScopedDiagnosticHandler watch(&m_context, [&](Diagnostic &diagnostic) {
        std::string message = diagnostic.str();
        auto [name, rest] =
            StringRef(message).split("' not found for custom op");
        if (!rest.empty()) {
          foreign = diagnostic.getLocation();
          dialect = name.split('`').second;
        }
        return success(foreign.has_value());
      });
      if (auto module = parse(lines, Parser::Exact); module || !foreign)
        return module;
    }
    OwningOpRef<ModuleOp> module = parse(lines, Parser::Tolerant);
    if (!module)
      return {};
    m_originalText = std::string(lines.data() - m_lines.data(), '\n') +
                     std::string(lines.front().begin(), lines.back().end());
    // Each of a dump's many prints would say the same.
    if (m_verify == Verify::Now)
      emitRemark(*foreign) << "view-only: irscope does not link the dialect '"
                           << dialect << "', so it read such ops by general "
                           << "rules, and may have guessed their types";
    return module;
  }

  OwningOpRef<ModuleOp> readChunk(Lines lines) {
    Lines ir = withoutSurroundings(lines);
    if (std::optional<Excess> excess = firstExcess(ir.empty() ? lines : ir)) {
      emitError(locationOf(excess->line), excess->message);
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
      if (auto module =
              firstExcess(lines) ? nullptr : parse(lines, Parser::Exact))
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
  std::optional<std::string> m_plain;
  SmallVector<StringRef, 0> m_lines;
  std::string m_originalText;
  /// Of a crash reproducer.
  std::string m_pipeline;
};

} // namespace

ReadResult readMlirText(const llvm::MemoryBuffer &file, MLIRContext &context,
                        unsigned chunk, Verify verify) {
  // Only their own dialects know where the types that we do not link may stand.
  OpaqueType::attachInterface<HeldInMemRef, HeldInVector>(context);
  return TextReader(file, context, verify).read(chunk);
}

} // namespace irscope
