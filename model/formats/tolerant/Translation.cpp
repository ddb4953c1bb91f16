#include "model/formats/tolerant/Translation.h"

#include "model/formats/Limits.h"
#include "model/formats/tolerant/Attributes.h"
#include "model/formats/tolerant/Signature.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::tolerant {
namespace {

/// A few letters can ask for any number of results.
constexpr size_t kMostValues = 2 * kMostOps;

struct Definition {
  At name;
  /// `name`, unless a region has it from the region before.
  At key;
  unsigned count;
  bool isForeign;
};

/// The values that a statement names, other than its results.
struct Mentions {
  std::vector<At> uses;
  /// For each body.
  std::vector<std::vector<At>> arguments;
};

class Translator {
public:
  Translator(const Tokens &tokens, Complain complain)
      : m_tokens(tokens), m_complain(complain), m_nextKey(tokens.size()) {}

  FailureOr<Translation> run(ArrayRef<Statement> statements) {
    if (failed(writeRegion(statements, {})))
      return failure();
    write("\n", m_tokens.size() - 1);
    m_out.standInsOffset = m_out.text.size();
    for (size_t index = 0; index < m_out.standIns.size(); ++index)
      m_out.text +=
          (kStandInPrefix + Twine(index) + " = " + kStandInOp + "\n").str();
    return std::move(m_out);
  }

private:
  void write(const Twine &text, At origin) {
    m_out.anchors.push_back(
        {m_out.text.size(), m_tokens[origin].text.begin(), false});
    m_out.text += text.str();
  }

  void copy(StringRef text) {
    m_out.anchors.push_back({m_out.text.size(), text.begin(), true});
    m_out.text += text;
  }

  /// With the space that follows, in which the parser places some errors.
  void copy(At begin, At end) {
    const char *start = m_tokens[begin].text.begin();
    copy(StringRef(start, m_tokens[end].text.begin() - start));
  }

  StringRef nameAt(At at) const { return m_tokens[at].text.split('#').first; }

  /// The innermost that is written before `use`; else one that comes later.
  const Definition *lookUp(At use) const {
    auto found = m_names.find(nameAt(use));
    if (found == m_names.end() || found->second.empty())
      return nullptr;
    for (const Definition &definition : llvm::reverse(found->second))
      if (definition.name < use)
        return &definition;
    return &found->second.back();
  }

  FailureOr<Reference> resolve(At use) const {
    StringRef text = m_tokens[use].text;
    const Definition *definition = lookUp(use);
    if (!definition)
      return m_complain(text.begin(), "use of undeclared SSA value name");
    unsigned number = 0;
    if ((text.contains('#') &&
         text.split('#').second.getAsInteger(10, number)) ||
        number >= definition->count)
      return m_complain(text.begin(), "reference to invalid result number");
    return Reference{definition->key, number, definition->isForeign, use};
  }

  std::vector<std::pair<At, unsigned>> resultsOf(const Statement &op) const {
    std::vector<std::pair<At, unsigned>> groups;
    for (At at = op.begin; at < op.name; ++at)
      if (m_tokens[at].kind == Token::Value)
        groups.emplace_back(at, 1);
      else if (m_tokens[at].kind == Token::Number &&
               m_tokens[at].text.getAsInteger(10, groups.back().second))
        groups.back().second = UINT32_MAX;
    return groups;
  }

  /// Whether a value that is named in front of a region is its argument.
  bool isArgument(const Statement &op, At at, bool isNested) const {
    const Definition *known = lookUp(at);
    if (!known || op.definesSymbol || m_tokens[at + 1].is("="))
      return true;
    return known->name >= op.begin && isNested && m_tokens[at + 1].is(":");
  }

  Mentions mentionsOf(const Statement &op) const {
    Mentions mentions{{}, std::vector<std::vector<At>>(op.bodies.size())};
    bool isGeneric = m_tokens[op.name].kind == Token::String;
    size_t body = 0;
    At nestedUntil = 0;
    for (At at : op.ownTokens(m_tokens)) {
      bool isNested = at < nestedUntil;
      nestedUntil = std::max(nestedUntil, m_tokens[at].after);
      body += body < op.bodies.size() && op.bodies[body].open == at;
      if (m_tokens[at].kind != Token::Value)
        continue;
      if (body < op.bodies.size() && !isGeneric && isArgument(op, at, isNested))
        mentions.arguments[body].push_back(at);
      else if (!op.definesSymbol || (lookUp(at) && !m_tokens[at + 1].is(":")))
        mentions.uses.push_back(at);
    }
    return mentions;
  }

