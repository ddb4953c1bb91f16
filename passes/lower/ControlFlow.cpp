#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/Window.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/dialect/tfl/CoreOps.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::lower {
namespace {

constexpr StringLiteral kLowerWhile = "lower-while", kLowerIf = "lower-if",
                        kLowerCase = "lower-case";

bool isLoop(Operation *op) { return tf::isOneOf(op, {"tf.While"}); }

/// Whether values of the one list of types may be of the other too.
bool fit(TypeRange given, TypeRange wanted) {
  return llvm::equal(given, wanted, [](Type a, Type b) {
    return isa<TensorType>(a) && isa<TensorType>(b) &&
           succeeded(verifyCompatibleShape(a, b)) &&
           getElementTypeOrSelf(a).getTypeID() ==
               getElementTypeOrSelf(b).getTypeID();
  });
}

bool isOneFlag(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && tensor.getElementType().isInteger(1) &&
         (!tensor.hasStaticShape() || tensor.getNumElements() == 1);
}

class Lowering {
public:
  Lowering(ModuleOp module, Recorder &recorder)
      : m_library(module), m_recorder(recorder) {
    schedule(module);
  }

  void run() {
    for (size_t next = 0; next < m_pending.size(); ++next) {
      Operation *op = m_pending[next];
      if (tf::isOneOf(op, {"tf.Case"}))
        m_recorder.step(kLowerCase, op, [&](RewriterBase &rewriter) {
          return lowerCase(op, rewriter);
        });
      else
        m_recorder.step(
            isLoop(op) ? kLowerWhile : kLowerIf, op,
            [&](RewriterBase &rewriter) { return lower(op, rewriter); });
    }
  }

private:
  void schedule(Operation *root) {
    root->walk([&](Operation *op) {
      if (tf::isOneOf(op, {"tf.While", "tf.If", "tf.Case"}))
        m_pending.push_back(op);
    });
  }

  Outcome lower(Operation *op, RewriterBase &rewriter) {
    bool loops = isLoop(op);
    func::FuncOp parts[] = {
        m_library.find(op->getAttr(loops ? "cond" : "then_branch")),
        m_library.find(op->getAttr(loops ? "body" : "else_branch"))};
    if (!parts[0] || !parts[1] || (!loops && op->getNumOperands() == 0))
      return refuse(op, "a function that it names is missing");
    SmallVector<Value> inputs(op->getOperands().drop_front(!loops));
    for (func::FuncOp part : parts)
      if (auto refusal =
              refuseToRun(op, part, inputs, loops && part == parts[0]))
        return *refusal;
    if (loops &&
        (!fit(op->getOperandTypes(), op->getResultTypes()) ||
         !fit(parts[0].getArgumentTypes(), parts[1].getArgumentTypes())))
      return refuse(op, "it does not give back the values that it takes");
    if (loops ? parts[0].getNumResults() != 1 ||
                    !isOneFlag(parts[0].getResultTypes()[0])
              : !isOneFlag(op->getOperand(0).getType()))
      return refuse(op, "its condition is not one boolean");

    takeOver(op, parts, rewriter);
    rewriter.setInsertionPoint(op);
    OperationState state(op->getLoc(), loops ? "tfl.while" : "tfl.if",
                         loops ? op->getOperands()
                               : op->getOperands().take_front(),
                         op->getResultTypes());
    if (loops)
      state.addAttribute("is_stateless", rewriter.getBoolAttr(tf::integerAttr(
                                             op, "is_stateless")));
    state.addRegion();
    state.addRegion();
    Operation *lowered = rewriter.create(state);
    for (auto [part, region] : llvm::zip(parts, lowered->getRegions()))
      adopt(part, region, loops ? ValueRange() : ValueRange(inputs), rewriter);

    std::string caption =
        "Lowered " + mention(op) + " to TFLite's " + titleOf(lowered) + ".";

    rewriter.replaceOp(op, lowered);
    for (func::FuncOp part : parts)
      m_library.erase(rewriter, part);
    return applied(lowered, caption,
                   "The ops of its functions are now its own.");
  }

