#include "ui/shell/ChunkBar.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QSpinBox>

namespace irscope {

ChunkBar::ChunkBar(Document &document, QWidget *parent) : QWidget(parent) {
  auto *label = new TextLine;
  auto *number = new QSpinBox;
  number->setObjectName("chunk");
  number->setAccessibleName("Chunk");
  number->setButtonSymbols(QSpinBox::NoButtons);
  number->setAlignment(Qt::AlignCenter);
  number->setKeyboardTracking(false);
  number->setFocusPolicy(Qt::ClickFocus);
  QPushButton *previous =
      makeIconButton("previousChunk", "previous", "Previous chunk");
  QPushButton *next = makeIconButton("nextChunk", "next", "Next chunk");
  QHBoxLayout *row = makeRow(nullptr, {18, 6, 10, 6}, 4);
  row->addWidget(label, 1);
  row->addWidget(previous);
  row->addWidget(number);
  row->addWidget(next);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(row);
  column->addWidget(makeRule());

  // The number stays on a chunk that cannot be read, so that one can go past.
  auto showButtons = [=] {
    previous->setEnabled(number->value() > 0);
    next->setEnabled(number->value() < number->maximum());
  };
  auto showOpened = [=, this, &document] {
    unsigned count = std::max(document.timeline()->chunks, 1u);
    QSignalBlocker quiet(number);
    number->setMaximum(count - 1);
    number->setValue(document.source().chunk);
    label->setSpans(
        {{"Chunk", theme().text, uiFont(13, QFont::DemiBold)},
         {"   0 to " + grouped(count - 1), theme().mutedText, uiFont(12)}});
    showButtons();
    setHidden(count == 1);
  };
  connect(previous, &QPushButton::clicked, this,
          [number] { number->setValue(number->value() - 1); });
  connect(next, &QPushButton::clicked, this,
          [number] { number->setValue(number->value() + 1); });
  connect(number, &QSpinBox::valueChanged, this, [=, &document](int chunk) {
    showButtons();
    wire::SourceT source = document.source();
    source.chunk = chunk;
    document.open(source);
  });
  connect(&document, &Document::opened, this, showOpened);
  // An edit of the text may add chunks, or take some away.
  connect(&document, &Document::timelineChanged, this, [=, &document] {
    if (int(document.timeline()->chunks) != number->maximum() + 1)
      showOpened();
  });
  showOpened();
}

} // namespace irscope
