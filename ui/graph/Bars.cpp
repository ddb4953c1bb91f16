#include "ui/graph/Bars.h"

#include "ui/graph/Legend.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QMenu>
#include <QPainter>

namespace irscope::graph {
namespace {

/// As wide as its text, unless a width is given.
QPushButton *addButton(QWidget &bar, const QString &name, const QString &text,
                       QAction *action, int width = 0) {
  QPushButton *button = makeButton(name, text, "icon");
  button->setFont(uiFont(text.size() == 1 ? 16 : 12));
  button->setFixedSize(width ? width : textWidth(Face::Body, text) + 16, 26);
  if (action) {
    button->setToolTip(action->toolTip());
    button->setAccessibleName(action->text());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  }
  bar.layout()->addWidget(button);
  return button;
}

} // namespace

ViewBar::ViewBar(const Actions &actions) : m_legend(new Legend) {
  makeRow(this, {12, 3, 6, 2})->addWidget(m_legend, 1);
  m_collapse = addButton(*this, "collapseAll", "Collapse", actions.collapseAll);
  m_expand = addButton(*this, "expandAll", "Expand", actions.expandAll);
  m_expand->hide();
  auto *menu = new QMenu(this);
  menu->setObjectName("viewMenu");
  QPushButton *view = addButton(*this, "viewButton", "View…", nullptr);
  connect(view, &QPushButton::clicked, menu, [=, &actions] {
    if (menu->isEmpty())
      actions.fillViewMenu(*menu);
    menu->popup(view->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
  });
  addButton(*this, "zoomOut", "−", actions.zoomOut, 24);
  m_level = addButton(*this, "zoomLevel", "100%", actions.resetZoom, 40);
  addButton(*this, "zoomIn", "+", actions.zoomIn, 24);
  addButton(*this, "zoomToFit", "Fit", actions.zoomToFit);
}

void ViewBar::setScene(const ScenePtr &scene) {
  m_legend->setScene(scene);
  m_expand->setVisible(
      scene && (!scene->view.folding.hidesNothing() || scene->hasClosedBoxes));
}

void ViewBar::setZoom(double zoom) {
  m_level->setText(zoom < 0.01 ? "<1%"
                               : QString("%1%").arg(qRound(zoom * 100)));
}

void ViewBar::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  painter.fillRect(0, 0, width(), 1, theme().border);
}

FilterBar::FilterBar(const Actions &actions) : m_text(new TextLine) {
  setObjectName("filterBar");
  m_text->setObjectName("filterText");
  makeRow(this, {12, 3, 6, 3})->addWidget(m_text, 1);
  m_narrower = addButton(*this, "narrower", "Fewer", actions.narrower);
  m_wider = addButton(*this, "wider", "More", actions.wider);
  addButton(*this, "showAll", "Show all (Esc)", actions.showAll);
  hide();
}

void FilterBar::setScene(const ScenePtr &scene) {
  setVisible(scene && scene->view.filter.kind != Filter::None);
  if (isHidden())
    return;
  const Filter &filter = scene->view.filter;
  const char *kinds[] = {"", "neighbourhood", "ancestors", "descendants"};
  m_text->setSpans(
      {{QString("Only the %1 of ").arg(kinds[filter.kind])},
       {fitted(Face::Title, filter.name, kCardWidth), theme().text,
        uiFont(13, QFont::DemiBold)},
       {QString(": %1 of %2")
            .arg(grouped(scene->keptOps), counted(scene->allOps, "op", "ops")),
        theme().mutedText}});
  for (QPushButton *button : {m_wider, m_narrower})
    button->setVisible(filter.kind == Filter::Neighbours);
}

void FilterBar::paintEvent(QPaintEvent *) {
  QPainter(this).fillRect(rect(), theme().accentWash);
}

} // namespace irscope::graph
