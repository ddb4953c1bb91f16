#include "ui/parts/Rows.h"

#include "ui/parts/Wording.h"
#include "ui/style/Marks.h"

#include <QHelpEvent>
#include <QTextLayout>
#include <QToolTip>

namespace irscope::inspection {
namespace {

constexpr int kArrowWidth = 20;

QRect between(const QRect &line, int left, int right) {
  return {left, line.y(), right - left, line.height()};
}

void paintLines(QPainter *painter, QRect box, const QStringList &lines,
                const QColor &color, const QFont &font) {
  if (painter)
    for (const QString &line : lines) {
      paintSpans(*painter, box, {{line, color, font}});
      box.translate(0, box.height());
    }
}

} // namespace

Rows::Rows(const QString &name) {
  setObjectName(name);
  setMouseTracking(true);
  fitHeightToWidth(this);
}

void Rows::set(std::vector<Row> rows, size_t total) {
  m_rows = std::move(rows);
  total = std::max(total, m_rows.size());
  if (total > kMost) {
    m_rows.resize(kMost);
    m_rows.push_back({"", "and " + grouped(total - kMost) + " more"});
  }
  bool acts = std::ranges::any_of(
      m_rows, [](const Row &row) { return bool(row.action); });
  setFocusPolicy(acts ? Qt::TabFocus : Qt::NoFocus);
  m_topsWidth = -1;
  point(-1);
  updateGeometry();
}

QStringList Rows::wrapped(const QString &text, const QFont &font, int width,
                          int limit) {
  // Unicode allows a break after "?", which would split a shape.
  const QString joiner = "\u2060";
  QString shown = text.left(1000)
                      .replace('\n', QChar::LineSeparator)
                      .replace('?', '?' + joiner);
  QTextLayout layout(shown, font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  layout.beginLayout();
  QStringList lines;
  while (lines.size() < limit && !shown.isEmpty()) {
    QTextLine line = layout.createLine();
    if (!line.isValid())
      break;
    line.setLineWidth(width - 1);
    bool last = lines.size() + 1 == limit;
    lines << shown.mid(line.textStart(), last ? -1 : line.textLength())
                 .remove(joiner)
                 .simplified();
  }
  layout.endLayout();
  return lines;
}

Span Rows::nameOf(const Row &row, const QColor &plain) {
  return {row.name, row.action ? theme().accent : plain,
          uiFont(13, row.mark == Change::None ? QFont::Normal : QFont::Medium)};
}

int Rows::layOutWithNote(QPainter *painter, const Row &row, int top,
                         int width) const {
  QRect line(kBleed, top + kPadding, width - 2 * kBleed, kLine);
  int height = layOut(painter, row, line);
  QStringList note = wrapped(row.note, uiFont(12), line.width(), 6);
  paintLines(painter, line.translated(0, height), note, theme().mutedText,
             uiFont(12));
  return height + note.size() * kLine + 2 * kPadding;
}

const std::vector<int> &Rows::tops(int width) const {
  if (std::exchange(m_topsWidth, width) != width) {
    m_tops = {headerHeight()};
    for (const Row &row : m_rows)
      m_tops.push_back(m_tops.back() + 1 +
                       layOutWithNote(nullptr, row, 0, width));
  }
  return m_tops;
}

int Rows::heightForWidth(int width) const { return tops(width).back(); }

QRect Rows::rowRect(int index) const {
  const std::vector<int> &top = tops(width());
  return {0, top[index], width(), top[index + 1] - top[index] - 1};
}

int Rows::rowAt(QPoint point) const {
  for (int i = 0; i < int(m_rows.size()); ++i)
    if (rowRect(i).contains(point))
      return i;
  return -1;
}

void Rows::paintEvent(QPaintEvent *event) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int i = 0; i < int(m_rows.size()); ++i) {
    QRect box = rowRect(i);
    if (!box.intersects(event->rect()))
      continue;
    QColor wash = washFor(m_rows[i]);
    if (i == m_pointed)
      wash = wash.alpha() ? stronger(wash, 104) : theme().hover;
    painter.setPen(Qt::NoPen);
    painter.setBrush(wash);
    painter.drawRoundedRect(box, 4, 4);
    layOutWithNote(&painter, m_rows[i], box.y(), width());
  }
}

bool Rows::event(QEvent *event) {
  if (event->type() == QEvent::ToolTip) {
    auto *help = static_cast<QHelpEvent *>(event);
    if (int index = rowAt(help->pos()); index >= 0) {
      const Row &row = m_rows[index];
      bool both = row.mark != Change::None && !row.before.isEmpty();
      QString values = both ? row.before + "\n→\n" + row.value : row.value;
      QToolTip::showText(help->globalPos(),
                         plainTip(joined({row.name, values, row.note}, "\n")),
                         this, rowRect(index));
    }
    return true;
  }
  // The window steps with the arrow keys, unless a widget claims them.
  if (event->type() == QEvent::ShortcutOverride) {
    int key = static_cast<QKeyEvent *>(event)->key();
    event->setAccepted(key == Qt::Key_Up || key == Qt::Key_Down);
  }
  return QWidget::event(event);
}

void Rows::point(int index) {
  m_pointed = index >= 0 && m_rows[index].action ? index : -1;
  setCursor(m_pointed < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
  setAccessibleDescription(
      m_pointed < 0 ? "" : m_rows[index].name + " " + m_rows[index].value);
  update();
}

void Rows::activate(int index) {
  // A copy, since the action may replace the rows.
  if (auto action = index < 0 ? nullptr : m_rows[index].action)
    action();
}

void Rows::mouseMoveEvent(QMouseEvent *event) { point(rowAt(event->pos())); }

void Rows::leaveEvent(QEvent *) { point(-1); }

void Rows::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton)
    activate(rowAt(event->pos()));
}

