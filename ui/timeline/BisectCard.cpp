#include "ui/timeline/BisectCard.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/Bisector.h"

#include <QLabel>

namespace irscope {
namespace {

/// The rest is in the tool tip, so that the steps keep their room.
constexpr int kLongestText = 280;

} // namespace

BisectCard::BisectCard(Document &document, Bisector &bisector, QWidget *parent)
    : QWidget(parent) {
  auto *text = new QLabel;
  text->setObjectName("bisection");
  text->setTextFormat(Qt::PlainText);
  text->setWordWrap(true);
  text->setFont(uiFont(12));
  text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton *close = makeIconButton("stopBisecting", "close", "Close");
  QPushButton *choose = makeButton("bisectChooseData", "Choose data…");
  QPushButton *random = makeButton("bisectRandomData", "Use random data");
  QPushButton *show = makeButton("showCulprit", "Show it");

  QFrame *card = makeFrame("card");
  makeColumn(this, {10, 0, 10, 8})->addWidget(card);
  QHBoxLayout *top = makeRow(nullptr), *buttons = makeRow(nullptr, {}, 6);
  top->addWidget(text, 1);
  top->addWidget(close, 0, Qt::AlignTop);
  for (QPushButton *button : {choose, random, show}) {
    button->setFont(uiFont(12));
    buttons->addWidget(button);
  }
  buttons->addStretch();
  QVBoxLayout *inside = makeColumn(card, {10, 6, 2, 8}, 6);
  inside->addLayout(top);
  inside->addLayout(buttons);

  connect(close, &QPushButton::clicked, &bisector, &Bisector::stop);
  connect(show, &QPushButton::clicked, &bisector, &Bisector::showCulprit);
  connect(choose, &QPushButton::clicked, this, &BisectCard::dataWanted);
  connect(random, &QPushButton::clicked, this, [&document] {
    document.editSource([](wire::SourceT &source) { source.data = "random"; });
  });
  auto refresh = [=, this, &document, &bisector] {
    const QString &words = bisector.text();
    bool isLong = words.size() > kLongestText;
    text->setText(isLong ? words.left(kLongestText) + "…" : words);
    text->setToolTip(isLong ? plainTip(words) : "");
    close->setToolTip(bisector.stage() == Bisector::Finished ? "Close"
                                                             : "Cancel");
    close->setAccessibleName(close->toolTip());
    for (QPushButton *button : {choose, random})
      button->setVisible(bisector.stage() == Bisector::NeedsData);
    const auto &found = bisector.found();
    show->setVisible(found && found->culprit &&
                     found->culprit->step != document.step());
    setHidden(bisector.stage() == Bisector::Idle);
  };
  connect(&bisector, &Bisector::changed, this, refresh);
  connect(&document, &Document::stepChanged, this, refresh);
  refresh();
}

} // namespace irscope
