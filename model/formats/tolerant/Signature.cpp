#include "model/formats/tolerant/Signature.h"

#include "model/dialect/common/Foreign.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace irscope::tolerant {
namespace {

/// A list of types, and what introduces it: ":", "->", "to"…
struct Clause {
  StringRef lead;
  std::vector<At> types;
};

bool leadsClause(const Token &token) {
  return token.isAmong(": -> to into as from");
}

/// The first type of each item between commas.
std::vector<At> typesBetween(const Tokens &tokens, At at, At end) {
  std::vector<At> types(at < end);
  for (; at < end; at = tokens[at].after)
    if (tokens[at].is(","))
      types.push_back(0);
    else if (!types.back() && tokens.afterType(at) != at &&
             (at + 1 == end || !tokens[at + 1].is(":")))
      types.back() = at;
  return types;
}

std::vector<Clause> clausesOf(const Statement &op, const Tokens &tokens) {
  std::vector<Clause> clauses;
  for (At at = op.name + 1; at < op.location; at = tokens[at].after) {
    if (!leadsClause(tokens[at]))
      continue;
    At begin = at + 1, end = begin;
    while (end < op.location && !leadsClause(tokens[end]))
      end = tokens[end].after;
    if (begin < end && tokens[begin].is("("))
      end = tokens[begin++].after - 1;
    std::vector<At> types = typesBetween(tokens, begin, end);
    // "a : i32, key = 1" ends with no type.
    while (!tokens[begin - 1].is("(") && !types.empty() && !types.back())
      types.pop_back();
    if (llvm::any_of(types, std::identity()))
      clauses.push_back({tokens[at].text, std::move(types)});
  }
  return clauses;
}

void findResults(Signature &signature, llvm::ArrayRef<Clause> clauses) {
  size_t count = signature.results.size();
  for (StringRef lead : {"->", "to", "into", "as"})
    for (const Clause &clause : llvm::reverse(clauses))
      if (clause.lead == lead && clause.types.size() >= count) {
        signature.results = llvm::ArrayRef(clause.types).take_front(count);
        signature.statesResults = true;
        return;
      }
  for (const Clause &clause : llvm::reverse(clauses))
    if (clause.lead == ":") {
      if (clause.types.size() == 1)
        signature.results.assign(count, clause.types[0]);
      else if (clause.types.size() >= count)
        signature.results = llvm::ArrayRef(clause.types).take_back(count);
      return;
    }
}

/// "(%a, %b : i32, f32)" and "(%a: i32, %b: f32)".
void findAnnotations(Signature &signature, const Statement &op,
                     const Tokens &tokens) {
  At nestedUntil = 0;
  for (At at : op.ownTokens(tokens)) {
    bool isNested = at < nestedUntil;
    nestedUntil = std::max(nestedUntil, tokens[at].after);
    if (!isNested || !tokens[at].is(":") || tokens[at - 1].kind != Token::Value)
      continue;
    At first = at - 1;
    while (tokens[first - 1].is(",") && tokens[first - 2].kind == Token::Value)
      first -= 2;
    std::vector<At> types;
    for (At type = at + 1; tokens.afterType(type) != type;) {
      types.push_back(type);
      type = tokens.afterType(type);
      if (!tokens[type++].is(","))
        break;
    }
    if (2 * types.size() == at + 1 - first)
      for (auto [index, type] : llvm::enumerate(types))
        signature.values[first + 2 * index] = type;
  }
}

} // namespace

Signature signatureOf(const Statement &op, const Tokens &tokens, size_t results,
                      llvm::ArrayRef<At> operands) {
  Signature signature;
  signature.results.resize(results);
  std::vector<Clause> clauses = clausesOf(op, tokens);
  findResults(signature, clauses);
  findAnnotations(signature, op, tokens);
  for (auto [index, clause] : llvm::enumerate(clauses)) {
    bool isOfOperands = index + 1 < clauses.size()
                            ? clauses[index + 1].lead == "->"
                            : !results && isNameOfExit(op.fullName);
    if (clause.lead == ":" && isOfOperands &&
        clause.types.size() == operands.size())
      for (auto [operand, type] : llvm::zip(operands, clause.types))
        signature.values.try_emplace(operand, type);
  }
  return signature;
}

} // namespace irscope::tolerant
