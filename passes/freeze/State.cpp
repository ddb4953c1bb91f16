#include "passes/freeze/State.h"

#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfl/CoreOps.h"

using namespace mlir;
using irscope::saved_model::GlobalTensorOp;

namespace irscope::freeze {
namespace {

Location nameOf(GlobalTensorOp global, StringRef role) {
  return locationOfNames(global.getContext(),
                         {(global.getSymName() + "/" + role).str()});
}

} // namespace

bool State::canHold(GlobalTensorOp global) {
  if (!global.getValue())
    return false;
  Type element = global.getValue()->getElementType();
  return element.isF32() || element.isF64() || element.isInteger(1) ||
         element.isInteger(8) || element.isSignlessInteger(32) ||
         element.isSignlessInteger(64);
}

Value State::handleIn(RewriterBase &rewriter, GlobalTensorOp global,
                      Block *block) {
  Value &handle = m_handles[{global, block}];
  if (handle)
    return handle;
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointToStart(block);
  if (m_initialized.contains(block))
    rewriter.setInsertionPointAfter(&block->front());
  return handle = tfl::VarHandleOp::create(
             rewriter, nameOf(global, "handle"),
             RankedTensorType::get({},
                                   tf::ResourceType::get(global.getContext())),
             "", global.getSymName());
}

void State::initialize(RewriterBase &rewriter, GlobalTensorOp global,
                       ArrayRef<Value> entries) {
  Location unknown = rewriter.getUnknownLoc();
  if (!m_initializer) {
    rewriter.setInsertionPointToEnd(global->getBlock());
    m_initializer = func::FuncOp::create(rewriter, unknown, "initialize",
                                         rewriter.getFunctionType({}, {}));
    rewriter.createBlock(&m_initializer.getBody());
    func::ReturnOp::create(rewriter, unknown);
    m_library.adopt(m_initializer);
    // CallOnce names it in a string, so it would seem unused if private.
    m_initializer.setPublic();
  }
  Block &body = m_initializer.front();
  Value handle = handleIn(rewriter, global, &body);
  rewriter.setInsertionPoint(&body.back());
  tfl::AssignVariableOp::create(
      rewriter, nameOf(global, "initialize"), handle,
      tf::ConstOp::create(
          rewriter, locationOfNames(global.getContext(), {global.getSymName()}),
          global.getValue()->getType(), *global.getValue()));
  for (Value entry : entries)
    if (m_initialized.insert(entry.getParentBlock()).second) {
      rewriter.setInsertionPointToStart(entry.getParentBlock());
      tfl::CallOnceOp::create(rewriter, unknown, m_initializer.getSymName());
    }
}

Value State::read(RewriterBase &rewriter, GlobalTensorOp global,
                  Operation *op) {
  Value handle = handleIn(rewriter, global, op->getBlock());
  rewriter.setInsertionPoint(op);
  return tfl::ReadVariableOp::create(rewriter,
                                     tf::isOneOf(op, {"tf.ReadVariableOp"})
                                         ? op->getLoc()
                                         : nameOf(global, "read"),
                                     global.getType(), handle);
}

Operation *State::replaceWrite(RewriterBase &rewriter, GlobalTensorOp global,
                               Operation *write) {
  Value value = write->getOperand(1);
  if (!tf::isOneOf(write, {"tf.AssignVariableOp"})) {
    Value old = read(rewriter, global, write);
    bool adds = tf::isOneOf(write, {"tf.AssignAddVariableOp"});
    value = rewriter
                .create(nameOf(global, "update"),
                        rewriter.getStringAttr(adds ? "tf.AddV2" : "tf.Sub"),
                        {old, value}, old.getType())
                ->getResult(0);
  }
  Value handle = handleIn(rewriter, global, write->getBlock());
  rewriter.setInsertionPoint(write);
  return rewriter.replaceOpWithNewOp<tfl::AssignVariableOp>(write, handle,
                                                            value);
}

} // namespace irscope::freeze
