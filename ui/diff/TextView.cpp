#include "ui/diff/TextView.h"

#include "ui/diff/SyntaxColor.h"
#include "ui/style/Marks.h"
#include "ui/style/TextLine.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace irscope {
namespace {

constexpr int kRowHeight = 19, kMarkWidth = 26;

QColor faded(QColor color, float alpha) {
  color.setAlphaF(alpha);
  return color;
}

QString toQString(std::string_view text) {
  return QString::fromUtf8(text.data(), text.size());
}

} // namespace

TextView::TextView(QWidget *parent)
    : QAbstractScrollArea(parent),
      m_columnWidth(QFontMetricsF(codeFont()).horizontalAdvance('x')) {
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  viewport()->setCursor(Qt::IBeamCursor);
}

void TextView::setDiff(std::shared_ptr<const TextDiff> diff) {
  m_diff = std::move(diff);
  m_unfolded.clear();
  m_highlighted.clear();
  m_tokens.clear();
  m_anchor = m_cursor = {};
  m_columns = 0;
  int digits = QString::number(m_diff->lines.size()).size();
  m_gutter = 12 + qCeil(std::max(digits, 2) * m_columnWidth) + kMarkWidth;
  rewrap();
}

void TextView::rewrap() {
  if (!m_diff)
    return;
  QScrollBar *bar = verticalScrollBar();
  int top = bar->value();
  int columns =
      std::max(1.0, (viewport()->width() - m_gutter - 6) / m_columnWidth);
  if (columns != std::exchange(m_columns, columns)) {
    uint32_t line = size_t(top) < m_rows.size() ? m_rows[top].line : 0;
    int within = top - firstRowOf(line);
    m_rows = wrapLines(m_diff->lines, columns, m_unfolded);
    top = firstRowOf(line) + within;
  }
  int page = viewport()->height() / kRowHeight;
  bar->setPageStep(page);
  bar->setRange(0, std::max(0, int(m_rows.size()) - page));
  bar->setValue(top);
  bar->setEnabled(bar->maximum() > 0);
  viewport()->update();
}

void TextView::resizeEvent(QResizeEvent *) { rewrap(); }

int TextView::firstRowOf(uint32_t line) const {
  return std::ranges::lower_bound(m_rows, line, {}, &TextRow::line) -
         m_rows.begin();
}

void TextView::setHighlightedLines(std::vector<uint32_t> lines) {
  m_highlighted = std::move(lines);
  if (!hasFocus() && !m_highlighted.empty())
    m_anchor = m_cursor = {m_highlighted.back(), 0};
  viewport()->update();
}

void TextView::revealLine(uint32_t line) {
  QScrollBar *bar = verticalScrollBar();
  int row = firstRowOf(line);
  if (row < bar->value() || row > bar->value() + bar->pageStep() * 3 / 4)
    bar->setValue(row - bar->pageStep() / 4);
}

QRect TextView::lineRect(uint32_t line) const {
  return {0, (firstRowOf(line) - verticalScrollBar()->value()) * kRowHeight,
          viewport()->width(), kRowHeight};
}

qreal TextView::xOf(const TextRow &row, uint32_t byte) const {
  byte = std::clamp(byte, row.range.start, row.range.end);
  return m_gutter + (row.indent + byte - row.range.start) * m_columnWidth;
}

void TextView::paintEvent(QPaintEvent *) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme().canvas);
  QRect box(0, 0, viewport()->width(), kRowHeight);
  for (size_t i = verticalScrollBar()->value();
       i < m_rows.size() && box.top() < viewport()->height();
       ++i, box.translate(0, kRowHeight)) {
    const TextRow &row = m_rows[i];
    paintGutter(painter, row, box);
    if (row.kind == TextRow::Rest || row.kind == TextRow::Note)
      paintAside(painter, row, box);
    else
      paintCode(painter, row, box);
  }
}

