#include "passes/quant/Phases.h"

#include "model/dialect/tfl/CoreOps.h"

using namespace mlir;

namespace irscope {

Phase failWith(std::string message) {
  return {{}, [message](ModuleOp module, Recorder &) -> LogicalResult {
            return emitError(module.getLoc()) << message;
          }};
}

Phase forEachFunction(std::vector<Rewrite> rewrites,
                      std::function<void(func::FuncOp, Recorder &)> treat) {
  return {std::move(rewrites), [treat](ModuleOp module, Recorder &recorder) {
            for (auto function : module.getOps<func::FuncOp>())
              if (!function.isExternal())
                treat(function, recorder);
            return success();
          }};
}

Phase forEachBlock(std::vector<Rewrite> rewrites,
                   std::function<void(Block &, Recorder &)> treat) {
  return forEachFunction(
      std::move(rewrites), [treat](func::FuncOp function, Recorder &recorder) {
        std::vector<Block *> blocks;
        function->walk<WalkOrder::PreOrder>([&](Block *block) {
          if (isa<func::FuncOp, tfl::WhileOp, tfl::IfOp>(block->getParentOp()))
            blocks.push_back(block);
        });
        for (Block *block : blocks)
          treat(*block, recorder);
      });
}

std::vector<Operation *> opsWhere(func::FuncOp function,
                                  function_ref<bool(Operation *)> wanted) {
  std::vector<Operation *> ops;
  for (Block &block : function.getBody())
    llvm::append_range(ops, opsWhere(block, wanted));
  return ops;
}

std::vector<Operation *> opsWhere(Block &block,
                                  function_ref<bool(Operation *)> wanted) {
  std::vector<Operation *> ops;
  for (Operation &op : block)
    if (wanted(&op))
      ops.push_back(&op);
  return ops;
}

} // namespace irscope
