#include "passes/catalog/InlineGuard.h"

#include "model/formats/Limits.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace irscope {
namespace {

/// A function that would be over the limit, or null. A call that leads back to
/// its caller adds nothing, since the inliner leaves it.
Operation *firstTooLarge(Operation *top) {
  const CallGraph graph(top);
  SymbolTableCollection symbols;
  DenseMap<const CallGraphNode *, size_t> sizes;
  for (const CallGraphNode *node : llvm::post_order(&graph)) {
    if (node->isExternal())
      continue;
    size_t size = 0;
    node->getCallableRegion()->walk([&](Operation *op) {
      auto call = dyn_cast<CallOpInterface>(op);
      if (call && !op->hasAttr("no_inline"))
        size += sizes.lookup(graph.resolveCallable(call, symbols));
      else
        size += !op->hasTrait<OpTrait::IsTerminator>();
    });
    Operation *function = node->getCallableRegion()->getParentOp();
    if (size > kMostOps)
      return function;
    sizes[node] =
        function->hasAttr("no_inline") ? 1 : std::max<size_t>(size, 1);
  }
  return nullptr;
}

struct InlineGuard final : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *op) override {
    if (pass->getArgument() != "inline")
      return;
    if (Operation *function = firstTooLarge(op)) {
      emitError(function->getLoc())
          << "with its calls inlined, " << tooManyOps();
#if LLVM_VERSION_MAJOR >= 22
      signalPassFailure(pass);
#else // Nothing else keeps a pass from running.
      llvm::reportFatalUsageError(Twine("with its calls inlined, ") +
                                  tooManyOps());
#endif
    }
  }
};

} // namespace

void guardInlining(PassManager &manager) {
  manager.addInstrumentation(std::make_unique<InlineGuard>());
}

} // namespace irscope
