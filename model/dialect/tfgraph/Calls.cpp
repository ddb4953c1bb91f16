#include "model/dialect/tfgraph/Calls.h"

#include "model/dialect/common/Foreign.h"
#include "model/dialect/common/Names.h"
#include "model/formats/Limits.h"

using namespace mlir;

namespace irscope::tf {
namespace {

/// What goes before the names of inlined ops: "dense/" for the call
/// dense/StatefulPartitionedCall, whose last part tells only that it is a call.
std::string scopeOf(Operation *call) {
  std::string name =
      call->getNumResults() ? tensorName(call->getResult(0)) : "";
  StringRef path = StringRef(name).split('@').first;
  StringRef scope = path.take_front(path.rfind('/') + 1);
  StringRef leaf = path.drop_front(scope.size());
  if (path.empty() || leaf.contains("PartitionedCall"))
    return scope.str();
  return path.str() + "/";
}

Location withScope(Location loc, StringRef scope) {
  if (auto named = dyn_cast<NameLoc>(loc))
    return NameLoc::get(
        StringAttr::get(loc.getContext(), scope + named.getName().strref()),
        named.getChildLoc());
  return loc;
}

} // namespace

bool isOneOf(Operation *op, ArrayRef<StringRef> names) {
  return op && llvm::is_contained(names, op->getName().getStringRef());
}

void exposeProperties(Operation *root) {
  root->walk([](Operation *op) {
    if (op->isRegistered() || op->getName().getDialectNamespace() != "tf" ||
        !isa_and_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
      return;
    op->setDiscardableAttrs(allAttributes(op));
    (void)op->setPropertiesFromAttribute({}, nullptr);
  });
}

void forEachCallee(Operation *root, function_ref<void(StringAttr)> visit) {
  root->walk([&](Operation *op) {
    // A symbol in a function's own attributes is an annotation.
    if (isa<func::FuncOp>(op))
      return;
    for (NamedAttribute named : allAttributes(op))
      if (!isa<StringAttr, ElementsAttr, IntegerAttr, TypeAttr>(
              named.getValue()))
        named.getValue().walk(
            [&](SymbolRefAttr symbol) { visit(symbol.getRootReference()); });
  });
}

FlatSymbolRefAttr calleeName(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return call.getCalleeAttr();
  if (isOneOf(op, {"tf.PartitionedCall", "tf.StatefulPartitionedCall",
                   "tf.LegacyCall"}))
    return op->getAttrOfType<FlatSymbolRefAttr>("f");
  return {};
}

bool writesReference(StringRef op) {
  return !op.ends_with("VariableOp") &&
         llvm::any_of(ArrayRef<StringRef>{"Apply", "Assign", "CountUpTo",
                                          "Scatter", "SparseApply",
                                          "StridedSliceAssign"},
                      [&](StringRef start) { return op.starts_with(start); }) &&
         op != "ScatterNd";
}

bool isComposite(func::FuncOp function) {
  return function->hasAttr("tf._implements") ||
         function->hasAttr("tf.api_implements");
}

void replaceKeepingTypes(RewriterBase &rewriter, Value from, Value to) {
  Value retyped;
  for (OpOperand &use : llvm::make_early_inc_range(from.getUses())) {
    Operation *reader = use.getOwner();
    bool fits = from.getType() == to.getType() ||
                (reader->getName().getDialectNamespace() == "tf" &&
                 !reader->hasTrait<OpTrait::IsTerminator>());
    if (!fits && !retyped)
      retyped =
          rewriter
              .create(from.getLoc(), rewriter.getStringAttr("tf.Identity"), to,
                      from.getType())
              ->getResult(0);
    rewriter.modifyOpInPlace(reader, [&] { use.set(fits ? to : retyped); });
  }
}

Library::Library(ModuleOp module) : m_module(module) {
  for (Operation &op : *module.getBody()) {
    if (auto name = op.getAttrOfType<StringAttr>("sym_name"))
      m_symbols[name] = &op;
    count(&op, 1);
  }
}

void Library::count(Operation *op, int times) {
  forEachCallee(op, [&](StringAttr name) { m_uses[name] += times; });
}

func::FuncOp Library::find(Attribute name) const {
  auto symbol = dyn_cast_if_present<FlatSymbolRefAttr>(name);
  auto function = dyn_cast_if_present<func::FuncOp>(
      symbol ? m_symbols.lookup(symbol.getAttr()) : nullptr);
  return function && function.getBody().hasOneBlock() &&
                 isa<func::ReturnOp>(function.front().back())
             ? function
             : nullptr;
}

bool Library::isShared(func::FuncOp function) const {
  return !function.isPrivate() || m_uses.lookup(function.getSymNameAttr()) > 1;
}

bool Library::isNamed(func::FuncOp function) const {
  return m_uses.lookup(function.getSymNameAttr()) > 0;
}

bool Library::isUnused(func::FuncOp function) const {
  return function.isPrivate() && !isNamed(function);
}

double Library::expandedSize(func::FuncOp function, int depth) {
  // A function that is met again while it is measured is infinitely large.
  auto [known, isNew] =
      m_sizes.try_emplace(function.getSymNameAttr(), INFINITY);
  if (!isNew || depth > kDeepestNesting)
    return known->second;
  double size = 0;
  function.walk([&](Operation *) { ++size; });
  forEachCallee(function, [&](StringAttr name) {
    if (func::FuncOp callee = find(FlatSymbolRefAttr::get(name)))
      size += expandedSize(callee, depth + 1);
  });
  return m_sizes[function.getSymNameAttr()] = size;
}

bool Library::isTooLargeToExpand(func::FuncOp function) {
  return expandedSize(function, 0) > kMostOps;
}

void Library::adopt(func::FuncOp function) {
  for (std::string wanted = function.getName().str();
       !m_symbols.try_emplace(function.getSymNameAttr(), function).second;)
    function.setName(wanted + "_" + std::to_string(++m_lastSuffix));
  function.setPrivate();
  count(function, 1);
}

func::FuncOp Library::copy(RewriterBase &rewriter, func::FuncOp function) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointAfter(function);
  auto twin = cast<func::FuncOp>(rewriter.clone(*function));
  adopt(twin);
  return twin;
}

void Library::erase(RewriterBase &rewriter, Operation *op) {
  count(op, -1);
  if (auto name = op->getAttrOfType<StringAttr>("sym_name");
      name && m_symbols.lookup(name) == op)
    m_symbols.erase(name);
  rewriter.eraseOp(op);
}

std::string Library::obstacleToInlining(Operation *call) {
  std::string name = "'" + calleeName(call).getValue().str() + "'";
  func::FuncOp callee = find(calleeName(call));
  if (!callee)
    return "the model has no plain body for the function " + name;
  if (callee.getNumArguments() != call->getNumOperands() ||
      callee.getNumResults() != call->getNumResults())
    return "its operands or results are not as many as those of " + name;
  if (isTooLargeToExpand(call->getParentOfType<func::FuncOp>()))
    return "the calls lead back to a caller, or to over " +
           std::to_string(kMostOps) + " ops";
  return "";
}

std::vector<Operation *> Library::inlineCall(RewriterBase &rewriter,
                                             Operation *call) {
  func::FuncOp callee = find(calleeName(call));
  if (isShared(callee))
    callee = copy(rewriter, callee);
  Block &body = callee.front();
  std::vector<Operation *> ops;
  for (Operation &op : body.without_terminator())
    ops.push_back(&op);
  std::string scope = scopeOf(call);
  for (Operation *op : ops) {
    rewriter.moveOpBefore(op, call);
    if (!scope.empty())
      op->walk([&](Operation *inner) {
        inner->setLoc(withScope(inner->getLoc(), scope));
      });
  }

  rewriter.setInsertionPoint(ops.empty() ? call : ops.front());
  SmallVector<Value> results(body.back().getOperands());
  for (Value &result : results)
    if (auto argument = dyn_cast<BlockArgument>(result))
      result = call->getOperand(argument.getArgNumber());
  rewriter.eraseOp(&body.back());
  for (auto [argument, operand] :
       llvm::zip(body.getArguments(), call->getOperands()))
    replaceKeepingTypes(rewriter, argument, operand);
  rewriter.setInsertionPoint(call);
  for (auto [old, result] : llvm::zip(call->getResults(), results))
    replaceKeepingTypes(rewriter, old, result);
  erase(rewriter, call);
  erase(rewriter, callee);
  return ops;
}

} // namespace irscope::tf
