#pragma once

#include "model/capture/Capture.h"

#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// A few of MLIR's patterns change ops in the order of a hash table of
/// addresses, which then decides where the driver goes next. While this lives,
/// the driver hears of changed ops last, in the order of their identities, so
/// that each run takes the same course.
class Steadier final : public mlir::RewriterBase::ForwardingListener {
public:
  static bool isNeededBy(const mlir::Pattern &pattern);

  Steadier(mlir::RewriterBase &rewriter, const Lineages &lineages);
  Steadier(const Steadier &) = delete;
  ~Steadier() override;

  void notifyOperationModified(mlir::Operation *op) override;
  void notifyOperationErased(mlir::Operation *op) override;

private:
  mlir::RewriterBase &m_rewriter;
  mlir::OpBuilder::Listener *m_driver;
  const Lineages &m_lineages;
  llvm::DenseMap<mlir::Operation *, uint64_t> m_changed;
};

} // namespace irscope
