#include "ui/graph/Actions.h"

#include "ui/graph/Canvas.h"
#include "ui/graph/GraphPanel.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>

namespace irscope::graph {
namespace {

constexpr size_t kMostListed = 24;

void addNeighbours(QMenu &menu, Navigator &navigator, const QString &title,
                   Navigator::Direction direction) {
  std::vector<const Card *> cards = navigator.neighbours(direction);
  if (cards.empty())
    return;
  QMenu *list = menu.addMenu(QString("%1 (%2)").arg(title).arg(cards.size()));
  for (const Card *card : cards | std::views::take(kMostListed))
    list->addAction(
        fitted(Face::Body, card->title + "  " + card->label, kWidestCard)
            .replace('&', "&&"),
        &navigator, [&navigator, op = card->op->id] {
          navigator.select({.op = op, .isFar = true});
        });
}

} // namespace

Actions::Actions(GraphPanel &panel, Navigator &navigator, Canvas &canvas)
    : QObject(&panel), m_panel(panel), m_navigator(navigator) {
  addFolding();
  addMoves(canvas);
  addFilters();
  addColourings();
  zoomIn = add("zoomIn", "Zoom in", Qt::Key_Plus, [&] { panel.zoomIn(); });
  zoomIn->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
  zoomOut = add("zoomOut", "Zoom out", Qt::Key_Minus, [&] { panel.zoomOut(); });
  resetZoom =
      add("resetZoom", "Zoom to 100%", Qt::Key_0, [&] { panel.resetZoom(); });
  zoomToFit = add("zoomToFit", "Fit the whole graph", Qt::Key_F,
                  [&] { panel.zoomToFit(); });
  animate = addSetting("animate", "Animate steps", Qt::SHIFT | Qt::Key_I);
  minimap = addSetting("minimap", "Show the minimap", Qt::SHIFT | Qt::Key_O);
  update();
}

QAction *Actions::add(const char *name, const QString &text, QKeySequence key,
                      std::function<void()> run) {
  auto *action = new QAction(text, this);
  action->setObjectName(QString("graph.") + name);
  action->setShortcut(key);
  action->setShortcutVisibleInContextMenu(true);
  action->setToolTip(text + " (" + key.toString(QKeySequence::NativeText) +
                     ")");
  connect(action, &QAction::triggered, this, run);
  m_panel.addAction(action);
  return action;
}

QAction *Actions::addSetting(const char *name, const QString &text,
                             QKeySequence key) {
  QString setting = QString("graph/") + name;
  QAction *action = add(name, text, key, [] {});
  action->setCheckable(true);
  action->setChecked(QSettings().value(setting, true).toBool());
  connect(action, &QAction::toggled, this,
          [setting](bool on) { QSettings().setValue(setting, on); });
  return action;
}

void Actions::addFolding() {
  collapseAll = add("collapseAll", "Collapse all groups", Qt::Key_G,
                    [this] { m_navigator.setCollapsed(true); });
  expandAll = add("expandAll", "Expand all groups", Qt::SHIFT | Qt::Key_G,
                  [this] { m_navigator.setCollapsed(false); });
  auto edit = [this](Folding::Edit::Kind kind) {
    return [this, kind] { m_navigator.edit(kind); };
  };
  m_folds = {add("expand", "Expand", Qt::Key_E, edit(Folding::Edit::Expand)),
             add("expandFully", "Expand down to the ops", Qt::SHIFT | Qt::Key_E,
                 edit(Folding::Edit::ExpandFully)),
             add("collapse", "Collapse the group around it", Qt::Key_C,
                 edit(Folding::Edit::Collapse))};
}

void Actions::addMoves(Canvas &canvas) {
  auto move = [this, &canvas](Navigator::Direction direction) {
    return [this, &canvas, direction] {
      m_navigator.move(direction, canvas.camera().area());
    };
  };
  m_moves = {
      add("producer", "Go to a producer", Qt::Key_W, move(Navigator::Up)),
      add("consumer", "Go to a consumer", Qt::Key_S, move(Navigator::Down)),
      add("leftSibling", "Go to the sibling on the left", Qt::Key_A,
          move(Navigator::Left)),
      add("rightSibling", "Go to the sibling on the right", Qt::Key_D,
          move(Navigator::Right))};
  m_follow = add("followEdge", "Jump to the edge's other end", Qt::Key_J,
                 [this] { m_navigator.followEdge(); });
  m_costliest = add("costliest", "Go to the costliest op, then the next",
                    Qt::Key_M, [this] { m_navigator.goToCostliest(); });
}

void Actions::addFilters() {
  auto filter = [this](Filter::Kind kind) {
    return [this, kind] {
      m_panel.setFocus(); // So that Escape comes here.
      m_navigator.setFilter(kind);
    };
  };
  m_filters = {add("neighbourhood", "Show only the neighbourhood", Qt::Key_N,
                   filter(Filter::Neighbours)),
               add("ancestors", "Show only the ancestors",
                   Qt::SHIFT | Qt::Key_W, filter(Filter::Ancestors)),
               add("descendants", "Show only the descendants",
                   Qt::SHIFT | Qt::Key_S, filter(Filter::Descendants))};
  wider = add("wider", "Widen the neighbourhood", Qt::Key_Period,
              [this] { m_navigator.widenFilter(+1); });
  narrower = add("narrower", "Narrow the neighbourhood", Qt::Key_Comma,
                 [this] { m_navigator.widenFilter(-1); });
  showAll = add("showAll", "Show the whole graph", Qt::Key_Escape,
                filter(Filter::None));
  showAll->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

void Actions::addColourings() {
  // In the order of Colouring.
  const std::tuple<const char *, const char *, Qt::Key> kChoices[] = {
      {"colourByFamily", "Colour by family", Qt::Key_F},
      {"colourByType", "Colour by element type", Qt::Key_T},
      {"colourByMacs", "Colour by MACs", Qt::Key_M},
      {"colourByWeights", "Colour by weight size", Qt::Key_P},
      {"colourByMemory", "Colour by activation memory", Qt::Key_B},
      {"colourByStep", "Colour by the step that last changed the op",
       Qt::Key_L},
      {"colourByError", "Colour by error against the float model", Qt::Key_X},
  };
  auto *choices = new QActionGroup(this);
  for (auto [name, text, key] : kChoices) {
    m_colourings << choices->addAction(
        add(name, text, Qt::SHIFT | key, [this, index = m_colourings.size()] {
          m_navigator.setColouring(Colouring(index));
        }));
    m_colourings.back()->setCheckable(true);
  }
}

void Actions::update() {
  const View &view = m_navigator.view();
  for (QAction *action : m_folds + m_filters + QList{m_follow})
    action->setEnabled(m_navigator.current());
  for (QAction *action : {wider, narrower})
    action->setEnabled(view.filter.kind == Filter::Neighbours);
  showAll->setEnabled(view.filter.kind != Filter::None);
  expandAll->setEnabled(!view.folding.hidesNothing() ||
                        (m_panel.scene() && m_panel.scene()->hasClosedBoxes));
  m_colourings[int(Colouring::Error)]->setEnabled(view.heat != nullptr);
  m_colourings[int(view.colouring)]->setChecked(true);
}

void Actions::fillViewMenu(QMenu &menu) const {
  for (const QList<QAction *> &actions :
       {QList{collapseAll, expandAll}, m_filters + QList{showAll},
        m_colourings + QList{m_costliest}, QList{animate, minimap}}) {
    menu.addSeparator();
    menu.addActions(actions);
  }
}

void Actions::fillContextMenu(QMenu &menu) const {
  const Card *card = m_navigator.current();
  if (!card) {
    menu.addActions({zoomToFit, resetZoom});
    return fillViewMenu(menu);
  }
  menu.addActions(card->group || card->body != Card::None
                      ? m_folds
                      : QList{m_folds.back()});
  menu.addSeparator();
  addNeighbours(menu, m_navigator, "Producers", Navigator::Up);
  addNeighbours(menu, m_navigator, "Consumers", Navigator::Down);
  menu.addMenu("Move")->addActions(m_moves);
  menu.addAction(m_follow);
  menu.addSeparator();
  menu.addActions(m_filters);
  for (QAction *action : {wider, narrower, showAll})
    if (action->isEnabled())
      menu.addAction(action);
  menu.addSeparator();
  for (QAction *action : m_panel.window()->findChildren<QAction *>())
    if (action->property("forSelection").toBool() && action->isEnabled())
      menu.addAction(action);
  menu.addSeparator();
  fillViewMenu(*menu.addMenu("View"));
}

} // namespace irscope::graph
