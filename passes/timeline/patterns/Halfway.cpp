#include "passes/timeline/patterns/Halfway.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace irscope {
namespace {

class Copier {
public:
  Copier(const Draft &draft, const Tracker &tracker,
         ConversionPatternRewriter *conversion)
      : m_draft(draft), m_tracker(tracker), m_conversion(conversion),
        m_copy{cast<ModuleOp>(draft.module.get()->clone(m_clones))} {}

  Draft finish() {
    std::vector<Operation *> shown, hidden;
    m_draft.module.get()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      bool isShown = !isLeftOver(op);
      (isShown ? shown : hidden).push_back(op);
      return isShown ? WalkResult::advance() : WalkResult::skip();
    });
    for (Operation *op : hidden)
      op->walk([&](Operation *inner) { m_hidden.insert(inner); });
    for (Operation *op : shown)
      connect(op);
    for (Operation *op : hidden)
      m_clones.lookup(op)->dropAllReferences();
    for (Operation *op : hidden)
      m_clones.lookup(op)->erase();
    return std::move(m_copy);
  }

private:
  bool isLeftOver(Operation *op) const {
    if (m_tracker.isRetired(op))
      return true;
    if (!op->hasTrait<OpTrait::IsTerminator>())
      return false;
    for (Operation *next = op; (next = next->getNextNode());)
      if (next->hasTrait<OpTrait::IsTerminator>() && !m_tracker.isRetired(next))
        return true;
    return llvm::any_of(op->getSuccessors(), [&](Block *successor) {
      return !m_clones.contains(successor);
    });
  }

  /// Null for a value that the copy will lack.
  Value copyOf(Value value) const {
    if (!value || !m_clones.contains(value))
      return {};
    Operation *owner = value.getDefiningOp();
    return m_hidden.contains(owner ? owner
                                   : value.getParentBlock()->getParentOp())
               ? Value()
               : m_clones.lookup(value);
  }

  /// What the copy has in the place of a value; it may be in several parts.
  SmallVector<Value> partsOf(Value value) const {
    SmallVector<Value> parts;
    if (!m_conversion || failed(m_conversion->getRemappedValues(value, parts)))
      parts = {value};
    for (Value &part : parts)
      part = copyOf(part);
    llvm::erase(parts, Value());
    return parts;
  }

  Value standIn(Value value, ValueRange parts, Operation *reader) {
    Value &cast = m_standIns[value];
    if (cast && !parts.empty())
      return cast;
    OpBuilder builder(reader);
    if (!parts.empty())
      builder.setInsertionPointAfterValue(parts.back());
    cast = UnrealizedConversionCastOp::create(builder, value.getLoc(),
                                              value.getType(), parts)
               .getResult(0);
    // So that it is the same op in the next state.
    Hash hash;
    if (auto result = dyn_cast<OpResult>(value))
      hash.add(m_draft.lineages.lookup(result.getOwner()).id);
    else
      hash.add(m_copy.lineages.lookup(reader->getParentOp()).id)
          .add(llvm::cast<BlockArgument>(value).getArgNumber());
    unsigned earlier = m_namesakes[hash]++;
    m_copy.lineages[cast.getDefiningOp()].id = hash.add(earlier);
    return cast;
  }

  void connect(Operation *op) {
    Operation *clone = m_clones.lookup(op);
    m_copy.lineages[clone] = m_draft.lineages.lookup(op);
    for (auto [index, value] : llvm::enumerate(op->getOperands())) {
      if (!value)
        continue;
      SmallVector<Value> parts = partsOf(value);
      // Printers look into a shaped type, so its readers must go on having one.
      bool fits = parts.size() == 1 && parts[0].getDefiningOp() != clone &&
                  (parts[0].getType() == value.getType() ||
                   !isa<ShapedType>(value.getType()) ||
                   isa<UnrealizedConversionCastOp>(op));
      Value source = fits ? parts[0] : copyOf(value);
      clone->setOperand(index, source ? source : standIn(value, parts, clone));
    }
  }

  const Draft &m_draft;
  const Tracker &m_tracker;
  ConversionPatternRewriter *m_conversion;
  IRMapping m_clones;
  Draft m_copy;
  DenseSet<Operation *> m_hidden;
  DenseMap<Value, Value> m_standIns;
  DenseMap<uint64_t, unsigned> m_namesakes;
};

} // namespace

Draft copyHalfway(const Draft &draft, const Tracker &tracker,
                  ConversionPatternRewriter *conversion) {
  return Copier(draft, tracker, conversion).finish();
}

} // namespace irscope
