#include "model/capture/Spelling.h"

#include "model/capture/Counting.h"
#include "model/capture/Descriptions.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Foreign.h"

#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kLongestDetail = 160, kLongestAttribute = 24;
constexpr size_t kMostAttributes = 2;

bool isNamePart(char each) {
  return llvm::isAlnum(each) || StringRef("_$.-#").contains(each);
}

/// Up to and with the first character, or the whole string that it opens.
StringRef firstToken(StringRef text) {
  size_t end = 1;
  if (text.front() == '%')
    end += text.drop_front().take_while(isNamePart).size();
  else if (text.front() == '"')
    end = std::max<size_t>(text.find('"', 1) + 1, 1);
  return text.take_front(end);
}

/// From the bracket that closes the ones around `text`, if any does.
StringRef fromClosingBracket(StringRef text) {
  for (int depth = 0; !text.empty();
       text = text.drop_front(firstToken(text).size())) {
    depth += StringRef("([{").contains(text.front());
    depth -= StringRef(")]}").contains(text.front());
    if (depth < 0)
      break;
  }
  return text;
}

/// Leaves out types, successors and all that is in braces, and puts values in
/// the place of names.
std::string condensed(StringRef text,
                      const llvm::StringMap<std::string> &values) {
  std::string kept;
  while (!text.empty() && text.front() != '^' && text.front() != '\n') {
    if (text.starts_with(" : ") || text.starts_with(" -> ")) {
      text = fromClosingBracket(text);
    } else if (text.consume_front("<{") || text.consume_front("{")) {
      text = fromClosingBracket(text).substr(1);
      text.consume_front(">");
    } else {
      StringRef token = firstToken(text);
      text = text.drop_front(token.size());
      if (auto value = values.find(token); value != values.end())
        kept += value->second;
      else if (token != " " || !StringRef(kept).ends_with(" "))
        kept += token;
    }
  }
  return StringRef(kept).ltrim(" ,").rtrim(" ,[").str();
}

/// Of an op in a view-only state, as the user wrote it.
std::optional<StringRef> writtenLine(Operation *op) {
  if (auto parts = op->getAttrOfType<ArrayAttr>(kSpelling))
    for (Attribute part : parts)
      if (auto text = dyn_cast<StringAttr>(part);
          text && !text.strref().starts_with("^"))
        return text.strref().ltrim();
  return std::nullopt;
}

/// The name of a result, in a line that begins "%a, %b:2 = ".
std::string writtenName(StringRef line, unsigned result) {
  for (StringRef names : llvm::split(line.split('=').first, ',')) {
    auto [name, size] = names.trim().split(':');
    unsigned count = 1;
    if (!name.starts_with("%") ||
        (!size.empty() && size.getAsInteger(10, count)))
      break;
    if (result < count)
      return name.str() + (count > 1 ? "#" + std::to_string(result) : "");
    result -= count;
  }
  return "";
}

/// Null unless it is a constant without a shape.
Attribute scalarOf(Value value) {
  Operation *maker = value.getDefiningOp();
  if (!maker || isa<ShapedType>(value.getType()))
    return {};
  if (isForeignConstant(maker))
    return allAttributes(maker).get("value");
  return foldedConstant(value);
}

/// "%0, %1" or "(%0)".
bool isPlainList(StringRef text) {
  while (!(text = text.ltrim(" ,()")).empty()) {
    if (text.front() != '%')
      return false;
    text = text.drop_front(firstToken(text).size());
  }
  return true;
}

/// "parallel" of "#linalg.iterator_type<parallel>", and "GT" of
/// "#stablehlo<comparison_direction GT>".
StringRef keywordOf(StringRef text) {
  if (!text.starts_with("#") || !text.ends_with(">"))
    return text;
  StringRef body = text.split('<').second.drop_back();
  return body.count(' ') == 1 && !body.contains(',') ? body.split(' ').second
                                                     : body;
}

/// "2 parallel, reduction".
std::string iteratorsText(ArrayAttr iterators, Descriptions &descriptions) {
  std::vector<std::string> runs;
  for (const Attribute *run = iterators.begin(); run != iterators.end();) {
    const Attribute *end = std::find_if(
        run, iterators.end(), [&](Attribute each) { return each != *run; });
    runs.push_back((end - run > 1 ? std::to_string(end - run) + " " : "") +
                   keywordOf(descriptions.attribute(*run).text).str());
    run = end;
  }
  return llvm::join(runs, ", ");
}

} // namespace

Attribute foldedConstant(Value value) {
  Operation *op = value.getDefiningOp();
  SmallVector<OpFoldResult, 1> results;
  if (!isConstantOp(op) || !op->hasTrait<OpTrait::ConstantLike>() ||
      failed(op->fold({}, results)) || results.size() != 1)
    return {};
  return dyn_cast_if_present<Attribute>(results.front());
}

