#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tfl/CoreOps.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace irscope::lower {
namespace {

constexpr StringLiteral kLowerConstants = "lower-constants";
constexpr StringLiteral kGatherConstants = "gather-constants";

/// One step for all, since no graph shows the difference.
Outcome replaceConstants(ArrayRef<tf::ConstOp> constants, bool lite,
                         RewriterBase &rewriter) {
  for (tf::ConstOp op : constants) {
    rewriter.setInsertionPoint(op);
    ElementsAttr value = op.getValue();
    if (!lite && value.getElementType().isSignlessIntOrFloat())
      rewriter.replaceOpWithNewOp<arith::ConstantOp>(op,
                                                     cast<TypedAttr>(value));
    else
      rewriter.replaceOpWithNewOp<tfl::ConstOp>(op, value);
  }
  return applied(nullptr,
                 llvm::formatv("Lowered {0} constant{1}.", constants.size(),
                               constants.size() == 1 ? "" : "s"),
                 "The values stay the same.");
}

/// A constant with a name stays apart, so that it can still be found.
Outcome gather(func::FuncOp function, RewriterBase &rewriter) {
  DenseMap<std::tuple<OperationName, Attribute, Type>, Operation *> first;
  Operation *top = nullptr;
  size_t changed = 0;
  for (Operation &op : llvm::make_early_inc_range(function.front())) {
    if (!isConstantOp(&op)) {
      top = top ? top : &op;
      continue;
    }
    Value value = op.getResult(0);
    if (!tensorName(value).empty() || isVariableTensor(&op))
      continue;
    auto [found, isNew] = first.try_emplace(
        {op.getName(), op.getAttrDictionary(), value.getType()}, &op);
    if (!isNew)
      rewriter.replaceOp(&op, found->second);
    else if (top)
      rewriter.moveOpBefore(&op, top);
    changed += !isNew || top;
  }
  if (changed == 0)
    return NoMatch();
  return applied(nullptr,
                 "Gathered the nameless constants of " + function.getSymName() +
                     " at its top.",
                 "Equal ones became one.");
}

std::string whyNotLowered(Operation *op) {
  std::string title = titleOf(op);
  StringRef kind = title;
  if (kind.contains("Variable") || kind == "VarHandleOp")
    return "it uses a variable, so the graph is not frozen";
  if (isa<tf::Conv2DOp, tf::DepthwiseConv2dNativeOp, tf::FusedBatchNormOp,
          tf::FusedBatchNormV2Op, tf::FusedBatchNormV3Op, tf::IdentityOp,
          tf::IdentityNOp, tf::StopGradientOp, tf::EinsumOp, tf::RFFTOp,
          tf::TensorScatterAddOp, tf::BatchNormWithGlobalNormalizationOp>(op))
    return "tfl-prepare-tf lowers a " + title +
           ", and has not lowered this one";
  if (kind.starts_with("TensorList"))
    return "TFLite has no tensor lists, and tfl-lower-static-tensor-list has "
           "not lowered this one";
  if (kind == "While" || kind == "If" || kind == "Case")
    return "tfl-legalize-tf-while lowers it, and has not";
  if (isa<tf::ErfOp, tf::ErfcOp>(op))
    return "TFLite has it only within GELU, which tfl-optimize looks for";
  return "irscope cannot lower " + title + " to TFLite";
}

} // namespace

Phase gatherConstants() {
  return {{{kGatherConstants.str(),
            "Merge equal constants that have no name, at a function's top"}},
          [](ModuleOp module, Recorder &recorder) {
            for (func::FuncOp function : module.getOps<func::FuncOp>())
              if (!function.isExternal())
                recorder.step(kGatherConstants, function,
                              [&](RewriterBase &rewriter) {
                                return gather(function, rewriter);
                              });
            return success();
          }};
}

Phase lowerConstants(bool lite) {
  return {{{kLowerConstants.str(),
            "Replace TensorFlow's constant ops with plain ones"}},
          [lite](ModuleOp module, Recorder &recorder) {
            std::vector<tf::ConstOp> constants;
            module.walk([&](tf::ConstOp op) {
              if (op.getValue().getType() == op.getType() ||
                  (!lite && llvm::all_of(op->getUsers(), acceptsAnyShape)))
                constants.push_back(op);
            });
            if (!constants.empty())
              recorder.step(
                  kLowerConstants, module, [&](RewriterBase &rewriter) {
                    return replaceConstants(constants, lite, rewriter);
                  });
            return success();
          }};
}

Rewrite lowerOther(ArrayRef<Rewrite> lowerings) {
  llvm::StringSet<> handled;
  for (const Rewrite &rewrite : lowerings)
    for (const Rewrite::Rule &rule : rewrite.rules)
      handled.insert(rule.root);
  return Rewrite{"lower-other", "Say why any other TensorFlow op stays"}
      .onAnyOp([handled](Operation *op, RewriterBase &) -> Outcome {
        if (op->getName().getDialectNamespace() != "tf" ||
            isa<tf::ConstOp>(op) || isa<tfl::CustomTfOp>(op->getParentOp()) ||
            handled.contains(op->getName().getStringRef()))
          return NoMatch();
        return refuse(op, whyNotLowered(op));
      });
}

} // namespace irscope::lower