  /// A chain of Ifs. The last branch also takes any index that is out of range.
  Outcome lowerCase(Operation *op, RewriterBase &rewriter) {
    constexpr size_t kMostBranches = 256;
    SmallVector<func::FuncOp> parts;
    if (auto names = op->getAttrOfType<ArrayAttr>("branches"))
      for (Attribute name : names)
        parts.push_back(m_library.find(name));
    if (parts.empty() || llvm::is_contained(parts, func::FuncOp()) ||
        op->getNumOperands() == 0)
      return refuse(op, "a function that it names is missing");
    if (parts.size() > kMostBranches)
      return refuse(op, "its Ifs would be nested over " + Twine(kMostBranches) +
                            " deep");
    Value index = op->getOperand(0);
    auto scalar = RankedTensorType::get({}, rewriter.getI32Type());
    if (!fit(index.getType(), scalar) ||
        !getElementTypeOrSelf(index).isSignlessInteger(32))
      return refuse(op, "its index is not one i32");
    ValueRange inputs = op->getOperands().drop_front();
    for (func::FuncOp part : parts)
      if (auto refusal = refuseToRun(op, part, inputs, false))
        return *refusal;
    if (parts.size() == 1)
      parts.push_back(parts.front());
    takeOver(op, parts, rewriter);

    rewriter.setInsertionPoint(op);
    Operation *outer = nullptr;
    for (size_t branch = 0; branch + 1 < parts.size(); ++branch) {
      Location unknown = rewriter.getUnknownLoc();
      Value number =
          tf::ConstOp::create(rewriter, unknown, scalar,
                              DenseElementsAttr::get(scalar, int32_t(branch)));
      Operation *test =
          rewriter.create(unknown, rewriter.getStringAttr("tf.Equal"),
                          {index, number}, scalar.clone(rewriter.getI1Type()));
      auto choice = tfl::IfOp::create(rewriter, outer ? unknown : op->getLoc(),
                                      op->getResultTypes(), test->getResult(0));
      if (outer)
        tfl::YieldOp::create(rewriter, unknown, choice.getResults());
      else
        outer = choice;
      adopt(parts[branch], choice.getThenRegion(), inputs, rewriter);
      if (branch + 2 == parts.size())
        adopt(parts.back(), choice.getElseRegion(), inputs, rewriter);
      else
        rewriter.createBlock(&choice.getElseRegion());
    }
    std::string caption = "Lowered " + mention(op) + " to a chain of Ifs.";
    rewriter.replaceOp(op, outer);
    for (func::FuncOp part : parts)
      m_library.erase(rewriter, part);
    return applied(outer, caption,
                   "TFLite has no Case, so each If tests for one index.");
  }

  /// With `tests`, `part` is a loop's condition.
  std::optional<Outcome> refuseToRun(Operation *op, func::FuncOp part,
                                     ValueRange inputs, bool tests) {
    if (!fit(inputs.getTypes(), part.getArgumentTypes()) ||
        (!tests && !fit(part.getResultTypes(), op->getResultTypes())))
      return refuse(op, "its values do not fit " + part.getSymName());
    if (m_library.isTooLargeToExpand(part))
      return refuse(op, part.getSymName() + " runs itself, or is too large");
    return std::nullopt;
  }

  /// Makes each of `parts` a function that nothing else runs.
  void takeOver(Operation *op, MutableArrayRef<func::FuncOp> parts,
                RewriterBase &rewriter) {
    m_library.count(op, -1);
    for (func::FuncOp &part : parts)
      if (!m_library.isUnused(part) || llvm::count(parts, part) > 1) {
        part = m_library.copy(rewriter, part);
        schedule(part);
      }
  }

  /// Moves a function's ops into `region`, to read `inputs` if there are any.
  static void adopt(func::FuncOp function, Region &region, ValueRange inputs,
                    RewriterBase &rewriter) {
    rewriter.inlineRegionBefore(function.getBody(), region, region.end());
    Block &body = region.front();
    SmallVector<Value> results(body.back().getOperands());
    // An Identity would hide that a loop hands a value on unchanged.
    for (Value &result : results)
      while (auto identity = result.getDefiningOp<tf::IdentityOp>())
        result = identity.getInput();
    rewriter.setInsertionPoint(&body.back());
    rewriter.replaceOpWithNewOp<tfl::YieldOp>(&body.back(), results);
    rewriter.setInsertionPointToStart(&body);
    for (auto [argument, input] : llvm::zip(body.getArguments(), inputs))
      tf::replaceKeepingTypes(rewriter, argument, input);
    body.eraseArguments(0, inputs.size());
  }

  tf::Library m_library;
  Recorder &m_recorder;
  std::vector<Operation *> m_pending;
};

} // namespace

Phase lowerControlFlow() {
  return {{{kLowerWhile.str(), "Replace a While with TFLite's"},
           {kLowerIf.str(), "Replace an If with TFLite's"},
           {kLowerCase.str(), "Replace a Case with a chain of TFLite's Ifs"}},
          [](ModuleOp module, Recorder &recorder) {
            Lowering(module, recorder).run();
            return success();
          }};
}

} // namespace irscope::lower
