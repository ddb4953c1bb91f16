#include "ui/parts/Parts.h"

#include "ui/style/Controls.h"
#include "ui/style/Marks.h"

#include <QGraphicsOpacityEffect>

#include <numeric>

namespace irscope::inspection {
namespace {

constexpr int kFigureHeight = 44, kFigureGap = 12, kBadgeHeight = 23;

Span captionOf(const Figures::Figure &figure) {
  return {figure.caption, theme().faintText, uiFont(11)};
}

Span valueSpanOf(const Figures::Figure &figure) {
  return {figure.value, figure.color, uiFont(13, QFont::Medium)};
}

Span badgeWord(Change change) {
  return {wordFor(change), inkOf(change), uiFont(12, QFont::Medium)};
}

} // namespace

void fitHeightToWidth(QWidget *widget) {
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  widget->setSizePolicy(policy);
}

Paragraph::Paragraph(const QString &name) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setFont(uiFont(12));
  setLook(this, "muted");
  fitHeightToWidth(this);
  hide();
}

void Paragraph::say(const QString &text) {
  constexpr int kLongest = 600;
  setText(text.size() > kLongest ? text.left(kLongest) + "…" : text);
  setHidden(text.isEmpty());
}

Heading::Heading(const QString &name)
    : m_title(new TextLine), m_detail(new Paragraph(name + "Detail")),
      m_titleRow(makeRow(nullptr)) {
  setObjectName(name);
  m_title->setObjectName(name + "Title");
  QVBoxLayout *column = makeColumn(this, {kMargin, 14, kMargin, 8}, 2);
  m_titleRow->addWidget(m_title);
  column->addLayout(m_titleRow);
  column->addWidget(m_detail);
}

void Heading::set(const QString &title, const QString &detail, Change change) {
  m_change = change;
  m_title->setSpans({{title, theme().text, uiFont(18, QFont::DemiBold)}});
  m_detail->say(detail);
  m_titleRow->setContentsMargins(
      0, 0, change == Change::None ? 0 : badgeBox().width() + 8, 0);
  setAccessibleDescription(wordFor(change));
  update();
}

QRect Heading::badgeBox() const {
  int wide = widthOf({badgeWord(m_change)}) + 37;
  return {width() - kMargin - wide, 15, wide, kBadgeHeight};
}

void Heading::paintEvent(QPaintEvent *) {
  if (m_change == Change::None)
    return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QRect box = badgeBox();
  painter.setPen(Qt::NoPen);
  painter.setBrush(washOf(m_change));
  painter.drawRoundedRect(box, kBadgeHeight / 2.0, kBadgeHeight / 2.0);
  paintMark(painter, QRectF(box.x() + 7, box.y() + 4.5, 14, 14), m_change);
  paintSpans(painter, box.adjusted(26, 0, 0, 0), {badgeWord(m_change)});
}

Section::Section(const QString &name, const QString &title)
    : m_title(new TextLine), m_noteLine(new TextLine), m_body(new QWidget) {
  setObjectName(name);
  m_title->setObjectName(name + "Title");
  m_noteLine->setObjectName(name + "Note");
  QHBoxLayout *titleRow = makeRow(nullptr, {kMargin, 11, kMargin, 6}, 8);
  titleRow->addWidget(m_title);
  titleRow->addStretch();
  titleRow->addWidget(m_noteLine);
  makeColumn(m_body, {kMargin, 0, kMargin, 12}, 8);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(makeRule());
  column->addLayout(titleRow);
  column->addWidget(m_body);
  setTitle(title);
}

void Section::letBleed() {
  m_body->layout()->setContentsMargins(kMargin - kBleed, 0, kMargin - kBleed,
                                       10);
}

void Section::setTitle(const QString &title) {
  m_title->setSpans({{title, theme().text, uiFont(13, QFont::DemiBold)}});
  // The note gives way first.
  m_title->setMinimumWidth(std::min(m_title->sizeHint().width(), 200));
}

void Section::setNote(const QString &note) {
  m_note = note;
  m_noteLine->setSpans({{note, theme().faintText, uiFont(12)}});
}

void Section::setBusy(bool busy) {
  QGraphicsOpacityEffect *fade = busy ? new QGraphicsOpacityEffect : nullptr;
  if (fade)
    fade->setOpacity(0.35);
  m_body->setGraphicsEffect(fade);
  m_noteLine->setSpans(
      {{busy ? "working…" : m_note, theme().faintText, uiFont(12)}});
}

Figures::Figures(const QString &name) {
  setObjectName(name);
  fitHeightToWidth(this);
  hide();
}

void Figures::set(std::vector<Figure> figures) {
  m_figures = std::move(figures);
  QStringList spoken;
  for (const Figure &figure : m_figures)
    spoken << figure.caption + " " + figure.value;
  setAccessibleName(spoken.join(", "));
  setHidden(m_figures.empty());
  updateGeometry();
  update();
}

QString Figures::valueOf(const QString &caption) const {
  auto found = std::ranges::find(m_figures, caption, &Figure::caption);
  return found == m_figures.end() ? QString() : found->value;
}

std::vector<int> Figures::columnWidths(int width) const {
  int count = m_figures.size();
  for (int rows = std::max(1, (count + 3) / 4);; ++rows) {
    std::vector<int> widths(std::max(1, (count + rows - 1) / rows));
    for (int i = 0; i < count; ++i) {
      int &column = widths[i % widths.size()];
      column = std::max({column, widthOf({captionOf(m_figures[i])}),
                         widthOf({valueSpanOf(m_figures[i])})});
    }
    int gaps = widths.size() - 1;
    int spare = width - std::reduce(widths.begin(), widths.end());
    if (gaps > 0 && spare < gaps * kFigureGap)
      continue;
    for (int &column : widths)
      column += std::min(spare / std::max(gaps, 1), 48);
    return widths;
  }
}

int Figures::heightForWidth(int width) const {
  int columns = columnWidths(width).size();
  int rows = (m_figures.size() + columns - 1) / columns;
  return std::max(0, rows * kFigureHeight - 8);
}

void Figures::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  std::vector<int> widths = columnWidths(width());
  for (size_t i = 0; i < m_figures.size(); ++i) {
    size_t column = i % widths.size();
    QRect box(std::reduce(widths.begin(), widths.begin() + column),
              i / widths.size() * kFigureHeight, widths[column], 18);
    paintSpans(painter, box, {captionOf(m_figures[i])});
    paintSpans(painter, box.translated(0, 18), {valueSpanOf(m_figures[i])});
  }
}

Segments::Segments(const QString &name, const QStringList &texts) {
  setObjectName(name);
  setLook(this, "track");
  QHBoxLayout *row = makeRow(this, {2, 2, 2, 2});
  for (const QString &text : texts) {
    QPushButton *button =
        makeButton(name + QString(text).remove(' '), text, "segment");
    button->setCheckable(true);
    button->setChecked(row->count() == 0);
    button->setFont(uiFont(12));
    button->setMinimumSize(
        widthOf({{text, {}, uiFont(12, QFont::DemiBold)}}) + 18, 24);
    m_buttons.addButton(button, row->count());
    row->addWidget(button);
  }
}

void Segments::onChoice(QObject *context, const std::function<void()> &chosen) {
  connect(&m_buttons, &QButtonGroup::idClicked, context, chosen);
}

} // namespace irscope::inspection
