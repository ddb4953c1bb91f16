#include "passes/scales/Places.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/wire/Describe.h"
#include "passes/quant/Casts.h"

namespace irscope::scales {

Places::Places(inspection::Site site, const inspection::Site &shown)
    : m_site(std::move(site)) {
  const Capture &capture = m_site.state->capture();
  for (auto [op, inIr] : llvm::zip(capture.snapshot.ops, capture.ops)) {
    for (auto [index, result] : llvm::enumerate(op->results))
      if (mlir::Value value = capture.values[result])
        m_ports.try_emplace(value, op->id, index, true);
    for (auto [index, operand] : llvm::enumerate(op->operands))
      if (mlir::Value value = capture.values[operand];
          value && !isCastOrRange(inIr) && constantAttr(originOf(value)))
        m_ports.try_emplace(originOf(value), op->id, index, false);
  }
  for (const auto &op : shown.state->capture().snapshot.ops)
    m_shown.insert(op->id);
}

wire::Port Places::portOf(mlir::Value value) const {
  if (constantAttr(originOf(value)))
    value = originOf(value);
  while (statsRange(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return m_ports.lookup(value);
}

inspection::Site Places::siteOf(mlir::Value value) const {
  return {m_site.step, portOf(value), m_site.state, value};
}

wire::PhraseT Places::link(mlir::Value value, std::string text) const {
  wire::Port port = portOf(value);
  // The casts around a tensor come and go, and its producer stays.
  if (!m_shown.contains(port.op()))
    if (wire::Port origin = portOf(originOf(value));
        m_shown.contains(origin.op()))
      port = origin;
  return {.text = text.empty() ? mentionTensor(value) : std::move(text),
          .tensor = port,
          .hasStep = port.op() && !m_shown.contains(port.op()),
          .step = m_site.step};
}

wire::PhraseT Places::link(mlir::Operation *op) const {
  if (op->getNumResults() == 0)
    return {.text = mention(op)};
  return link(op->getResult(0), mention(op));
}

mlir::OpOperand *useAt(const inspection::Site &site) {
  const Capture &capture = site.state->capture();
  int index = wire::findOp(capture.snapshot, site.port.op());
  mlir::Operation *op = index < 0 ? nullptr : capture.ops[index];
  if (!op || isCastOrRange(op) || site.port.isResult() ||
      site.port.index() >= op->getNumOperands())
    return nullptr;
  return &op->getOpOperand(site.port.index());
}

} // namespace irscope::scales