void TextView::paintGutter(QPainter &painter, const TextRow &row,
                           const QRect &box) {
  const Theme &t = theme();
  const DiffLine &line = m_diff->lines[row.line];
  bool highlighted = std::ranges::binary_search(m_highlighted, row.line);
  bool isOldVersion = line.isOld && line.change == Change::Changed;
  if (line.change != Change::None)
    painter.fillRect(box, faded(washOf(line.change), isOldVersion ? 0.3 : 0.7));
  else if (highlighted)
    painter.fillRect(box, faded(t.accentWash, 0.6));
  if (highlighted) {
    painter.fillRect(0, box.y(), m_gutter - kMarkWidth + 4, box.height(),
                     t.accentWash);
    painter.fillRect(0, box.y(), 3, box.height(), t.accent);
  }
  if (row.kind != TextRow::Start)
    return;
  QRect numbers(0, box.y(), m_gutter - kMarkWidth, box.height());
  if (isOldVersion)
    paintAtRight(painter, numbers, {"was", t.changedText, uiFont(11)});
  else
    paintMark(painter, QRectF(numbers.right() + 9, box.y() + 3, 13, 13),
              line.change);
  if (!line.isOld)
    paintAtRight(painter, numbers,
                 {QString::number(line.number),
                  highlighted ? t.accent : t.faintText, codeFont(11)});
}

void TextView::paintCode(QPainter &painter, const TextRow &row,
                         const QRect &box) {
  const DiffLine &line = m_diff->lines[row.line];
  auto fill = [&](Range range, const QColor &color) {
    qreal left = xOf(row, range.start);
    if (qreal width = xOf(row, range.end) - left; width > 0)
      painter.fillRect(QRectF(left, box.y() + 1, width, box.height() - 2),
                       color);
  };
  bool unfolded = m_unfolded.contains(row.line), isCut = line.isCut(unfolded);
  std::string_view text = line.shown(unfolded);
  for (Range mark : isCut ? line.brief.marks : line.marks)
    fill(mark, line.isOld ? faded(theme().removed, 0.18)
                          : faded(theme().changed, 0.22));
  fill(selectionIn(row.line), faded(theme().accent, 0.25));

  if (!m_tokens.contains(row.line))
    m_tokens.insert(row.line, new std::vector(tokenize(text)));
  const std::vector<Token> &tokens = *m_tokens[row.line];
  QFont plain = codeFont(), bold = plain;
  bold.setBold(true);
  painter.setOpacity(line.isOld ? 0.72 : 1);
  for (auto token = std::ranges::upper_bound(
           tokens, row.range.start, {},
           [](const Token &token) { return token.start + token.length; });
       token != tokens.end() && token->start < row.range.end; ++token) {
    uint32_t start = std::max(token->start, row.range.start);
    uint32_t end = std::min(token->start + token->length, row.range.end);
    painter.setFont(token->kind == Token::OpName ? bold : plain);
    painter.setPen(isInCut({row.line, token->start})
                       ? theme().accent
                       : syntaxColor(token->kind));
    painter.drawText(QPointF(xOf(row, start), box.y() + 14),
                     toQString(text.substr(start, end - start)));
  }
  painter.setOpacity(1);
}

void TextView::paintAside(QPainter &painter, const TextRow &row,
                          const QRect &box) {
  const DiffLine &line = m_diff->lines[row.line];
  Span span{QString::fromStdString(line.note), theme().changedText,
            uiFont(12, QFont::Medium)};
  if (row.kind == TextRow::Rest) {
    Range rest = line.brief.toFull(row.range);
    bool differs = !line.marks.empty() && line.marks.back().end > rest.start;
    span = {"Show " + grouped(rest.end - rest.start) + " more characters" +
                (differs ? ", with differences" : ""),
            theme().accent, uiFont(12)};
  }
  paintSpans(painter, box.adjusted(xOf(row, 0), 0, -6, 0), {span});
}

bool TextView::isInCut(Position position) const {
  auto [line, byte] = position;
  return !m_unfolded.contains(line) &&
         std::ranges::any_of(
             m_diff->lines[line].brief.cuts, [byte](const Brief::Cut &cut) {
               return cut.brief.start <= byte && byte < cut.brief.end;
             });
}

int TextView::rowAt(int y) const {
  return verticalScrollBar()->value() + qFloor(qreal(y) / kRowHeight);
}

