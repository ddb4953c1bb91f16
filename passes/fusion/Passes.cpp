#include "passes/fusion/Passes.h"

#include "model/dialect/common/Constants.h"
#include "passes/canonical/Rewrites.h"
#include "passes/fold/Fold.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace irscope {
namespace {

/// Moves each function's unquantized constants to its top, in the order that
/// the converter leaves them in. They are in no graph, so this is no step.
LogicalResult gatherConstants(ModuleOp module, Recorder &) {
  for (auto function : module.getOps<FunctionOpInterface>())
    for (Block &block : function.getFunctionBody()) {
      bool leading = true;
      for (Operation &op : llvm::make_early_inc_range(block)) {
        if (!isConstantOp(&op) || isQuantizedValue(op.getResult(0)))
          leading = false;
        else if (!leading)
          op.moveBefore(&block.front());
      }
    }
  return success();
}

std::vector<Phase> inRounds(std::vector<std::vector<Rewrite>> rounds) {
  std::vector<Phase> phases = {{{}, gatherConstants}};
  for (std::vector<Rewrite> &rewrites : rounds)
    phases.push_back({std::move(rewrites)});
  phases.push_back({{}, gatherConstants});
  return phases;
}

PassSpec withoutOptions(std::string name, std::string summary,
                        std::vector<Rewrite> rewrites) {
  return {std::move(name),
          std::move(summary),
          {},
          [rewrites](const PassOptions &) { return inRounds({rewrites}); }};
}

/// The converter's canonicalization makes every constant an arith.constant. We
/// do so for the op that a rewrite has just changed, so that it costs no step.
void makeConstantsPlain(Rewrite::Rule &rule) {
  rule.apply = [apply = std::move(rule.apply)](Operation *op,
                                               RewriterBase &rewriter) {
    static const Rewrite::Rule plain =
        canonical::usePlainConstant().rules.front();
    Outcome outcome = apply(op, rewriter);
    if (auto *done = std::get_if<Applied>(&outcome); done && done->subject)
      for (Value operand : llvm::to_vector(done->subject->getOperands()))
        if (Operation *constant = operand.getDefiningOp();
            constant && constant->getName().getStringRef() == plain.root &&
            constant->hasOneUse()) {
          rewriter.setInsertionPoint(constant);
          plain.apply(constant, rewriter);
        }
    return outcome;
  };
}

std::vector<Phase> optimizePhases(const PassOptions &options) {
  // Shapes of several ops come first, before a smaller rewrite breaks them up.
  std::vector<Rewrite> spanning = {fuseGelu(),
                                   fuseSoftmax(),
                                   fuseL2Normalization(),
                                   fuseSigmoid(),
                                   fuseElu(),
                                   fuseLeakyRelu(),
                                   fuseMatMulReshape(),
                                   fuseMatMulTranspose(),
                                   simplifySampling(),
                                   reshapeBeforeTranspose()};

  bool canonicalizes = options.get<bool>("enable-canonicalization");
  Rewrite idle = canonical::removeIdleOp();
  std::erase_if(idle.rules, [&](const Rewrite::Rule &rule) {
    return !canonicalizes && rule.root == "tfl.strided_slice";
  });

  std::vector<Rewrite> main = {foldConstants()};
  llvm::append_range(main, spanning);
  // Hard-swish precedes the fusions that would take its last Mul.
  main.insert(main.end(),
              {divToMul(), removeNeutralArithmetic(), fuseHardSwish(),
               fuseAdd(), fuseMul(), fuseAddIntoNext()});
  if (!options.get<bool>("disable-fuse-mul-and-fc"))
    main.push_back(fuseMulIntoNext());
  main.insert(main.end(),
              {clampToRelu(), fuseRelu(), moveBeforeReshape(), fusePad(),
               mergeTransposes(), idle, convertToReshape(), removeReshape()});
  if (canonicalizes)
    main.insert(main.end(), {mergeReshapes(), canonical::cancelUnpackPack(),
                             canonical::addAxesByReshape()});
#define REWRITE(name) main.push_back(name());
#include "passes/fusion/Simplifications.def"
#undef REWRITE

  // These would get in the way of a better fusion, if there is one.
  std::vector<Rewrite> last = main;
  Rewrite aroundDense = reshapeAroundDense();
  std::erase_if(aroundDense.rules, [&](const Rewrite::Rule &rule) {
    return !canonicalizes && rule.root == "tfl.fully_connected";
  });
  last.insert(last.end(), {aroundDense, swapDenseOperands(),
                           fuseMatMulReshapedTranspose(false)});
  if (!options.get<bool>("enable-strict-qdq-mode"))
    last.push_back(removeRequantize());
  if (canonicalizes)
    for (Rewrite &rewrite : llvm::concat<Rewrite>(main, last))
      llvm::for_each(rewrite.rules, makeConstantsPlain);
  return inRounds({spanning, main, last});
}

} // namespace

PassSpec optimize() {
  return {"tfl-optimize",
          "Fuse arithmetic, padding and activations into layers",
          {{"enable-canonicalization", true,
            "Also merge Reshapes in a row, and the like"},
           {"disable-fuse-mul-and-fc", false,
            "Leave a Mul that comes before a layer"},
           {"enable-strict-qdq-mode", false,
            "Leave a Quantize that undoes a Dequantize"}},
          optimizePhases};
}

PassSpec optimizeBatchMatMul() {
  return withoutOptions("tfl-optimize-batch-matmul",
                        "Choose between matrix products and dense layers",
                        {foldConstants(), matMulToDense(), matMulToSum(),
                         fuseMatMulReshapedTranspose(true), denseToMatMul()});
}

PassSpec optimizeBroadcasts() {
  static constexpr char kUnsafe[] = "unsafe-fuse-dynamic-shaped-broadcast";
  return {"tfl-optimize-broadcast-like",
          "Repeat values as late as possible, or not at all",
          {{kUnsafe, false, "Assume that open sizes need no broadcast"}},
          [](const PassOptions &options) {
            return inRounds({{fuseBroadcast(options.get<bool>(kUnsafe)),
                              broadcastLater()}});
          }};
}

PassSpec optimizeOpOrder() {
  return withoutOptions("tfl-optimize-op-order",
                        "Dequantize after ops that shrink a tensor",
                        {dequantizeLater()});
}

PassSpec pushTransposes() {
  return withoutOptions("tfl-push-transpose-through-ewise",
                        "Move Transposes down past elementwise ops",
                        {pushTransposeDown()});
}

} // namespace irscope
