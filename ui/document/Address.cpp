#include "ui/document/Address.h"

#include "model/wire/Describe.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// The index of the graph of the function that holds `op`.
uint32_t functionOf(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  int parent = snapshot.graphs[op.graph]->parent;
  return parent < 0 ? op.graph : functionOf(snapshot, *snapshot.ops[parent]);
}

std::optional<Selection> findNumbered(const wire::SnapshotT &snapshot,
                                      const QString &address) {
  static const QRegularExpression kForm(
      "^(.*)#(?:(\\d{1,9})|0x([0-9a-f]+))(?::(in|out)(\\d{1,9}))?$");
  QRegularExpressionMatch parts = kForm.match(address);
  if (!parts.hasMatch())
    return std::nullopt;
  std::string function = parts.captured(1).toStdString();
  int position = parts.captured(2).toInt();
  uint64_t id = parts.captured(3).toULongLong(nullptr, 16);
  auto found = std::ranges::find_if(snapshot.ops, [&](const auto &op) {
    if (parts.hasCaptured(3))
      return op->id == id;
    uint32_t graph = functionOf(snapshot, *op);
    return op->position == position &&
           (function.empty() ? graph == 0
                             : snapshot.graphs[graph]->name == function);
  });
  if (found == snapshot.ops.end())
    return std::nullopt;
  if (!parts.hasCaptured(4))
    return Selection{(*found)->id};
  wire::Port port((*found)->id, parts.captured(5).toUInt(),
                  parts.captured(4) == "out");
  if (wire::findValue(snapshot, port) < 0)
    return std::nullopt;
  return Selection{port.op(), port};
}

QStringList spellings(const wire::SnapshotT &snapshot,
                      const Selection &selection) {
  int index = wire::findOp(snapshot, selection.op);
  if (index < 0)
    return {};
  const wire::OpT &op = *snapshot.ops[index];
  std::string name = op.name;
  QString port;
  if (const auto &tensor = selection.tensor) {
    port = (tensor->isResult() ? ":out" : ":in") +
           QString::number(tensor->index());
    if (int value = wire::findValue(snapshot, *tensor); value >= 0)
      name = snapshot.values[value]->name;
  }
  QString place = '#' + QString::number(op.position) + port;
  return {
      QString::fromStdString(op.label), QString::fromStdString(name), place,
      QString::fromStdString(snapshot.graphs[functionOf(snapshot, op)]->name) +
          place,
      "#0x" + QString::number(op.id, 16) + port};
}

} // namespace

std::optional<Selection> findAddress(const wire::SnapshotT &snapshot,
                                     const QString &address) {
  auto port = wire::findTensor(snapshot, address.toStdString());
  if (!port) {
    // An op without results has no tensor to go by.
    for (const auto &op : snapshot.ops)
      if (!op->label.empty() && op->label == address.toStdString())
        return Selection{op->id};
    return findNumbered(snapshot, address);
  }
  bool isWholeOp = port->isResult() && port->index() == 0;
  return Selection{port->op(), isWholeOp ? std::nullopt : port};
}

std::optional<Selection> findAddress(const Frame &frame,
                                     const QString &address) {
  auto found = findAddress(*frame.after, address);
  return found ? found : findAddress(*frame.before, address);
}

QString addressOf(const Frame &frame, const Selection &selection) {
  for (const SnapshotPtr &snapshot : {frame.after, frame.before})
    for (const QString &spelling : spellings(*snapshot, selection))
      if (std::ranges::all_of(spelling,
                              [](QChar each) { return each.isPrint(); }) &&
          findAddress(frame, spelling) == selection)
        return spelling;
  return {};
}

} // namespace irscope
