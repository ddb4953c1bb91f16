#include "model/formats/tflite/Foreign.h"

#include "model/dialect/tfl/CoreOps.h"
#include "model/formats/tflite/ControlEdges.h"
#include "model/formats/tflite/TensorFlowOps.h"
#include "model/formats/tflite/Vhlo.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Expected;

namespace irscope::tflite {
namespace {

/// TensorFlow's control flow, and its names for the two subgraphs.
struct Functional {
  StringLiteral name, code;
  std::pair<StringLiteral, StringLiteral> subgraphs[2];
};
constexpr Functional kFunctional[] = {
    {"tf.If",
     "IF",
     {{"then_branch", "then_subgraph_index"},
      {"else_branch", "else_subgraph_index"}}},
    {"tf.While",
     "WHILE",
     {{"cond", "cond_subgraph_index"}, {"body", "body_subgraph_index"}}}};

const Functional *functionalOf(Operation *op) {
  for (const Functional &form : kFunctional)
    if (op->getName().getStringRef() == form.name)
      return &form;
  return nullptr;
}

Expected<Operation *> respellFunctional(OpBuilder &builder, Operation *op,
                                        const Functional &form) {
  NamedAttrList options;
  for (auto [from, to] : form.subgraphs) {
    auto callee =
        dyn_cast_or_null<FlatSymbolRefAttr>(attributesOf(op).get(from));
    if (!callee)
      return createStringError("its " + from + " is not a function's name");
    options.set(to, callee);
  }
  Operation *builtin =
      tfl::BuiltinOp::create(builder, op->getLoc(), op->getResultTypes(),
                             op->getOperands(), form.code);
  builtin->setDiscardableAttrs(options);
  return builtin;
}

class Respeller {
public:
  explicit Respeller(ModuleOp module) : m_symbols(module) {}

  llvm::Error respell(Operation *op) {
    if (auto node = dyn_cast<tfl::ControlNodeOp>(op);
        node && !llvm::all_of(node.getControl().getUsers(),
                              llvm::IsaPred<tfl::ControlNodeOp>))
      return createStringError("only a control node can take its control");
    OpBuilder builder(op);
    Expected<Operation *> made = replacementOf(builder, op);
    if (!made)
      return made.takeError();
    op->getResults()
        .take_front((*made)->getNumResults())
        .replaceAllUsesWith((*made)->getResults());
    if (isa<tfl::ControlNodeOp>(op))
      m_controlNodes.push_back(op);
    else
      op->erase();
    return llvm::Error::success();
  }

  /// At the end, since later control nodes refer to earlier ones.
  void eraseControlNodes() {
    for (Operation *op : m_controlNodes) {
      op->dropAllUses();
      op->erase();
    }
  }

private:
  Expected<Operation *> replacementOf(OpBuilder &builder, Operation *op) {
    if (const Functional *form = functionalOf(op))
      return respellFunctional(builder, op, *form);
    if (isVhlo(op))
      return createFromVhlo(builder, op, m_symbols);
    if (auto check = dyn_cast<tfl::NumericVerifyOp>(op)) {
      // Its kernel has no defaults.
      check.setTolerance(check.getTolerance());
      check.setLogIfFailed(check.getLogIfFailed());
      return createCustomOp(builder, op);
    }
    Expected<Operation *> inner = unwrap(builder, op);
    if (!inner)
      return inner;
    if (isa<tfl::CustomTfOp>(op) || isForeign(*inner)) {
      OwningOpRef<Operation *> copy = *inner;
      inner = isForeign(*copy) ? replacementOf(builder, *copy)
                               : createCustomOp(builder, *copy);
    }
    if (auto node = dyn_cast<tfl::ControlNodeOp>(op); node && inner) {
      (*inner)->setAttr(kControlId, idOf(node.getControl()));
      (*inner)->setAttr(kRunsAfter,
                        builder.getArrayAttr(llvm::map_to_vector(
                            node.getControlInputs(),
                            [&](Value control) { return idOf(control); })));
    }
    return inner;
  }

  /// A copy of the one op in `wrapper`, in the wrapper's place.
  static Expected<Operation *> unwrap(OpBuilder &builder, Operation *wrapper) {
    Block &body = wrapper->getRegion(0).front();
    size_t results =
        wrapper->getNumResults() - isa<tfl::ControlNodeOp>(wrapper);
    if (body.getOperations().size() != 2 ||
        body.getNumArguments() > wrapper->getNumOperands() ||
        body.front().getNumResults() != results ||
        !llvm::equal(body.front().getResults(), body.back().getOperands()))
      return createStringError("it must hold one op, and give its results");
    IRMapping operands;
    operands.map(body.getArguments(), wrapper->getOperands());
    Operation *inner = builder.clone(body.front(), operands);
    inner->setLoc(wrapper->getLoc());
    return inner;
  }

  /// Negative, so as not to meet the reader's.
  Attribute idOf(Value control) {
    int32_t id = m_ids.try_emplace(control, -1 - m_ids.size()).first->second;
    return Builder(control.getContext()).getI32IntegerAttr(id);
  }

  SymbolTable m_symbols;
  DenseMap<Value, int32_t> m_ids;
  std::vector<Operation *> m_controlNodes;
};

} // namespace

bool isForeign(Operation *op) {
  return isa<tfl::ControlNodeOp, tfl::CustomTfOp, tfl::NumericVerifyOp>(op) ||
         functionalOf(op) || isVhlo(op);
}

bool isWrapped(Operation *op) {
  return isa_and_nonnull<tfl::ControlNodeOp, tfl::CustomTfOp>(
      op->getParentOp());
}

bool hasForeignOps(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        return isForeign(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

void respellForeignOps(ModuleOp module,
                       function_ref<void(Operation *, llvm::Error)> refuse) {
  // Inner ops come first. What a wrapper holds is replaced with the wrapper.
  std::vector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isForeign(op) && !isWrapped(op))
      ops.push_back(op);
  });
  Respeller respeller(module);
  for (Operation *op : ops)
    if (llvm::Error error = respeller.respell(op))
      refuse(op, std::move(error));
  respeller.eraseControlNodes();
}

} // namespace irscope::tflite
