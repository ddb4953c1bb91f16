#include "model/formats/Limits.h"

using namespace mlir;

namespace irscope {
namespace {

/// Of a type or an attribute, as it would be spelt without aliases.
struct Extent {
  int depth = 0;
  size_t parts = 0;
};

/// Measures each type and attribute once, however often it is shared.
class Extents {
public:
  explicit Extents(int deepest) : m_deepest(deepest) {}

  bool isOverLimit(Extent extent) const {
    return extent.depth > m_deepest || extent.parts > kMostParts;
  }

  /// Stops at a limit, and so before the stack can run out.
  template <class Element> Extent of(Element element, int above = 0) {
    if (!element || above > m_deepest)
      return {element ? above : 0};
    if (Extent known = m_known.lookup(element.getAsOpaquePointer());
        known.parts)
      return known;
    Extent whole{1, 1};
    auto visit = [&](auto part) {
      if (isOverLimit(whole))
        return;
      Extent inner = of(part, above + 1);
      whole = {std::max(whole.depth, inner.depth + 1),
               whole.parts + inner.parts};
    };
    element.walkImmediateSubElements(visit, visit);
    return m_known[element.getAsOpaquePointer()] = whole;
  }

private:
  int m_deepest;
  DenseMap<const void *, Extent> m_known;
};

/// Constants, terminators and what only holds other ops do not count.
bool isCounted(Operation &op) {
  return !op.hasTrait<OpTrait::IsTerminator>() &&
         (op.getNumOperands() > 0 ||
          (op.getNumRegions() == 0 && !op.hasTrait<OpTrait::ConstantLike>()));
}

} // namespace

std::string nestedTooDeep() {
  return "regions, types or attributes are nested over " +
         std::to_string(kDeepestNesting) + " deep, which is the limit";
}

std::string locationTooDeep() {
  return "locations are nested over " + std::to_string(kDeepestLocation) +
         " deep, which is the limit";
}

std::string tooManyParts() {
  return "a type or an attribute has over " + std::to_string(kMostParts) +
         " parts, which is the limit";
}

LogicalResult checkTypeNesting(ModuleOp module) {
  Extents extents(kDeepestNesting);
  Extent last;
  auto isOver = [&](auto element) {
    return extents.isOverLimit(last = extents.of(element));
  };
  auto hasArgumentOver = [&](Region &region) {
    return llvm::any_of(region, [&](Block &block) {
      return llvm::any_of(block.getArgumentTypes(), isOver);
    });
  };
  auto check = [&](Operation *op) -> WalkResult {
    if (llvm::none_of(op->getResultTypes(), isOver) &&
        llvm::none_of(op->getRegions(), hasArgumentOver) &&
        !isOver(Attribute(op->getRawDictionaryAttrs())) &&
        !isOver(op->getPropertiesAsAttribute()))
      return WalkResult::advance();
    if (last.parts > kMostParts)
      return emitError(op->getLoc(), tooManyParts());
    return emitError(op->getLoc(), nestedTooDeep());
  };
  return failure(module.walk(check).wasInterrupted());
}

LogicalResult checkLocations(ModuleOp module) {
  Extents extents(kDeepestLocation + 1); // The innermost name is no location.
  Extent last;
  auto check = [&](Location loc) {
    if (!extents.isOverLimit(last))
      last = extents.of(Attribute(LocationAttr(loc)));
  };
  module.walk([&](Operation *op) { check(op->getLoc()); });
  module.walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      check(argument.getLoc());
  });
  if (!extents.isOverLimit(last))
    return success();
  return emitError(UnknownLoc::get(module.getContext()),
                   last.parts > kMostParts ? tooManyParts()
                                           : locationTooDeep());
}

LogicalResult checkLimits(ModuleOp module) {
  Location nowhere = UnknownLoc::get(module.getContext());
  size_t count = 0;
  std::vector<std::pair<Operation *, int>> pending{{module, 0}};
  while (!pending.empty()) {
    auto [op, depth] = pending.back();
    pending.pop_back();
    if (depth > kDeepestNesting)
      return emitError(nowhere)
             << "its regions are nested over " << kDeepestNesting
             << " deep, which is the limit";
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps()) {
        count += isCounted(inner);
        if (inner.getNumRegions())
          pending.emplace_back(&inner, depth + 1);
      }
  }
  if (count > kMostOps)
    return emitError(nowhere, tooManyOps());
  return success();
}

} // namespace irscope
