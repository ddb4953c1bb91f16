#include "ui/timeline/Scrubber.h"

#include "model/cost/Cost.h"
#include "ui/document/Variants.h"
#include "ui/style/TextLine.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace irscope {
namespace {

constexpr int kLaneHeight = 21, kTop = 10, kLeft = 56, kRight = 76;
constexpr const char *kNames[] = {"ops", "size", "MACs"};
constexpr Course::Quantity kQuantities[] = {Course::Ops, Course::WeightBytes,
                                            Course::Macs};

} // namespace

Scrubber::Scrubber(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_course(document, nullptr) {
  setObjectName("scrubber");
  setAccessibleName("Op count, size and cost along the timeline");
  setCursor(Qt::PointingHandCursor);
  setFixedHeight(kTop + Course::QuantityCount * kLaneHeight + 8);
  auto refresh = [this] {
    bool isEmpty = m_course.points().size() < 2;
    setHidden(isEmpty);
    if (!isEmpty)
      setAccessibleDescription(describe(m_course.pointOf(m_document.step())));
    update();
  };
  connect(&m_course, &Course::changed, this, refresh);
  connect(&document, &Document::frameChanged, this, refresh);
  for (auto signal : {&Document::stepChanged, &Document::breakpointsChanged,
                      &Document::comparisonChanged})
    connect(&document, signal, this, qOverload<>(&QWidget::update));
  refresh();
}

void Scrubber::setCulprit(std::optional<wire::StepId> step) {
  m_culprit = step;
  update();
}

QRect Scrubber::plotBox() const {
  return {kLeft, kTop, width() - kLeft - kRight,
          Course::QuantityCount * kLaneHeight};
}

double Scrubber::xOf(const Course::Point &point) const {
  return kLeft + point.place * plotBox().width();
}

int Scrubber::xOf(wire::StepId step) const {
  return qRound(xOf(m_course.pointOf(step)));
}

const Course::Point &Scrubber::pointAt(int x) const {
  return m_course.nearest(double(x - kLeft) / plotBox().width());
}

QString Scrubber::valueText(const Course::Point &point,
                            Course::Quantity quantity) const {
  int64_t value = point.values[quantity];
  if (quantity == Course::Ops)
    return grouped(value);
  if (FramePtr frame = m_document.frame();
      &m_course.pointOf(frame->step) == &point) {
    const Cost &total = frame->costs.total;
    value = quantity == Course::Macs ? total.macs : total.weightBytes;
  }
  if (value < 0)
    return {};
  return QString::fromStdString(quantity == Course::Macs ? countText(value)
                                                         : bytesText(value));
}

QString Scrubber::describe(const Course::Point &point) const {
  QStringList lines{
      QString::fromStdString(stepTitle(*m_document.timeline(), point.step))};
  constexpr const char *kUnits[] = {" ops", " of constants",
                                    " multiply-accumulates"};
  for (Course::Quantity quantity : kQuantities)
    if (QString value = valueText(point, quantity); !value.isEmpty())
      lines << value + kUnits[quantity];
  return lines.join('\n');
}

bool Scrubber::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  auto *help = static_cast<QHelpEvent *>(event);
  QToolTip::showText(help->globalPos(), plainTip(describe(pointAt(help->x()))),
                     this);
  return true;
}

void Scrubber::mousePressEvent(QMouseEvent *event) { mouseMoveEvent(event); }

void Scrubber::mouseMoveEvent(QMouseEvent *event) {
  if (event->buttons() & Qt::LeftButton)
    m_document.goTo(pointAt(event->pos().x()).step);
}

void Scrubber::paintEvent(QPaintEvent *) {
  if (m_course.points().size() < 2)
    return;
  QPainter painter(this);
  paintPasses(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  for (Course::Quantity quantity : kQuantities)
    paintLane(painter, quantity);
  paintMarks(painter);
}

void Scrubber::paintPasses(QPainter &painter) const {
  QRect box = plotBox();
  painter.fillRect(box, theme().canvas);
  const auto &points = m_course.points();
  for (size_t i = 0; i + 1 < points.size(); ++i)
    if (points[i].step.pass() != points[i + 1].step.pass())
      painter.fillRect(qRound(xOf(points[i])), box.y(), 1, box.height(),
                       theme().border);
  for (int lane = 1; lane <= Course::QuantityCount; ++lane)
    painter.fillRect(box.x(), box.y() + lane * kLaneHeight - 1, box.width(), 1,
                     theme().faintText);
}

void Scrubber::paintLane(QPainter &painter, Course::Quantity quantity) const {
  const Theme &t = theme();
  QRect lane = plotBox().translated(0, quantity * kLaneHeight);
  lane.setHeight(kLaneHeight);
  const Course::Point &now = m_course.pointOf(m_document.step());
  paintSpans(painter, {18, lane.y(), kLeft - 20, kLaneHeight},
             {{kNames[quantity], t.faintText, uiFont(11)}});
  paintAtRight(painter, {lane.right(), lane.y(), kRight - 16, kLaneHeight},
               {valueText(now, quantity), t.text, uiFont(11, QFont::Medium)});

  // From zero, so that a height is in proportion to its value.
  int64_t most = 1;
  for (const Course::Point &point : m_course.points())
    most = std::max(most, point.values[quantity]);
  double floor = lane.y() + kLaneHeight;
  QPolygonF line;
  for (const Course::Point &point : m_course.points())
    if (int64_t value = point.values[quantity]; value >= 0) {
      QPointF at(xOf(point),
                 floor - 1 - double(value) / most * (kLaneHeight - 7));
      if (line.size() > 1 && at.x() - line[line.size() - 2].x() < 1)
        line.pop_back();
      line << at;
    }
  if (line.size() < 2)
    return;
  QColor wash = t.accent;
  wash.setAlpha(28);
  painter.setPen(Qt::NoPen);
  painter.setBrush(wash);
  painter.drawPolygon(QPolygonF(line) << QPointF(line.back().x(), floor)
                                      << QPointF(line.front().x(), floor));
  painter.setPen(QPen(t.accent, 1.2));
  painter.drawPolyline(line);
}

void Scrubber::paintMarks(QPainter &painter) const {
  const Theme &t = theme();
  QRect box = plotBox();
  painter.setPen(Qt::NoPen);
  painter.setBrush(t.removed);
  int drawn = -1;
  for (wire::StepId hit : m_document.hits())
    if (int x = xOf(hit); std::exchange(drawn, x) != x)
      painter.drawEllipse(QPointF(x, box.bottom() + 5), 2, 2);
  if (m_culprit)
    painter.drawRoundedRect(
        QRectF(xOf(*m_culprit) - 2, box.top(), 4, box.height() + 6), 2, 2);
  if (const Comparison &base = m_document.comparison();
      base.kind == Comparison::Pinned) {
    painter.setPen(QPen(t.quantized, 1.5, Qt::DashLine));
    painter.drawLine(xOf(base.pinned), box.top() - 4, xOf(base.pinned),
                     box.bottom() + 1);
  }
  double x = xOf(m_course.pointOf(m_document.step()));
  painter.setPen(QPen(t.text, 1.5));
  painter.drawLine(QLineF(x, box.top(), x, box.bottom() + 1));
  painter.setPen(Qt::NoPen);
  painter.setBrush(t.text);
  painter.drawPolygon(QPolygonF({{x - 4, box.top() - 5.0},
                                 {x + 4, box.top() - 5.0},
                                 {x, box.top() + 1.0}}));
}

} // namespace irscope
