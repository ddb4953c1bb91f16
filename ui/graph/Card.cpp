#include "ui/graph/Card.h"

#include "model/wire/Describe.h"
#include "ui/graph/Look.h"

namespace irscope::graph {
namespace {

constexpr size_t kMostRows = 24, kLongestPreview = 24, kWidthSamples = 300;
constexpr double kTextGap = 12;
/// Of a card that works on scalars, and of one that has a detail.
constexpr double kNarrowestCard = 3 * kWidthStep, kWidestDetailed = 416;
constexpr double kWidestHead = 704;

QString number(double value) {
  return printable(wire::numberText(value, 3)).replace('-', u'−');
}

/// As printable(), for text that many cards have, which then share one string.
QString recurring(const std::string &text) {
  thread_local std::array<std::pair<std::string, QString>, 512> recent;
  auto &[key, known] = recent[std::hash<std::string>()(text) % recent.size()];
  if (key != text) {
    key = text;
    known = printable(text);
  }
  return known;
}

Row constantRow(const wire::SnapshotT &snapshot, const wire::OpT &op,
                int operand) {
  const wire::ValueT &value = *snapshot.values[op.operands[operand]];
  const wire::TypeT &type = *snapshot.types[value.type];
  bool quantized = type.channels > 0;
  std::string text = wire::typeText(type);
  if (!quantized && !value.preview.empty() &&
      value.preview.size() <= kLongestPreview)
    // A bare number would read as the shape of a vector.
    text =
        value.preview.starts_with('[') ? value.preview : "= " + value.preview;
  else if (type.element == "f32" && type.form == wire::Form::Ranked)
    text = wire::shapeText(type);
  return {.name =
              recurring(wire::operandName(wire::kindOf(snapshot, op), operand)),
          .value = recurring(text),
          .operand = operand,
          .quantized = quantized};
}

void addSuccessorRows(std::vector<Row> &rows, const wire::SnapshotT &snapshot,
                      const wire::OpT &op) {
  for (const auto &successor : op.successors | std::views::take(kMostRows)) {
    QStringList passed;
    for (int value : successor->passed)
      passed << valueText(snapshot, value);
    rows.push_back({QString("%1 → ^bb%2")
                        .arg(printable(successor->label))
                        .arg(successor->block)
                        .trimmed(),
                    passed.join(", ")});
  }
  if (op.successors.size() > kMostRows)
    rows.back() = {
        QString("%1 more").arg(op.successors.size() - kMostRows + 1)};
}

void addReferenceRows(std::vector<Row> &rows, const wire::SnapshotT &snapshot,
                      const wire::OpT &op) {
  for (const auto &reference : op.references | std::views::take(kMostRows))
    if (reference->graph >= 0)
      rows.push_back(rowFor(*snapshot.graphs[reference->graph]));
    else if (reference->op >= 0)
      rows.push_back({.name = printable(reference->name),
                      .value = "›",
                      .target = snapshot.ops[reference->op]->id});
}

std::vector<Row> rowsOf(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  std::vector<Row> rows;
  size_t constants = 0;
  // The others are in its detail, or among what it passes.
  bool hasScalarsElsewhere = !op.detail.empty() || !op.successors.empty();
  for (size_t i = 0; i < op.operands.size(); ++i)
    if (snapshot.values[op.operands[i]]->kind == wire::ValueKind::Constant &&
        (!hasScalarsElsewhere || wire::typeOf(snapshot, op.operands[i]).form !=
                                     wire::Form::NotShaped) &&
        ++constants <= kMostRows)
      rows.push_back(constantRow(snapshot, op, i));
  if (constants > kMostRows)
    rows.back() = {QString("%1 more constants").arg(constants - kMostRows + 1)};
  addSuccessorRows(rows, snapshot, op);
  addReferenceRows(rows, snapshot, op);
  return rows;
}

bool makesTensor(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  return std::ranges::any_of(op.results, [&](uint32_t value) {
    return wire::typeOf(snapshot, value).text.starts_with("tensor<");
  });
}

/// A Quantize or Dequantize of a constant, or one of each. Several stand beside
/// every layer while a model is being quantized, so their cards are small.
bool convertsWeight(const wire::SnapshotT &snapshot, const wire::OpT &op,
                    int depth = 2) {
  if (depth == 0 || op.operands.size() != 1 ||
      wire::kindOf(snapshot, op).family != wire::Family::Quantization)
    return false;
  const wire::ValueT &value = *snapshot.values[op.operands[0]];
  return value.kind == wire::ValueKind::Constant ||
         (value.producer >= 0 &&
          convertsWeight(snapshot, *snapshot.ops[value.producer], depth - 1));
}

QSizeF sizeOf(const Card &card, double leastWidth) {
  double widest = card.body == Card::Open ? kWidestHead
                  : card.detail.isEmpty() ? kWidestCard
                                          : kWidestDetailed;
  auto stepped = [&](double text, double least) {
    double steps = std::ceil((text + 2 * kPadding) / kWidthStep);
    return std::clamp(steps * kWidthStep, least, std::max(least, widest));
  };
  if (card.isPill())
    return {stepped(textWidth(Face::Strong, card.label) + 8, 3 * kWidthStep),
            kPillHeight};
  double text = textWidth(Face::Title, card.title) +
                textWidth(Face::Small, card.label) +
                (card.group || card.body != Card::None ? kTextGap : 0);
  if (!card.detail.isEmpty())
    text += textWidth(Face::Body, card.detail) + kTextGap;
  // A group's rows are summaries, which may be cut.
  for (const Row &row : card.rows)
    if (!card.group)
      text = std::max(text, textWidth(Face::Body, row.name) +
                                textWidth(Face::Body, row.value));
  double height = kHeaderHeight + card.rows.size() * kRowHeight;
  if (!card.rows.empty())
    height += 2 * kRowsPadding;
  if (!card.activation.isEmpty())
    height += kFooterHeight;
  return {stepped(text + kTextGap, leastWidth), height};
}

} // namespace

double TensorLabel::width() const {
  double sum = 4;
  for (const QString &part : {element, shape, range})
    if (!part.isEmpty())
      sum += textWidth(Face::Small, part) + 4;
  return sum;
}

TensorLabel labelOf(const wire::SnapshotT &snapshot, uint32_t index) {
  const wire::ValueT &value = *snapshot.values[index];
  const wire::TypeT &type = *snapshot.types[value.type];
  TensorLabel label{
      fitted(Face::Small, printable(type.element), kCardWidth),
      fitted(Face::Small, printable(wire::shapeText(type)), kCardWidth)};
  if (std::string container = wire::containerText(type); !container.empty())
    label.element.prepend(printable(container) + ' ');
  label.quantized = type.channels > 0;
  if (type.channels > 1)
    label.range = QString("· %1 scales").arg(type.channels);
  else if (type.channels == 1)
    label.range = "· scale " + number(type.scaleMin);
  else if (value.hasRange)
    label.range =
        "· " + number(value.rangeMin) + " … " + number(value.rangeMax);
  return label;
}

bool isHeavy(wire::Family family) {
  using enum wire::Family;
  return family == Convolution || family == Dense || family == Recurrent;
}

bool Card::isBoundary() const {
  return family == wire::Family::Input || family == wire::Family::Output;
}

bool Card::isPill() const { return rows.empty() && isBoundary() && !isBlock; }

QString Card::name() const { return group || label.isEmpty() ? title : label; }

std::span<const Card> Card::ops() const {
  return group ? std::span(group->members) : std::span(this, 1);
}

void Card::fit(double leastWidth) { box.setSize(sizeOf(*this, leastWidth)); }

void Card::addRow(Row row) {
  rows.push_back(std::move(row));
  fit(box.width());
}

QRectF Card::hull() const {
  return {box.topLeft(),
          QSizeF(box.width(), std::max(box.height(), boxHeight))};
}

QRectF Card::rowBox(size_t row) const {
  return {box.left(),
          box.top() + kHeaderHeight + kRowsPadding + row * kRowHeight,
          body == Open ? std::min(box.width(), kWidestCard) : box.width(),
          kRowHeight};
}

QRectF Card::footerBox() const {
  return {box.left(), box.bottom() - kFooterHeight, box.width(), kFooterHeight};
}

Card makeCard(const wire::SnapshotT &snapshot, int index, double leastWidth,
              bool isGhost) {
  const wire::OpT &op = *snapshot.ops[index];
  const wire::OpKindT &kind = wire::kindOf(snapshot, op);
  Card card{
      &snapshot,          &op, index, op.id, kind.family, recurring(kind.title),
      printable(op.label)};
  card.isGhost = isGhost;
  card.shade = shadeOf(kind.family);
  if (!isGhost) {
    card.rows = rowsOf(snapshot, op);
    card.activation = recurring(op.activation);
  }
  card.detail = printable(op.detail);
  if (kind.name == "block") {
    card.isBlock = true;
    card.title = std::exchange(card.label, {});
    card.shade = {Shade::Group};
    leastWidth = kNarrowestCard;
  } else if (!card.isBoundary() && !wire::isModelOp(kind.name)) {
    card.title = recurring(kind.name);
    if (!makesTensor(snapshot, op))
      leastWidth = kNarrowestCard;
  }
  if (kind.family == wire::Family::Output && card.rows.size() == 1 &&
      wire::typeOf(snapshot, op.operands[0]).form == wire::Form::NotShaped)
    card.label += " " + std::exchange(card.rows, {})[0].value;
  if (card.isPill() && card.label.isEmpty())
    card.label = card.title;
  if (convertsWeight(snapshot, op)) {
    card.label.clear();
    leastWidth = kCardWidth - kWidthStep;
  }
  card.fit(leastWidth);
  // Rather than grow, "Reshape dense/Reshape" says it once.
  if (card.box.width() > leastWidth &&
      card.label.endsWith('/' + card.title, Qt::CaseInsensitive)) {
    card.label.chop(card.title.size() + 1);
    card.fit(leastWidth);
  }
  return card;
}

Row rowFor(const wire::GraphT &graph) {
  return {.name = graphName(graph),
          .value = QString(graph.opCount == 1 ? "%1 op  ›" : "%1 ops  ›")
                       .arg(graph.opCount),
          .graph = graph.id};
}

QString valueText(const wire::SnapshotT &snapshot, int index) {
  if (index < 0)
    return "·";
  const wire::ValueT &value = *snapshot.values[index];
  return printable(value.preview.empty() ? value.label : value.preview);
}

double commonWidth(const wire::SnapshotT &snapshot) {
  std::vector<double> widths{kCardWidth};
  for (size_t op = 0; op < snapshot.ops.size() && op < kWidthSamples; ++op)
    if (snapshot.ops[op]->detail.empty())
      widths.push_back(makeCard(snapshot, op, kCardWidth).box.width());
  std::ranges::sort(widths);
  return std::clamp(widths[widths.size() * 2 / 3], kCardWidth,
                    kCardWidth + 2 * kWidthStep);
}

void markParts(Card &card, const wire::SnapshotT &before, int index) {
  const wire::OpT &old = *before.ops[index];
  card.activationIsNew = old.activation != card.op->activation;
  auto identity = [](const wire::SnapshotT &snapshot, uint32_t value) {
    return std::pair(snapshot.values[value]->fingerprint,
                     wire::typeOf(snapshot, value).fingerprint);
  };
  for (Row &row : card.rows) {
    if (row.operand < 0)
      continue;
    auto now = identity(*card.snapshot, card.op->operands[row.operand]);
    // A lowering may move an operand without changing it.
    if (std::ranges::none_of(old.operands, [&](uint32_t value) {
          return identity(before, value) == now;
        }))
      row.change = Change::Changed;
  }
}

QString graphName(const wire::GraphT &graph) {
  if (!graph.name.empty())
    return printable(graph.name);
  return graph.parent < 0 ? "function" : "region";
}

} // namespace irscope::graph
