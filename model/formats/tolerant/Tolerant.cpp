#include "model/formats/tolerant/Tolerant.h"

#include "model/formats/tolerant/Spelling.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace irscope::tolerant {
namespace {

constexpr StringLiteral kTranslationName = "<translation>";

/// Lets us choose the stand-ins' types while the parser runs, once it has seen
/// how they are used.
struct StandInDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInDialect)

  explicit StandInDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<StandInDialect>()) {
    allowUnknownOperations();
  }

  static StringRef getDialectNamespace() { return kStandInOp.split('.').first; }

  std::optional<ParseOpHook> getParseOperationHook(StringRef) const override {
    return hook;
  }

  std::optional<ParseOpHook> hook;
};

class Reader {
public:
  Reader(const llvm::SourceMgr &sources, const ParserConfig &config)
      : m_sources(sources), m_config(config), m_context(*config.getContext()),
        m_file(*sources.getMemoryBuffer(sources.getMainFileID())) {}

  OwningOpRef<ModuleOp> run() {
    auto locate = [this](const char *place) { return locationOf(place); };
    auto complain = [&](const char *place, const Twine &message) {
      return LogicalResult(emitError(locate(place), message));
    };
    FailureOr<Tokens> tokens = Tokens::of(m_file.getBuffer(), complain);
    if (failed(tokens))
      return {};
    std::vector<Statement> statements = statementsOf(*tokens, m_context);
    FailureOr<Translation> translation =
        translate(statements, *tokens, complain);
    if (failed(translation))
      return {};
    m_translation = std::move(*translation);

    OwningOpRef<ModuleOp> module =
        ModuleOp::create(FileLineColLoc::get(&m_context, name(), 0, 0));
    if (failed(parse(*module->getBody(), *tokens)))
      return {};
    Parsed parsed = gather(*module);
    if (failed(wireUp(m_translation, *tokens, parsed, locate)))
      return {};
    keepSpellings(statements, *tokens, parsed);
    for (Value standIn : parsed.standIns)
      standIn.getDefiningOp()->erase();

    auto written = module->getOps<ModuleOp>();
    if (written.empty() || !llvm::hasSingleElement(*module->getBody()))
      return module;
    ModuleOp only = *written.begin();
    only->remove();
    return only;
  }

private:
  StringRef name() const { return m_file.getBufferIdentifier(); }

  Location locationOf(const char *place) const {
    // SourceMgr's own column is a search back to the start of the line.
    const auto &buffer = m_sources.getBufferInfo(m_sources.getMainFileID());
    unsigned line = buffer.getLineNumber(place);
    return FileLineColLoc::get(&m_context, name(), line,
                               place - buffer.getPointerForLineNumber(line) +
                                   1);
  }

  /// Nothing for a location that the user wrote.
  std::optional<size_t> offsetOf(Location location) const {
    auto spot = dyn_cast<FileLineColLoc>(location);
    if (!spot || spot.getFilename() != kTranslationName)
      return std::nullopt;
    const char *line = m_translated.getBufferInfo(m_translated.getMainFileID())
                           .getPointerForLineNumber(spot.getLine());
    if (!line || !spot.getColumn())
      return std::nullopt;
    return std::min<size_t>(line - m_translation.text.data() + spot.getColumn(),
                            m_translation.text.size()) -
           1;
  }

  Location asWritten(Location location) const {
    std::optional<size_t> offset = offsetOf(location);
    return offset ? locationOf(m_translation.originOf(*offset)) : location;
  }

  const char *originOf(SMRange range) const {
    return m_translation.originOf(range.Start.getPointer() -
                                  m_translation.text.data());
  }

  /// Until a name is defined, the parser has an op outside any block for it.
  std::vector<Type> typesOfStandIns() const {
    std::vector<Type> types(m_translation.standIns.size(),
                            NoneType::get(&m_context));
    for (const auto &definition : m_state.getOpDefs())
      for (Value operand : definition.op->getOperands())
        if (Operation *op = operand.getDefiningOp(); op && !op->getBlock())
          if (auto found = m_translation.standInAt.find(
                  offsetOf(op->getLoc()).value_or(0));
              found != m_translation.standInAt.end())
            types[found->second] = operand.getType();
    return types;
  }

  std::string withUsersNames(StringRef message, const Tokens &tokens) const {
    auto [before, after] = message.split(kStandInPrefix);
    size_t index = 0;
    if (after.consumeInteger(10, index) ||
        index >= m_translation.standIns.size())
      return message.str();
    return (before + tokens[m_translation.standIns[index].use].text + after)
        .str();
  }

  LogicalResult parse(Block &into, const Tokens &tokens) {
    m_translated.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(m_translation.text, kTranslationName),
        {});
    std::vector<Type> types;
    size_t count = 0;
    auto parseStandIn = [&](OpAsmParser &, OperationState &op) -> ParseResult {
      if (offsetOf(op.location) < m_translation.standInsOffset)
        return emitError(op.location, "this name is irscope's own");
      if (count == 0)
        types = typesOfStandIns();
      op.addTypes(types[count++]);
      return success();
    };
    llvm::SaveAndRestore<std::optional<Dialect::ParseOpHook>> hooked(
        m_context.getOrLoadDialect<StandInDialect>()->hook, parseStandIn);
    std::vector<std::pair<Location, std::string>> errors;
    {
      ScopedDiagnosticHandler handler(&m_context, [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
          errors.emplace_back(diagnostic.getLocation(), diagnostic.str());
      });
      if (succeeded(
              parseAsmSourceFile(m_translated, &into, m_config, &m_state)))
        return success();
    }
    for (const auto &[location, message] : errors)
      emitError(asWritten(location), withUsersNames(message, tokens));
    return failure();
  }

  Parsed gather(ModuleOp module) const {
    Parsed parsed;
    parsed.context = &m_context;
    for (Operation &op : llvm::make_range(
             std::prev(module.end(), m_translation.standIns.size()),
             module.end()))
      parsed.standIns.push_back(op.getResult(0));
    for (const auto &definition : m_state.getOpDefs()) {
      parsed.ops[originOf(definition.loc)] = definition.op;
      for (const auto &group : definition.resultGroups)
        if (group.definition.loc.isValid())
          parsed.values[originOf(group.definition.loc)] =
              definition.op->getResult(group.startIndex);
    }
    module.walk([&](Operation *op) { op->setLoc(asWritten(op->getLoc())); });
    module.walk([&](Block *block) {
      for (BlockArgument argument : block->getArguments())
        argument.setLoc(asWritten(argument.getLoc()));
      if (const auto *definition = m_state.getBlockDef(block))
        for (auto [argument, named] :
             llvm::zip(block->getArguments(), definition->arguments))
          if (named.loc.isValid())
            parsed.values[originOf(named.loc)] = argument;
    });
    return parsed;
  }

  const llvm::SourceMgr &m_sources;
  const ParserConfig &m_config;
  MLIRContext &m_context;
  const llvm::MemoryBuffer &m_file;
  Translation m_translation;
  llvm::SourceMgr m_translated;
  AsmParserState m_state;
};

} // namespace

OwningOpRef<ModuleOp> read(const llvm::SourceMgr &sources,
                           const ParserConfig &config) {
  return Reader(sources, config).run();
}

} // namespace irscope::tolerant
