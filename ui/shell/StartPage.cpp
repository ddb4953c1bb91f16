#include "ui/shell/StartPage.h"

#include "ui/document/Document.h"
#include "ui/shell/Files.h"
#include "ui/shell/Recent.h"
#include "ui/style/Controls.h"
#include "ui/style/Icons.h"
#include "ui/style/Marks.h"
#include "ui/style/TextLine.h"

#include <QKeyEvent>
#include <QLabel>
#include <QStyledItemDelegate>

namespace irscope {
namespace {

constexpr QSize kCardSize(380, 268);
constexpr int kLeastCardWidth = 320, kCardGap = 24, kPictureHeight = 176;
constexpr int kLessonsWidth = 400, kLessonHeight = 48;

void paintOp(QPainter &painter, QRect box, const QString &title,
             const QColor &fill, const QColor &ink) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(box, 6, 6);
  paintSpans(painter, box.adjusted(11, 0, 0, 0),
             {{title, ink, uiFont(12, QFont::DemiBold)}});
}

/// Three float ops becoming one quantized op.
void paintFusion(QPainter &painter, const QRect &box) {
  const Theme &t = theme();
  QPoint centre = box.center();
  QRect op(centre.x() - 150, centre.y() - 60, 112, 28);
  painter.fillRect(op.center().x(), op.y(), 1, 110, t.faintText);
  paintOp(painter, op, "Conv2D", t.accent, t.canvas);
  paintOp(painter, op.translated(0, 46), "BatchNorm", t.border, t.text);
  paintOp(painter, op.translated(0, 92), "Relu", t.addedWash, t.added);
  paintIcon(painter, {centre - QPoint(10, 8), QSize(16, 16)}, "next",
            t.faintText);

  QRect fused(centre.x() + 34, centre.y() - 40, 120, 80);
  painter.setPen(QPen(t.changed, 2));
  painter.setBrush(t.canvas);
  painter.drawRoundedRect(fused.adjusted(-3, -3, 3, 3), 9, 9);
  paintOp(painter, fused.adjusted(0, 0, 0, -52), "Conv2D", t.accent, t.canvas);
  paintOp(painter, fused.adjusted(0, 56, 0, 0), "Relu", t.addedWash, t.added);
  QRect weights = fused.adjusted(11, 28, -10, -24);
  paintAtRight(painter, weights,
               {"int8", t.quantized, uiFont(12, QFont::DemiBold)});
  paintSpans(painter, weights, {{"filter", t.mutedText, uiFont(12)}});
  paintMark(painter, QRectF(fused.right() - 6, fused.y() - 12, 18, 18),
            Change::Changed);
}

void paintDropZone(QPainter &painter, const QRect &box) {
  const Theme &t = theme();
  painter.setPen(QPen(stronger(t.outline, 110), 1.5, Qt::DashLine));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(box.adjusted(16, 16, -16, -16), 8, 8);
  auto centred = [&](int offset, const Span &span) {
    paintSpans(painter,
               box.translated((box.width() - widthOf({span})) / 2, offset),
               {span});
  };
  paintIcon(painter, box.translated(0, -30), "open", t.mutedText);
  centred(0, {"Drop files here", t.text, uiFont(14, QFont::Medium)});
  centred(26,
          {".tflite  ·  .pb  ·  .mlir  ·  .mlirbc", t.faintText, uiFont(12)});
}

/// A large button: a picture, a title, and a sentence.
class Card final : public QAbstractButton {
public:
  using Picture = void (*)(QPainter &, const QRect &);

  Card(const QString &name, const QString &title, const QString &sentence,
       Picture picture)
      : m_picture(picture) {
    setObjectName(name);
    setText(title);
    setAccessibleDescription(sentence);
    setMinimumSize(kLeastCardWidth, kCardSize.height());
    setMaximumSize(kCardSize);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
  }

  QSize sizeHint() const override { return kCardSize; }

protected:
  void keyPressEvent(QKeyEvent *event) override {
    if (isEnter(*event))
      click();
    else
      QAbstractButton::keyPressEvent(event);
  }

  void paintEvent(QPaintEvent *) override {
    const Theme &t = theme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(underMouse() || hasFocus() ? t.accent : t.outline);
    painter.setBrush(t.canvas);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 12,
                            12);
    m_picture(painter, {0, 0, width(), kPictureHeight});
    QRect words = rect().adjusted(24, kPictureHeight + 4, -24, 0);
    paintSpans(painter, {words.topLeft(), QSize(words.width(), 24)},
               {{text(), t.accent, uiFont(16, QFont::DemiBold)}});
    painter.setFont(uiFont());
    painter.setPen(t.mutedText);
    painter.drawText(words.adjusted(0, 31, 0, 0), Qt::TextWordWrap,
                     accessibleDescription());
  }

private:
  Picture m_picture;
};

QWidget *makeRecentList(Document &document,
                        const std::vector<wire::SourceT> &sources) {
  std::vector<Entry> entries;
  for (const wire::SourceT &source : sources) {
    entries.push_back(entryFor(source));
    entries.back().icon = "file";
    entries.back().color = theme().mutedText;
  }
  auto *list = new EntryList("recentFiles", "Recent files");
  list->setEntries(std::move(entries));
  list->setMinimumHeight(EntryList::kRowHeight);
  list->setMaximumHeight(list->count() * EntryList::kRowHeight);
  list->viewport()->setCursor(Qt::PointingHandCursor);
  QObject::connect(list, &QListView::clicked, list,
                   [&document, sources](const QModelIndex &index) {
                     openSource(document, sources[index.row()]);
                   });
  return list;
}

