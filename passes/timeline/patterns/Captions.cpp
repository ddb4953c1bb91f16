#include "passes/timeline/patterns/Captions.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kMostKinds = 4;

/// Constants, terminators and casts are named only where nothing else is.
bool isIncidental(const Tracker::Mention &op) {
  return (!op.isDrawn && !op.hasRegions) ||
         op.kind.getStringRef() ==
             UnrealizedConversionCastOp::getOperationName();
}

/// "3 scf.for, memref.load and 4 more ops"
std::string listOf(ArrayRef<Tracker::Mention> ops) {
  bool isAllIncidental = llvm::all_of(ops, isIncidental);
  llvm::SmallMapVector<OperationName, size_t, kMostKinds> counts;
  size_t rest = 0;
  for (const Tracker::Mention &op : ops)
    if (isAllIncidental || !isIncidental(op))
      ++(counts.size() < kMostKinds || counts.contains(op.kind)
             ? counts[op.kind]
             : rest);
  std::vector<std::string> parts;
  for (auto [kind, count] : counts)
    parts.push_back((count > 1 ? std::to_string(count) + " " : "") +
                    kind.getStringRef().str());
  if (rest)
    parts.push_back(std::to_string(rest) +
                    (rest == 1 ? " more op" : " more ops"));
  return parts.size() == 1
             ? parts[0]
             : llvm::join(llvm::drop_end(parts), ", ") + " and " + parts.back();
}

} // namespace

std::string captionOf(const Tracker::Changes &changes) {
  const auto &[came, went] = changes;
  if (came.empty())
    return went.empty() ? "" : "Removed " + listOf(went) + ".";
  if (went.empty())
    return "Added " + listOf(came) + ".";
  std::string was = listOf(went), is = listOf(came);
  return was == is ? "Rebuilt " + was + "."
                   : "Replaced " + was + " with " + is + ".";
}

std::string shortNameOf(const Pattern &pattern, OperationName root) {
  std::string name;
  int depth = 0;
  for (char letter : pattern.getDebugName()) {
    depth += letter == '<' || letter == '(';
    if (!depth && letter == ':')
      name.clear();
    else if (!depth)
      name += letter;
    depth -= letter == '>' || letter == ')';
  }
  // MLIR wraps a plain function in a class of this name.
  return name.empty() || name == "FnPattern"
             ? root.getStringRef().str() + " pattern"
             : name;
}

std::string longNameOf(const Pattern &pattern) {
  StringRef rest = pattern.getDebugName();
  if (!rest.ends_with(">"))
    return "";
  std::string name;
  while (!rest.empty())
    if (!rest.consume_front("(anonymous namespace)::") &&
        !rest.consume_front("mlir::")) {
      name += rest.front();
      rest = rest.drop_front();
    }
  return name;
}

} // namespace irscope