TextView::Position TextView::positionAt(QPoint point) const {
  const TextRow &row =
      m_rows[std::clamp(rowAt(point.y()), 0, int(m_rows.size()) - 1)];
  int column = qRound((point.x() - xOf(row, 0)) / m_columnWidth);
  return {row.line,
          std::min(row.range.start + std::max(column, 0), row.range.end)};
}

void TextView::mousePressEvent(QMouseEvent *event) {
  if (event->button() != Qt::LeftButton || m_rows.empty())
    return;
  m_cursor = positionAt(event->pos());
  if (!(event->modifiers() & Qt::ShiftModifier))
    m_anchor = m_cursor;
  viewport()->update();
}

void TextView::mouseMoveEvent(QMouseEvent *event) {
  if (!(event->buttons() & Qt::LeftButton) || m_rows.empty())
    return;
  m_cursor = positionAt(event->pos());
  int y = event->pos().y();
  if (y < 0 || y > viewport()->height())
    verticalScrollBar()->setValue(verticalScrollBar()->value() +
                                  (y < 0 ? -1 : 1));
  viewport()->update();
}

void TextView::mouseReleaseEvent(QMouseEvent *event) {
  size_t index = rowAt(event->pos().y());
  if (event->button() != Qt::LeftButton || m_anchor != m_cursor ||
      index >= m_rows.size())
    return;
  TextRow row = m_rows[index];
  if (row.kind == TextRow::Rest || isInCut(m_cursor)) {
    m_unfolded.insert(row.line);
    m_tokens.remove(row.line);
    m_columns = 0;
    rewrap();
  } else {
    Q_EMIT lineClicked(row.line);
  }
}

Range TextView::selectionIn(uint32_t line) const {
  auto [from, to] = std::minmax(m_anchor, m_cursor);
  if (line < from.first || line > to.first)
    return {0, 0};
  return {
      line == from.first ? from.second : 0,
      line == to.first
          ? to.second
          : uint32_t(
                m_diff->lines[line].shown(m_unfolded.contains(line)).size())};
}

QString TextView::selectedText() const {
  QStringList old, now;
  auto take = [&](uint32_t index, Range range) {
    const DiffLine &line = m_diff->lines[index];
    (line.isOld ? old : now)
        << toQString(line.text.substr(range.start, range.end - range.start));
  };
  auto [from, to] = std::minmax(m_anchor, m_cursor);
  if (from == to)
    for (uint32_t line : m_highlighted)
      take(line, {0, uint32_t(m_diff->lines[line].text.size())});
  else
    for (uint32_t line = from.first; line <= to.first; ++line)
      take(line, m_unfolded.contains(line)
                     ? selectionIn(line)
                     : m_diff->lines[line].brief.toFull(selectionIn(line)));
  return (now.empty() ? old : now).join('\n');
}

void TextView::selectAll() {
  if (m_rows.empty())
    return;
  m_anchor = {};
  m_cursor = {m_rows.back().line, m_rows.back().range.end};
  viewport()->update();
}

void TextView::copy() const {
  if (QString text = selectedText(); !text.isEmpty())
    QApplication::clipboard()->setText(text);
}

void TextView::moveCursor(int lines) {
  int line = std::clamp<int>(m_cursor.first + lines, 0, m_rows.back().line);
  m_anchor = m_cursor = {line, 0};
  revealLine(line);
  Q_EMIT lineClicked(line);
}

void TextView::keyPressEvent(QKeyEvent *event) {
  if (event == QKeySequence::Copy && !selectedText().isEmpty())
    copy();
  else if (event == QKeySequence::SelectAll)
    selectAll();
  else if (int step = event->key() == Qt::Key_Down ? 1
                      : event->key() == Qt::Key_Up ? -1
                                                   : 0;
           step && !m_rows.empty())
    moveCursor(step);
  else
    QAbstractScrollArea::keyPressEvent(event);
}

void TextView::contextMenuEvent(QContextMenuEvent *event) {
  auto *menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Copy", QKeySequence::Copy, this, &TextView::copy)
      ->setEnabled(m_anchor != m_cursor || !m_highlighted.empty());
  menu->addAction("Select all", QKeySequence::SelectAll, this,
                  &TextView::selectAll);
  menu->popup(event->globalPos());
}

} // namespace irscope