/// A lesson's number, and its title over its summary.
class LessonDelegate final : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter *painter, const QStyleOptionViewItem &option,
             const QModelIndex &index) const override {
    const Theme &t = theme();
    painter->save();
    paintRowWash(*painter, option, option.state & QStyle::State_Selected);
    QRect line = option.rect.adjusted(18, 5, -14, 0);
    line.setHeight(20);
    paintSpans(*painter, line,
               {{QString::number(index.row() + 1), t.faintText, uiFont(13)}});
    line.setLeft(line.left() + 26);
    paintSpans(
        *painter, line,
        {{index.data().toString(), t.text, uiFont(13, QFont::DemiBold)}});
    paintSpans(*painter, line.translated(0, 18),
               {{index.data(Qt::AccessibleDescriptionRole).toString().trimmed(),
                 t.mutedText, uiFont(12)}});
    painter->restore();
  }
  QSize sizeHint(const QStyleOptionViewItem &,
                 const QModelIndex &) const override {
    return {0, kLessonHeight};
  }
};

QWidget *makeLessonList(Document &document,
                        const std::vector<Lesson> &lessons) {
  std::vector<Entry> entries;
  entries.reserve(lessons.size());
  for (const Lesson &lesson : lessons)
    entries.push_back({lesson.title, lesson.summary});
  auto *list = new EntryList("lessons", "Lessons");
  list->setItemDelegate(new LessonDelegate(list));
  list->setEntries(std::move(entries));
  list->setMaximumHeight(list->count() * kLessonHeight);
  list->viewport()->setCursor(Qt::PointingHandCursor);
  QObject::connect(list, &QListView::clicked, list,
                   [&document, lessons](const QModelIndex &index) {
                     openPaths(document, {lessons[index.row()].path});
                   });
  QHBoxLayout *title = makeRow(nullptr, {18, 0, 0, 6});
  title->addWidget(
      new TextLine({{"Lessons", theme().accent, uiFont(16, QFont::DemiBold)},
                    {"   a few minutes each, on the real passes",
                     theme().faintText, uiFont(12)}}));
  auto *part = new QWidget;
  part->setMaximumWidth(kLessonsWidth);
  QVBoxLayout *column = makeColumn(part);
  column->addStretch(4);
  column->addLayout(title);
  column->addWidget(list, 1000);
  column->addStretch(5);
  return part;
}

} // namespace

StartPage::StartPage(Document &document, const std::vector<Lesson> &lessons) {
  const Theme &t = theme();
  auto *example = new Card("openExample", "Try the example",
                           "Watch a small network go from TensorFlow to int8 "
                           "TFLite: lowered, fused and quantized.",
                           paintFusion);
  auto *open = new Card(
      "openFile", "Open your model…",
      "A .tflite, SavedModel, GraphDef or MLIR. Open several at once to see "
      "what differs between them.",
      paintDropZone);
  connect(example, &Card::clicked, this,
          [&document] { openExample(document); });
  connect(open, &Card::clicked, this,
          [this, &document] { askToOpen(document, window()); });

  auto *logo = new QLabel;
  logo->setPixmap(QIcon(":/icons/irscope.svg").pixmap(48));
  QHBoxLayout *title = makeRow(nullptr, {}, 14);
  title->addStretch();
  title->addWidget(logo);
  title->addWidget(
      new TextLine({{"irscope", t.text, uiFont(36, QFont::Bold)}}));
  title->addStretch();
  QHBoxLayout *cards = makeRow(nullptr, {}, kCardGap);
  cards->addWidget(example);
  cards->addWidget(open);
  Spans keys;
  for (auto [key, effect] : {std::pair("← →", "  step by rewrite        "),
                             {"↑ ↓", "  step by pass        "},
                             {"Space", "  play        "},
                             {"Ctrl+F", "  search        "},
                             {"Ctrl+K", "  all commands"}}) {
    keys.push_back({key, t.mutedText, uiFont(13, QFont::DemiBold)});
    keys.push_back({effect, t.faintText});
  }

  QVBoxLayout *column = makeColumn(nullptr);
  column->addStretch(4);
  column->addLayout(title);
  column->addSpacing(12);
  column->addWidget(
      new TextLine({{"Step through what a compiler does to your model, "
                     "forwards and back.",
                     t.mutedText, uiFont(16)}}),
      0, Qt::AlignHCenter);
  column->addSpacing(32);
  column->addLayout(cards);
  if (auto sources = recentSources(); !sources.empty()) {
    column->addSpacing(20);
    QHBoxLayout *recent = makeRow(nullptr);
    recent->addWidget(makeRecentList(document, sources));
    column->addLayout(recent, 100);
  }
  column->addSpacing(24);
  column->addWidget(new TextLine(keys), 0, Qt::AlignHCenter);
  column->addStretch(5);

  QHBoxLayout *row = makeRow(this, {12, 12, 12, 12});
  row->addStretch(1);
  row->addLayout(column);
  row->addSpacing(kCardGap);
  row->addWidget(makeLessonList(document, lessons), 1000);
  row->addStretch(1);
}

} // namespace irscope
