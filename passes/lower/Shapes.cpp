#include "model/dialect/tf/Shapes.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Kept.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/ShapeRules.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/dialect/tfl/Checks.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/dialect/tfl/Shapes.h"
#include "model/tensor/Convert.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"
#include "passes/rewrite/Editor.h"
#include "passes/rewrite/Signature.h"
#include "passes/rewrite/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace irscope::lower {
namespace {

bool isTf(Operation *op) { return op->getName().getDialectNamespace() == "tf"; }
bool isTfl(Operation *op) {
  return op->getName().getDialectNamespace() == "tfl";
}

/// The calls of a function, if nothing else names it and they take any shape.
std::optional<SmallVector<Operation *>> lenientCallsOf(func::FuncOp function,
                                                       Symbols &symbols) {
  auto uses = symbols.usesOf(function);
  if (!uses)
    return std::nullopt;
  SmallVector<Operation *> calls;
  for (const SymbolTable::SymbolUse &use : *uses) {
    Operation *call = use.getUser();
    if (!isTf(call) || tf::calleeName(call) != use.getSymbolRef() ||
        call->getNumOperands() != function.getNumArguments())
      return std::nullopt;
    calls.push_back(call);
  }
  return calls;
}

/// Null unless `op` is one of TensorFlow's calls.
func::FuncOp calleeOf(Operation *op, Symbols &symbols) {
  FlatSymbolRefAttr name = isTf(op) ? tf::calleeName(op) : nullptr;
  return name ? dyn_cast_or_null<func::FuncOp>(symbols.find(op, name))
              : nullptr;
}

/// The reader that would become invalid if the result's type changed, or null.
Operation *typeHolder(Value result, Symbols &symbols) {
  // Scales that are kept beside a type go with it.
  if (result.getDefiningOp() && keptFacts(result).contains(kept::kScales))
    return result.getDefiningOp();
  for (Operation *reader : result.getUsers()) {
    auto function = dyn_cast<func::FuncOp>(reader->getParentOp());
    bool leaves = isa<func::ReturnOp>(reader) &&
                  function.getBody().hasOneBlock() &&
                  lenientCallsOf(function, symbols);
    if (!leaves && !acceptsAnyShape(reader))
      return reader;
  }
  return nullptr;
}

void setResultTypes(Operation *op, TypeRange types) {
  for (auto [result, type] : llvm::zip(op->getResults(), types))
    result.setType(type);
  if (op->hasAttr("qtype"))
    op->setAttr("qtype", TypeAttr::get(types.front()));
}

/// The first of `op` and its readers that these result types would make
/// invalid.
Operation *brokenBy(Operation *op, TypeRange types) {
  ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
  auto isBroken = [](Operation *each) {
    return isTfl(each) && failed(verify(each, /*verifyRecursively=*/false));
  };
  SmallVector<Type> present(op->getResultTypes());
  setResultTypes(op, types);
  auto reader = llvm::find_if(op->getUsers(), isBroken);
  Operation *broken = isBroken(op)               ? op
                      : reader == op->user_end() ? nullptr
                                                 : *reader;
  setResultTypes(op, present);
  return broken;
}

using Types = SmallVector<Type>;

/// Nothing when the op could not run.
std::optional<Types> inferredTypes(Operation *op, Symbols &symbols);

/// What is known of a value that has either type.
Type either(Type first, Type second) {
  auto a = dyn_cast<RankedTensorType>(first);
  auto b = dyn_cast<RankedTensorType>(second);
  if (!a || !b || a.getRank() != b.getRank())
    return UnrankedTensorType::get(getElementTypeOrSelf(first));
  SmallVector<int64_t> shape;
  for (auto [x, y] : llvm::zip(a.getShape(), b.getShape()))
    shape.push_back(x == y ? x : ShapedType::kDynamic);
  return a.clone(shape);
}

/// `declared`, with the sizes that `known` adds to it.
Type refined(Type declared, Type known) {
  auto own = dyn_cast<TensorType>(declared);
  auto other = dyn_cast<RankedTensorType>(known);
  if (!own || !other || failed(verifyCompatibleShape(own, other)))
    return declared;
  return own.clone(own.hasRank()
                       ? *tf::shapes::merged(own.getShape(), other.getShape())
                       : tf::shapes::Dims(other.getShape()));
}

/// The types that a region would give for these arguments. It is left as it is.
Types yieldedFor(Region &region, TypeRange arguments, Symbols &symbols) {
  SmallVector<std::pair<Value, Type>> saved;
  auto assume = [&](ValueRange values, TypeRange types) {
    for (auto [each, type] : llvm::zip(values, types)) {
      Value value = each;
      saved.emplace_back(value, value.getType());
      value.setType(refined(value.getType(), type));
    }
  };
  assume(region.getArguments(), arguments);
  for (Operation &op : region.front())
    if (std::optional<Types> types = inferredTypes(&op, symbols))
      assume(op.getResults(), *types);
  Types yielded(region.front().back().getOperandTypes());
  for (auto [value, type] : saved)
    value.setType(type);
  return yielded;
}

/// The most exact types that hold before the loop and after every turn of it.
Types carriedTypes(tfl::WhileOp loop, Symbols &symbols) {
  Types carried(loop.getOperandTypes());
  for (Types before; before != carried;) {
    before = carried;
    for (auto [type, next] :
         llvm::zip(carried, yieldedFor(loop.getBody(), before, symbols)))
      type = either(type, next);
  }
  return carried;
}

Types refinedResults(Operation *op, TypeRange known) {
  Types types(op->getResultTypes());
  for (auto [type, other] : llvm::zip(types, known))
    type = refined(type, other);
  return types;
}

std::optional<Types> inferredTypes(Operation *op, Symbols &symbols) {
  if (auto loop = dyn_cast<tfl::WhileOp>(op))
    return refinedResults(op, carriedTypes(loop, symbols));
  if (auto choice = dyn_cast<tfl::IfOp>(op);
      choice && !choice.getElseRegion().empty()) {
    Types types = yieldedFor(choice.getThenRegion(), {}, symbols);
    for (auto [type, other] :
         llvm::zip(types, yieldedFor(choice.getElseRegion(), {}, symbols)))
      type = either(type, other);
    return refinedResults(op, types);
  }
  if (func::FuncOp callee = calleeOf(op, symbols))
    return refinedResults(op, callee.getResultTypes());
  if (!isTf(op) && !isTfl(op))
    return std::nullopt;
  return llvm::expectedToOptional(isTf(op) ? tf::inferResultTypes(op)
                                           : tfl::inferResultTypes(op));
}

Outcome inferCarried(tfl::WhileOp loop, RewriterBase &rewriter) {
  Symbols &symbols = Editor::symbols(rewriter);
  SmallVector<std::pair<Value, Type>> found;
  for (auto [tested, carried, known] :
       llvm::zip(loop.getCond().getArguments(), loop.getBody().getArguments(),
                 carriedTypes(loop, symbols)))
    if (!typeHolder(tested, symbols) && !typeHolder(carried, symbols))
      for (Value argument : {tested, carried})
        if (Type type = refined(argument.getType(), known);
            type != argument.getType())
          found.emplace_back(argument, type);
  if (found.empty())
    return NoMatch();
  rewriter.modifyOpInPlace(loop, [&] {
    for (auto [argument, type] : found)
      argument.setType(type);
  });
  return applied(loop, "Found the shapes that " + mention(loop) + " carries.",
                 "They hold before the loop, and its body keeps them.");
}

Outcome inferArguments(Operation *op, RewriterBase &rewriter) {
  Symbols &symbols = Editor::symbols(rewriter);
  func::FuncOp callee = calleeOf(op, symbols);
  auto addsNothing = [](Type declared, Type known) {
    return refined(declared, known) == declared;
  };
  if (!callee || !callee.isPrivate() || !callee.getBody().hasOneBlock() ||
      llvm::equal(callee.getArgumentTypes(), op->getOperandTypes(),
                  addsNothing))
    return NoMatch();
  auto calls = lenientCallsOf(callee, symbols);
  if (!calls)
    return NoMatch();
  bool changed = false;
  for (BlockArgument argument : callee.getArguments()) {
    Type known = op->getOperand(argument.getArgNumber()).getType();
    for (Operation *call : *calls)
      known =
          either(known, call->getOperand(argument.getArgNumber()).getType());
    if (addsNothing(argument.getType(), known) || typeHolder(argument, symbols))
      continue;
    rewriter.modifyOpInPlace(
        callee, [&] { argument.setType(refined(argument.getType(), known)); });
    changed = true;
  }
  if (!changed)
    return NoMatch();
  updateSignature(rewriter, callee);
  return applied(op, "Found the shapes that " + callee.getSymName() + " takes.",
                 "All of its calls agree on them.");
}

Outcome infer(Operation *op, RewriterBase &rewriter) {
  if (llvm::all_of(op->getResults(), tfl::fixedType))
    return NoMatch();
  Symbols &symbols = Editor::symbols(rewriter);
  std::optional<Types> types = inferredTypes(op, symbols);
  if (!types || llvm::equal(*types, op->getResultTypes()))
    return NoMatch();
  Operation *holder = nullptr;
  Type found;
  for (auto [result, type] : llvm::zip(op->getResults(), *types)) {
    if (result.getType() == type)
      continue;
    if (Operation *its = typeHolder(result, symbols)) {
      holder = its;
      type = result.getType();
    } else if (!found) {
      found = type;
    }
  }
  if (found)
    holder = brokenBy(op, *types);
  if (holder)
    return refuse(holder, mention(holder) +
                              " needs its result's type to stay as it is");

  rewriter.modifyOpInPlace(op, [&] { setResultTypes(op, *types); });
  for (Operation *reader : op->getUsers())
    if (isa<func::ReturnOp>(reader))
      updateSignature(rewriter, cast<func::FuncOp>(reader->getParentOp()));
  return applied(op, "Found that the result of " + mention(op) + " is " +
                         tf::describeShape(found) + ".");
}

Outcome foldSizes(Operation *op, RewriterBase &rewriter) {
  if (!isTf(op) || !op->isRegistered() || op->getNumResults() != 1 ||
      isConstantOp(op))
    return NoMatch();
  TensorType type = typeOf(op->getResult(0));
  auto values = tf::allIntegers(op->getResult(0));
  if (!values || !type.hasStaticShape() ||
      values->size() != type.getNumElements())
    return NoMatch();
  Tensor data = Tensor::view(DType::I64, type.getShape(), values->data());
  std::string name = mention(op);
  rewriter.replaceOp(
      op, createConstant(rewriter, op->getLoc(),
                         cast(data, *dtypeOf(type.getElementType()))));
  return applied(nullptr, "Folded " + name + " into a constant.",
                 "It depends only on sizes that are already known.");
}

Outcome fixTarget(tf::ReshapeOp op, RewriterBase &rewriter) {
  TensorType type = op.getType();
  if (constantAttr(op.getShape()))
    return NoMatch();
  if (!type.hasRank() || type.getNumDynamicDims() > 1 ||
      llvm::is_contained(type.getShape(), 0))
    return refuse(op,
                  "its result is " + tf::describeShape(type) +
                      ", and a constant shape can leave only one size open");
  Draft draft(op);
  draft.main("tf.Reshape",
             {op.getTensor(), draft.integers(type.getShape(), "shape")});
  return draft.commit(
      rewriter,
      "Gave " + mention(op) + " the constant shape " + tf::describeShape(type) +
          ".",
      "A Reshape works out one open size itself, so the ops that "
      "computed it are not needed.");
}

} // namespace

Rewrite inferShape() {
  return Rewrite{"infer-shape", "Work out a result's shape from the operands"}
      .on<tfl::WhileOp>(inferCarried)
      .onAnyOp(inferArguments)
      .onAnyOp(infer);
}

Rewrite foldKnownSizes() {
  return Rewrite{"fold-known-sizes",
                 "Compute what depends only on the known part of a shape"}
      .onAnyOp(foldSizes);
}

Rewrite fixReshapeTarget() {
  return Rewrite{"fix-reshape-target",
                 "Replace a Reshape's computed shape with a constant"}
      .on<tf::ReshapeOp>(fixTarget);
}

Phase checkShapes() {
  return {{}, [](ModuleOp module, Recorder &) {
            return failure(module
                               .walk([](Operation *op) -> WalkResult {
                                 if (auto types = tf::inferResultTypes(op);
                                     !types)
                                   return emitError(op->getLoc())
                                          << mention(op) << " cannot run: "
                                          << toString(types.takeError());
                                 return WalkResult::advance();
                               })
                               .wasInterrupted());
          }};
}

} // namespace irscope::lower