  /// All of a region's names are known from its start, since in a graph region
  /// a use may come before its definition.
  LogicalResult writeRegion(ArrayRef<Statement> statements,
                            std::vector<Definition> defined) {
    for (const Statement &statement : statements) {
      for (auto [at, count] : resultsOf(statement))
        defined.push_back(
            {at, at, count, statement.kind == Statement::Foreign});
      if (statement.kind == Statement::Label)
        for (At at = statement.begin; at < statement.end; ++at)
          if (m_tokens[at].kind == Token::Value)
            defined.push_back({at, at, 1, false});
    }
    DenseSet<StringRef> seen;
    for (const Definition &definition : defined) {
      StringRef name = nameAt(definition.name);
      if (!seen.insert(name).second)
        return m_complain(name.begin(),
                          "redefinition of SSA value '" + name + "'");
      m_valueCount += definition.count;
      if (m_valueCount > kMostValues)
        return m_complain(name.begin(), "there are over " + Twine(kMostValues) +
                                            " values, which is the limit");
      m_names[name].push_back(definition);
    }
    for (const Statement &statement : statements)
      if (statement.kind == Statement::Label ||
          statement.kind == Statement::Other)
        copy(statement.begin, statement.end);
      else if (failed(statement.kind == Statement::Known
                          ? writeKnown(statement)
                          : writeForeign(statement)))
        return failure();
    for (const Definition &definition : defined)
      m_names[nameAt(definition.name)].pop_back();
    return success();
  }

  void writeStandIn(const Reference &value) {
    auto [entry, isNew] = m_standIns.try_emplace(
        {value.definition, value.number}, m_out.standIns.size());
    if (isNew)
      m_out.standIns.push_back(value);
    m_out.standInAt[m_out.text.size()] = entry->second;
    const char *end = m_tokens[value.use].text.end();
    // A name may hold a "-", which "%0" would have left alone.
    write(kStandInPrefix + Twine(entry->second) + (*end == '-' ? " " : ""),
          value.use);
    copy(StringRef(end, m_tokens[value.use + 1].text.begin() - end));
  }

  LogicalResult writeKnown(const Statement &op) {
    Mentions mentions = mentionsOf(op);
    ArrayRef<At> uses = mentions.uses;
    At done = op.begin;
    auto copyUpTo = [&](At end) {
      for (; !uses.empty() && uses.front() < end; uses = uses.drop_front()) {
        const Definition *definition = lookUp(uses.front());
        if (!definition || !definition->isForeign)
          continue;
        FailureOr<Reference> value = resolve(uses.front());
        if (failed(value))
          return failure();
        copy(std::exchange(done, value->use + 1), value->use);
        writeStandIn(*value);
      }
      copy(done, end);
      return success();
    };
    for (auto [body, names] : llvm::zip(op.bodies, mentions.arguments)) {
      std::vector<Definition> arguments;
      for (At at : names)
        arguments.push_back({at, at, 1, false});
      if (failed(copyUpTo(body.open + 1)) ||
          failed(writeRegion(body.statements, std::move(arguments))))
        return failure();
      done = m_tokens[body.open].after - 1;
    }
    return copyUpTo(op.end);
  }

  /// Lists in `types` the tokens of those that `into` refers to.
  LogicalResult describe(const Statement &op, ForeignOp &into,
                         std::vector<At> &types) {
    Mentions mentions = mentionsOf(op);
    into.groups = resultsOf(op);
    size_t results = 0;
    for (auto [at, count] : into.groups)
      results += count;
    Signature signature = signatureOf(op, m_tokens, results, mentions.uses);
    DenseMap<At, int> indices{{0, -1}};
    auto indexOf = [&](At type) {
      auto [entry, isNew] = indices.try_emplace(type, types.size());
      if (isNew)
        types.push_back(type);
      return entry->second;
    };
    into.statesResults = signature.statesResults;
    for (At type : signature.results)
      into.resultTypes.push_back(indexOf(type));
    for (At use : mentions.uses) {
      FailureOr<Reference> value = resolve(use);
      if (failed(value))
        return failure();
      into.operands.push_back({*value, indexOf(signature.values.lookup(use))});
    }
    for (ArrayRef<At> names : mentions.arguments) {
      auto &arguments = into.arguments.emplace_back();
      for (At at : names) {
        arguments.push_back({at, indexOf(signature.values.lookup(at)), {}, at});
        if (m_tokens[at + 1].is("=") &&
            std::ranges::binary_search(mentions.uses, at + 2))
          arguments.back().initial = *resolve(at + 2);
      }
    }
    return success();
  }