OpPrintingFlags briefFlags(bool isValid) {
  constexpr int64_t kMostElements = 16;
  OpPrintingFlags flags;
  if (!isValid)
    flags.printGenericOpForm();
  return flags.elideLargeElementsAttrs(kMostElements)
      .useLocalScope()
      .assumeVerified();
}

DenseSet<Operation *> invalidOpsIn(Operation *root) {
  ScopedDiagnosticHandler quiet(root->getContext(), [](Diagnostic &) {});
  DenseSet<Operation *> invalid;
  // An op's checks of its regions take the ops in them to be valid.
  auto holdsInvalid = [&](Region &region) {
    return llvm::any_of(region, [&](Block &block) {
      return llvm::any_of(llvm::make_pointer_range(block),
                          [&](Operation *op) { return invalid.contains(op); });
    });
  };
  root->walk([&](Operation *op) {
    OperationName kind = op->getName();
    if (!kind.isRegistered())
      return;
    if (llvm::is_contained(op->getOperands(), Value()) ||
        failed(kind.verifyInvariants(op)) ||
        (!isFunctionOrModule(op) &&
         ((!invalid.empty() && llvm::any_of(op->getRegions(), holdsInvalid)) ||
          failed(kind.verifyRegionInvariants(op)))))
      invalid.insert(op);
  });
  return invalid;
}

AsmState &Spelling::state() {
  if (m_state)
    return *m_state;
  m_invalid = invalidOpsIn(m_function);
  // Numbering runs an op's own code only if that names its values.
  bool canName = llvm::none_of(m_invalid, llvm::IsaPred<OpAsmOpInterface>);
  return m_state.emplace(m_function, briefFlags(canName).skipRegions());
}

bool Spelling::isPrintable(Operation *op) {
  return op->isRegistered() &&
         !state().getPrinterFlags().shouldPrintGenericOpForm() &&
         !m_invalid.contains(op);
}

std::string Spelling::nameOf(Value value) {
  Operation *maker = value.getDefiningOp();
  if (std::optional<StringRef> line =
          writtenLine(maker ? maker : value.getParentBlock()->getParentOp()))
    return maker ? writtenName(*line, cast<OpResult>(value).getResultNumber())
                 : "";
  std::string name;
  llvm::raw_string_ostream out(name);
  value.printAsOperand(out, state());
  return name;
}

std::string Spelling::textOf(Operation *op) {
  if (std::optional<StringRef> line = writtenLine(op))
    return line->str();
  std::string printed;
  llvm::raw_string_ostream out(printed);
  op->print(out, state());
  return printed;
}

std::string Spelling::operandsOf(Operation *op) {
  llvm::StringMap<std::string> values;
  for (Value operand : op->getOperands())
    if (Attribute data = scalarOf(operand)) {
      StringRef text = m_descriptions.attribute(data).text;
      text.consume_front("#");
      values[nameOf(operand)] = text;
    }
  std::string printed = textOf(op);
  StringRef text = printed;
  if (text.starts_with("%"))
    text = text.split('=').second.ltrim();
  text = text.starts_with("\"") ? text.drop_front(firstToken(text).size())
                                : text.drop_while(isNamePart);
  std::string detail = condensed(text, values);
  return isPlainList(detail) ? "" : detail;
}

std::string Spelling::attributesOf(Operation *op) {
  std::vector<std::string> parts;
  DictionaryAttr attributes = allAttributes(op);
  // Among several, a bare number would say nothing.
  bool isAlone = llvm::count_if(attributes, std::not_fn(isBookkeeping)) == 1;
  for (NamedAttribute named : attributes) {
    StringRef text = keywordOf(m_descriptions.attribute(named.getValue()).text);
    if (named.getName() == SymbolTable::getSymbolAttrName())
      parts.insert(parts.begin(), "@" + text.str());
    else if (!text.empty() && text.size() <= kLongestAttribute &&
             !isBookkeeping(named) && parts.size() < kMostAttributes)
      parts.push_back(isAlone || llvm::isAlpha(text[0]) || text[0] == '@'
                          ? text.str()
                          : named.getName().str() + " " + text.str());
  }
  return llvm::join(parts, ", ");
}

std::string Spelling::detailOf(Operation *op) {
  std::string detail;
  if (auto iterators = op->getAttrOfType<ArrayAttr>("iterator_types"))
    detail = iteratorsText(iterators, m_descriptions);
  else if (writtenLine(op) || isPrintable(op))
    detail = operandsOf(op);
  if (detail.empty() &&
      !(writtenLine(op) ? op->isRegistered() : isPrintable(op)))
    detail = attributesOf(op);
  if (detail.size() <= kLongestDetail)
    return detail;
  return llvm::json::fixUTF8(detail.substr(0, kLongestDetail)) + "…";
}

} // namespace irscope
