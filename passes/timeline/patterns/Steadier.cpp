#include "passes/timeline/patterns/Steadier.h"

using namespace mlir;

namespace irscope {

bool Steadier::isNeededBy(const Pattern &pattern) {
  // The canonicalizations of loops and conditionals.
  return pattern.getDebugName().contains("RegionBranchOpSuccessorInput") ||
         pattern.getDebugName().contains("DuplicateSuccessorInput");
}

Steadier::Steadier(RewriterBase &rewriter, const Lineages &lineages)
    : ForwardingListener(rewriter.getListener()), m_rewriter(rewriter),
      m_driver(rewriter.getListener()), m_lineages(lineages) {
  rewriter.setListener(this);
}

Steadier::~Steadier() {
  m_rewriter.setListener(m_driver);
  std::vector<std::pair<Operation *, uint64_t>> changed(m_changed.begin(),
                                                        m_changed.end());
  llvm::sort(changed, llvm::less_second());
  for (const auto &[op, id] : changed)
    ForwardingListener::notifyOperationModified(op);
}

void Steadier::notifyOperationModified(Operation *op) {
  m_changed.try_emplace(op, m_lineages.lookup(op).id);
}

void Steadier::notifyOperationErased(Operation *op) {
  m_changed.erase(op);
  ForwardingListener::notifyOperationErased(op);
}

} // namespace irscope