  LogicalResult writeBodies(const Statement &op, ForeignOp &into) {
    for (auto [index, body] : llvm::enumerate(op.bodies)) {
      // "while (%i = %x) cond {…} do {…}" names the arguments of both.
      if (index && into.arguments[index].empty() &&
          m_tokens[body.open + 1].kind != Token::Block) {
        into.arguments[index] = into.arguments[index - 1];
        for (ForeignOp::Argument &argument : into.arguments[index])
          argument.definition = m_nextKey++;
      }
      std::vector<Definition> arguments;
      for (const ForeignOp::Argument &argument : into.arguments[index])
        arguments.push_back({argument.name, argument.definition, 1, true});
      write(index ? ", {\n" : "({\n", body.open);
      if (failed(writeRegion(body.statements, std::move(arguments))))
        return failure();
      write(index + 1 < op.bodies.size() ? "}" : "})",
            m_tokens[body.open].after - 1);
    }
    return success();
  }

  void writeSuccessors(const Statement &op) {
    bool hasAny = false;
    for (At at : op.ownTokens(m_tokens))
      if (m_tokens[at].kind == Token::Block) {
        write(std::exchange(hasAny, true) ? ", " : "[", at);
        copy(m_tokens[at].text);
      }
    if (hasAny)
      write("]", op.name);
  }

  void writeAttributes(const Statement &op, ArrayRef<At> types) {
    auto quoted = [](StringRef text) {
      std::string escaped;
      llvm::raw_string_ostream out(escaped);
      llvm::printEscapedString(text, out);
      return '"' + escaped + '"';
    };
    write(" {", op.name);
    for (const WrittenAttribute &attribute : attributesOf(op, m_tokens)) {
      write(quoted(attribute.name) + " = ", op.name);
      if (!attribute.exact.empty())
        copy(attribute.exact);
      else
        write(attribute.words.empty() ? "unit" : quoted(attribute.words),
              op.name);
      write(", ", op.name);
    }
    write(kTypesAttribute + " = [", op.name);
    for (auto [index, type] : llvm::enumerate(types)) {
      write(index ? ", " : "", type);
      copy(m_tokens.text(type, m_tokens.afterType(type)));
    }
    write("]}", op.name);
  }

  LogicalResult writeForeign(const Statement &op) {
    ForeignOp foreign{&op};
    std::vector<At> types;
    if (failed(describe(op, foreign, types)))
      return failure();
    write("\"" + op.fullName + "\"()", op.name);
    writeSuccessors(op);
    // An op comes before those within it, whose types may follow from its own.
    size_t place = m_out.ops.size();
    m_out.ops.emplace_back();
    if (failed(writeBodies(op, foreign)))
      return failure();
    writeAttributes(op, types);
    std::vector<StringRef> results(foreign.resultTypes.size(), "none");
    write(" : () -> (" + llvm::join(results, ", ") + ") ", op.name);
    copy(m_tokens.text(op.location, op.end));
    write("\n", op.end - 1);
    m_out.ops[place] = std::move(foreign);
    return success();
  }

  const Tokens &m_tokens;
  Complain m_complain;
  Translation m_out;
  /// From the outermost region in.
  DenseMap<StringRef, SmallVector<Definition, 1>> m_names;
  DenseMap<std::pair<At, unsigned>, unsigned> m_standIns;
  size_t m_valueCount = 0;
  At m_nextKey;
};

} // namespace

const char *Translation::originOf(size_t offset) const {
  const Anchor &anchor = *std::prev(
      std::ranges::upper_bound(anchors, offset, {}, &Anchor::offset));
  return anchor.origin + (anchor.isCopy ? offset - anchor.offset : 0);
}

FailureOr<Translation> translate(ArrayRef<Statement> statements,
                                 const Tokens &tokens, Complain complain) {
  return Translator(tokens, complain).run(statements);
}

} // namespace irscope::tolerant
