#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/CoreOps.h"
#include "passes/lower/Rewrites.h"

using namespace mlir;

namespace irscope::lower {
namespace {

Outcome dropRead(tfl::ReadVariableOp read, RewriterBase &rewriter) {
  constexpr int kFurthest = 256;
  auto remove = [&](Value known, StringRef why) {
    std::string caption = "Removed " + mention(read) + ".";
    rewriter.replaceOp(read, known);
    return applied(nullptr, caption, why);
  };
  if (read->use_empty())
    return remove(Value(), "Nothing needs the value that it reads.");
  Operation *op = read->getPrevNode();
  for (int seen = 0; op && seen < kFurthest; ++seen, op = op->getPrevNode()) {
    auto earlier = dyn_cast<tfl::ReadVariableOp>(op);
    if (earlier && earlier.getResourceId() == read.getResourceId() &&
        earlier.getType() == read.getType())
      return remove(earlier, "The variable has not changed since it was read.");
    if (!earlier && !isa<tfl::VarHandleOp>(op) && !isMemoryEffectFree(op))
      break;
  }
  return NoMatch();
}

} // namespace

Rewrite removeVariableRead() {
  return Rewrite{"remove-variable-read",
                 "Remove a read of a variable that is repeated or unused"}
      .on<tfl::ReadVariableOp>(dropRead);
}

} // namespace irscope::lower
