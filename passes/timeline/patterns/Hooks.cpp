#include "passes/timeline/patterns/Hooks.h"

#include "llvm/Support/SaveAndRestore.h"

#include <dlfcn.h>

using namespace mlir;

// ilist_traits<Operation>::addNodeToList, Operation::destroy and
// PatternApplicator::matchAndRewrite.
#define IRSCOPE_PLACE_OP                                                       \
  "_ZN4llvm12ilist_traitsIN4mlir9OperationEE13addNodeToListEPS2_"
#define IRSCOPE_DESTROY_OP "_ZN4mlir9Operation7destroyEv"
#define IRSCOPE_TRY_PATTERNS                                                   \
  "_ZN4mlir17PatternApplicator15matchAndRewriteEPNS_9OperationERNS_"           \
  "15PatternRewriterEN4llvm12function_refIFbRKNS_7PatternEEEENS6_IFvS9_"       \
  "EEENS6_IFNS5_13LogicalResultES9_EEE"

namespace irscope {
namespace {

thread_local Hooks *current = nullptr;

template <class Function> Function *inLibrary(Function &, const char *symbol) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, symbol));
}

} // namespace

using CanApply = decltype(Hooks::Callbacks::canApply);
using OnFailure = decltype(Hooks::Callbacks::onFailure);
using OnSuccess = decltype(Hooks::Callbacks::onSuccess);

void placeOp(void *list, Operation *op) asm(IRSCOPE_PLACE_OP);
void destroyOp(Operation *op) asm(IRSCOPE_DESTROY_OP);
LogicalResult tryPatternsOn(void *applicator, Operation *op,
                            PatternRewriter &rewriter, CanApply canApply,
                            OnFailure onFailure,
                            OnSuccess onSuccess) asm(IRSCOPE_TRY_PATTERNS);

void placeOp(void *list, Operation *op) {
  static auto *original = inLibrary(placeOp, IRSCOPE_PLACE_OP);
  original(list, op);
  if (current)
    current->placed(op);
}

void destroyOp(Operation *op) {
  static auto *original = inLibrary(destroyOp, IRSCOPE_DESTROY_OP);
  if (current)
    current->destroying(op);
  original(op);
}

LogicalResult tryPatternsOn(void *applicator, Operation *op,
                            PatternRewriter &rewriter, CanApply canApply,
                            OnFailure onFailure, OnSuccess onSuccess) {
  static auto *original = inLibrary(tryPatternsOn, IRSCOPE_TRY_PATTERNS);
  auto apply = [&](const Hooks::Callbacks &with) {
    return original(applicator, op, rewriter, with.canApply, with.onFailure,
                    with.onSuccess);
  };
  Hooks::Callbacks driver{canApply, onFailure, onSuccess};
  return current ? current->tryPatterns(op, rewriter, apply, driver)
                 : apply(driver);
}

Hooks::Hooks() { current = this; }
Hooks::~Hooks() { current = nullptr; }

void Hooks::unseen(function_ref<void()> work) {
  llvm::SaveAndRestore<Hooks *> hidden(current, nullptr);
  work();
}

} // namespace irscope

// These share a source file with Operation::destroy, so libMLIR's own call it
// directly or have it inlined, depending on what compiled them.
void Operation::erase() {
  remove();
  irscope::destroyOp(this);
}

void llvm::ilist_traits<Operation>::deleteNode(Operation *op) {
  irscope::destroyOp(op);
}