void Rows::keyPressEvent(QKeyEvent *event) {
  int key = event->key();
  if (key == Qt::Key_Return || key == Qt::Key_Enter)
    return activate(m_pointed);
  if (key != Qt::Key_Up && key != Qt::Key_Down)
    return QWidget::keyPressEvent(event);
  int direction = key == Qt::Key_Up ? -1 : 1;
  for (int i = m_pointed + direction; i >= 0 && i < int(m_rows.size());
       i += direction)
    if (m_rows[i].action)
      return point(i);
}

int LinkList::layOut(QPainter *painter, const Row &row,
                     const QRect &line) const {
  if (!painter)
    return kLine;
  Span name = nameOf(row, theme().text);
  Span value{row.value, theme().mutedText, uiFont(12)};
  int mark = row.mark == Change::None ? 0 : 22;
  int spare = std::min(widthOf({value}), line.width() * 2 / 5) + 12;
  int end = line.x() + std::min(widthOf({name}), line.width() - spare - mark);
  paintSpans(*painter, between(line, line.x(), end), {name});
  paintMark(*painter, QRectF(end + 8, line.y() + 2, 13, 13), row.mark);
  paintAtRight(*painter, between(line, end + mark + 12, line.right() + 1),
               value);
  return kLine;
}

void FieldTable::setFields(const Frame &frame, std::vector<Row> rows) {
  auto titleOf = [](const std::string &title) {
    QString text = QString::fromStdString(title);
    return text.replace(0, 1, text.left(1).toLower());
  };
  m_beforeTitle = titleOf(frame.beforeTitle);
  m_afterTitle = titleOf(frame.afterTitle);
  m_compares = std::ranges::any_of(
      rows, [](const Row &row) { return row.mark != Change::None; });
  m_nameWidth = m_valueWidth = 0;
  for (const Row &row : rows | std::views::take(kMost)) {
    m_nameWidth = std::max(m_nameWidth, widthOf({nameOf(row, {})}));
    for (const QString &line : (row.value + '\n' + row.before).split('\n'))
      m_valueWidth = std::max(
          m_valueWidth, widthOf({{line, {}, uiFont(12, QFont::DemiBold)}}));
  }
  set(std::move(rows));
}

FieldTable::Columns FieldTable::columnsOf(const QRect &line) const {
  // Names take what they need of their share, and of what the values leave.
  int values =
      m_compares ? 2 * std::max(m_valueWidth, 44) + kArrowWidth : m_valueWidth;
  int most = std::max(line.width() * (m_compares ? 36 : 50) / 100,
                      line.width() - values - 4);
  int least = std::min(
      most, std::max(line.width() / 5, std::min(line.width() * 2 / 5,
                                                line.width() - values - 4)));
  int first = line.x() + std::clamp(m_nameWidth + 12, least, most);
  int end = line.right() + 1, middle = (first + end + kArrowWidth) / 2;
  return {between(line, line.x(), first - 8),
          between(line, first, middle - kArrowWidth),
          between(line, m_compares ? middle : first, end)};
}

QColor FieldTable::washFor(const Row &row) const {
  return row.mark == Change::None ? Qt::transparent : washOf(row.mark);
}

int FieldTable::layOut(QPainter *painter, const Row &row,
                       const QRect &line) const {
  const Theme &t = theme();
  Columns columns = columnsOf(line);
  bool marked = row.mark != Change::None;
  QColor ink = marked || !m_compares ? t.text : t.mutedText;
  auto cell = [&](const QString &text, const QRect &box, const QColor &color,
                  QFont::Weight weight) {
    QFont font = uiFont(12, weight);
    QStringList lines =
        wrapped(text.isEmpty() ? "—" : text, font, box.width(), 4);
    // Lines after a break are detail, and stay light.
    int leading =
        wrapped(text.section('\n', 0, 0), font, box.width(), 4).size();
    leading = std::max(leading, 1);
    paintLines(painter, box, lines.mid(0, leading), color, font);
    paintLines(painter, box.translated(0, leading * kLine), lines.mid(leading),
               color, uiFont(12));
    return int(lines.size()) * kLine;
  };

  if (painter)
    paintSpans(*painter, columns.name,
               {nameOf(row, marked ? t.text : t.mutedText)}, Qt::ElideMiddle);
  if (!m_compares)
    return cell(row.value, columns.after, ink, QFont::Normal);
  // A long value that did not change is written once, across both columns.
  if (!marked &&
      (row.before != row.value ||
       widthOf({{row.value, ink, uiFont(12)}}) > columns.before.width()))
    return cell(row.value, columns.before | columns.after, ink, QFont::Normal);
  if (painter && marked)
    paintSpans(*painter,
               between(line, columns.before.right() + 4, columns.after.x()),
               {{"→", colorOf(row.mark), uiFont(12)}});
  return std::max(cell(row.before, columns.before, ink, QFont::Normal),
                  cell(row.value, columns.after, marked ? inkOf(row.mark) : ink,
                       marked ? QFont::DemiBold : QFont::Normal));
}

void FieldTable::paintEvent(QPaintEvent *event) {
  Rows::paintEvent(event);
  if (!m_compares)
    return;
  QPainter painter(this);
  QRect line(kBleed, 0, width() - 2 * kBleed, headerHeight() - 2);
  Columns columns = columnsOf(line);
  paintSpans(painter, columns.before,
             {{m_beforeTitle, theme().faintText, uiFont(11)}});
  paintSpans(painter, columns.after,
             {{m_afterTitle, theme().faintText, uiFont(11)}});
  painter.fillRect(line.x(), line.height(), line.width(), 1, theme().border);
}

} // namespace irscope::inspection
