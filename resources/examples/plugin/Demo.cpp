#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include "DemoDialect.h.inc"
#define GET_OP_CLASSES
#include "DemoOps.h.inc"

#include "DemoDialect.cpp.inc"
#define GET_OP_CLASSES
#include "DemoOps.cpp.inc"

using namespace mlir;

namespace demo {

void DemoDialect::initialize() { addOperations<ScaleOp>(); }

LogicalResult ScaleOp::verify() {
  if (getFactor().convertToDouble() > 0)
    return success();
  return emitOpError("needs a positive factor");
}

namespace {

/// scale(scale(x, a), b)  ->  scale(x, a * b)
struct MergeScales : OpRewritePattern<ScaleOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(ScaleOp outer,
                                PatternRewriter &rewriter) const override {
    auto inner = outer.getInput().getDefiningOp<ScaleOp>();
    if (!inner)
      return failure();
    rewriter.replaceOpWithNewOp<ScaleOp>(outer, outer.getType(),
                                         inner.getInput(),
                                         inner.getFactor() * outer.getFactor());
    return success();
  }
};

/// scale(x, 1)  ->  x
struct RemoveUnitScale : OpRewritePattern<ScaleOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(ScaleOp scale,
                                PatternRewriter &rewriter) const override {
    if (!scale.getFactor().isExactlyValue(1))
      return failure();
    rewriter.replaceOp(scale, scale.getInput());
    return success();
  }
};

struct Simplify : PassWrapper<Simplify, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Simplify)

  StringRef getArgument() const override { return "demo-simplify"; }
  StringRef getDescription() const override {
    return "Merge consecutive scales, and remove scales by 1";
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<MergeScales, RemoveUnitScale>(&getContext());
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace demo

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Demo", "1", [](DialectRegistry *registry) {
            registry->insert<demo::DemoDialect>();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Demo", "1",
          [] { PassRegistration<demo::Simplify>(); }};
}
