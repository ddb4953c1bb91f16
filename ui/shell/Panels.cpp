#include "ui/shell/Panels.h"

#include "ui/diff/TextPanel.h"
#include "ui/document/Document.h"
#include "ui/document/ViewNames.h"
#include "ui/graph/GraphPanel.h"
#include "ui/inspect/InspectorPanel.h"
#include "ui/inspect/QuantPage.h"
#include "ui/program/ProgramPanel.h"
#include "ui/shell/ChunkBar.h"
#include "ui/shell/Magnifier.h"
#include "ui/shell/Menus.h"
#include "ui/shell/SidePanel.h"
#include "ui/style/Controls.h"
#include "ui/timeline/CompareBar.h"
#include "ui/timeline/HistoryPanel.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/workspace/Headings.h"
#include "ui/workspace/Notebook.h"

#include <QScreen>
#include <QSettings>
#include <QTabBar>

namespace irscope {
namespace {

enum Column { Left, Centre, Right };

constexpr double kPresentationZoom = 1.3, kSmallScreenHeight = 720,
                 kUsualTextShare = 0.62;

QString keyOf(int place, const char *fact) {
  return QString("window/%1%2")
      .arg(place == Left ? "timeline" : "inspector", fact);
}

/// The first, unless `name` is one of them.
int choiceOf(const std::string &name, const std::vector<std::string> &names) {
  return indexOf(name, names) % names.size();
}

} // namespace

// Large widgets are made in their parents: with a style sheet, each later
// change of parent styles all that is in them again.
Panels::Panels(Document &document, int width, QWidget *parent)
    : QSplitter(parent), m_document(document),
      m_centre(new QSplitter(Qt::Vertical, new QWidget(this))),
      m_graph(new GraphPanel(document, m_centre)),
      m_side(new SidePanel(document, this)) {
  insertWidget(Left, m_side);
  setObjectName("workspace");
  for (QAction *action : timeline()->actions())
    setSection(action, "Timeline");
  setSection(timeline(), "Timeline");
  setSection(m_graph, "Graph");
  // In one menu, the graph's commands would be taller than a small screen.
  for (QAction *action : m_graph->actions())
    if (action->objectName().startsWith("graph.colourBy"))
      setSection(action, "Colour");
    else if (action->objectName().contains("zoom", Qt::CaseInsensitive))
      setSection(action, "Zoom");
  QVBoxLayout *column = makeColumn(m_centre->parentWidget());
  column->addWidget(new CompareBar(document));
  column->addWidget(m_centre, 1);
  auto *program = new ProgramPanel(document);
  setSection(program, "Step");
  column->addWidget(program);
  m_inspector = new InspectorPanel(document, this);
  setSection(m_inspector, "Inspector");
  for (QSplitter *splitter : {static_cast<QSplitter *>(this), m_centre})
    splitter->setHandleWidth(1);
  setChildrenCollapsible(false);
  setStretchFactor(Centre, 1);
  QSettings settings;
  auto widthAt = [&](Column place, int usual) {
    return std::clamp(settings.value(keyOf(place, "Width"), usual).toInt(), 1,
                      std::max(usual, width * 2 / 5));
  };
  int side = widthAt(Left, std::clamp(width / 5, 284, 316));
  int inspector = widthAt(Right, std::clamp(width / 4, 350, 400));
  setSizes({side, width - side - inspector - 2, inspector});
  setFocusProxy(m_graph);
  addToggle(Left, "Timeline panel", Qt::Key_1);
  addToggle(Right, "Inspector panel", Qt::Key_2);
  for (auto [tab, text, key] :
       {std::tuple{SidePanel::Steps, "Show the steps", Qt::Key_4},
        {SidePanel::Findings, "Show the findings", Qt::Key_5},
        {SidePanel::Accuracy, "Find lost accuracy", Qt::Key_6}})
    setSection(
        addAction(text, Qt::CTRL | key, this, [this, tab] { showPanel(tab); }),
        "View");
  // Its keys go on working while it is hidden.
  addActions(timeline()->actions());
  m_inspector->addPage("History", [&document](QWidget *stack) {
    return new HistoryPanel(document, stack);
  });
  connect(timeline(), &TimelinePanel::historyWanted, this,
          [this] { showTab(InspectorPanel::Quant + 1); });
  connect(this, &QSplitter::splitterMoved, this, [this] {
    m_wasDragged = true;
    Q_EMIT rearranged();
  });

  m_scrollDue.setInterval(5);
  connect(&m_scrollDue, &QTimer::timeout, this, &Panels::scrollOnceFilled);
  connect(&document, &Document::viewModeChanged, this, &Panels::showViewMode);
  for (auto signal : {&Document::opened, &Document::timelineChanged})
    connect(&document, signal, this, &Panels::offerChunks);
  showViewMode();
  offerChunks();
}

TimelinePanel *Panels::timeline() const { return m_side->timeline(); }

void Panels::addToggle(int place, const QString &text, Qt::Key key) {
  QAction *toggle = m_toggles[place] = addAction(text, Qt::CTRL | key);
  setSection(toggle, "View");
  toggle->setToolTip("Shows or hides it");
  toggle->setCheckable(true);
  toggle->setChecked(true);
  connect(toggle, &QAction::toggled, this, [this, place](bool isShown) {
    if (widget(place)->isAncestorOf(window()->focusWidget()))
      setFocus();
    widget(place)->setVisible(isShown);
    refresh();
    Q_EMIT rearranged();
  });
  toggle->setChecked(QSettings().value(keyOf(place, "Shown"), true).toBool());
}

void Panels::remember() const {
  if (m_beforePresenting)
    return;
  QSettings settings;
  for (Column place : {Left, Right}) {
    settings.setValue(keyOf(place, "Shown"), !widget(place)->isHidden());
    if (m_wasDragged)
      settings.setValue(keyOf(place, "Width"), widget(place)->width());
  }
}

int Panels::tab() const {
  return m_inspector->findChild<QTabBar *>("inspectorTabs")->currentIndex();
}

void Panels::showTab(int tab) {
  m_toggles[Right]->setChecked(true);
  m_inspector->showTab(InspectorPanel::Tab(tab));
}

int Panels::panel() const { return m_side->tab(); }

void Panels::showPanel(int panel) {
  m_toggles[Left]->setChecked(true);
  m_side->showTab(SidePanel::Tab(panel));
}

Look Panels::look() const {
  return {widget(Left)->isHidden() ? kHiddenPanel : kPanelNames[panel()],
          widget(Right)->isHidden() ? kHiddenPanel : kTabNames.at(tab()),
          kColouringNames[int(m_graph->view().colouring)],
          std::round(m_graph->zoom() * 100) / 100,
          m_graph->view().folding.collapsed,
          panel() == SidePanel::Steps ? "" : headingAtTop(*m_side),
          headingAtTop(*m_inspector),
          tab() == InspectorPanel::Quant ? m_inspector->quantPage().choice()
                                         : QuantChoice(),
          textShare()};
}

void Panels::setLook(const Look &look) {
  showPanel(choiceOf(look.panel, kPanelNames));
  showTab(choiceOf(look.tab, kTabNames));
  m_inspector->quantPage().choose(look.quant);
  m_wanted = look;
  // A scroll bar appears a turn later, and the text then wraps anew.
  m_scrollsLeft = 3;
  m_scrollDue.start();
  if (look.textShare > 0 && m_document.viewMode() == ViewMode::Text)
    setTextShare(std::min(look.textShare, 1.0));
  bool presents = m_beforePresenting.has_value();
  m_toggles[Left]->setChecked(look.panel != kHiddenPanel &&
                              (!presents || !look.panel.empty()));
  m_toggles[Right]->setChecked(look.tab != kHiddenPanel &&
                               (!presents || m_document.selection().op));
  m_graph->restore(graph::Colouring(choiceOf(look.colouring, kColouringNames)),
                   look.collapsed,
                   presents
                       ? presentationZoom() * (look.zoom > 0 ? look.zoom : 1)
                       : look.zoom);
}

/// On a small screen, more zoom would crop what a note speaks of.
double Panels::presentationZoom() const {
  return Notebook::of(m_document).notes().empty()
             ? kPresentationZoom
             : std::clamp(screen()->size().height() / kSmallScreenHeight, 1.0,
                          kPresentationZoom);
}

void Panels::magnifyInspector(double factor) {
  auto *magnifier = dynamic_cast<Magnifier *>(widget(Right));
  if (!magnifier && factor == 1)
    return;
  // Shown, so that the splitter knows its width.
  m_toggles[Right]->setChecked(true);
  QList<int> widths = sizes();
  double growth = factor / (magnifier ? magnifier->transform().m11() : 1);
  if (magnifier) {
    replaceWidget(Right, magnifier->release());
    magnifier->deleteLater();
  } else {
    magnifier = new Magnifier(factor);
    magnifier->hold(replaceWidget(Right, magnifier));
  }
  widget(Right)->show();
  int more = qRound(widths[Right] * (growth - 1));
  setSizes({widths[Left], widths[Centre] - more, widths[Right] + more});
}

void Panels::setPresenting(bool presenting) {
  if (presenting) {
    Look wanted = m_beforePresenting.emplace(look());
    // The steps are on show by default, and stay only for a note that names
    // them.
    if (const Notebook &notebook = Notebook::of(m_document);
        wanted.panel == kPanelNames[SidePanel::Steps] &&
        (notebook.current() < 0 ||
         notebook.notes()[notebook.current()].place.look.panel != wanted.panel))
      wanted.panel.clear();
    magnifyInspector(presentationZoom());
    setLook(wanted);
  } else if (auto earlier = std::exchange(m_beforePresenting, std::nullopt)) {
    magnifyInspector(1);
    setLook(*earlier);
  }
}

bool Panels::isDrawn() const {
  return m_graph->isLaidOut() && (!m_text || m_text->isSettled());
}

bool Panels::isSettled() const {
  return isDrawn() && arePanelsFilled() && !m_scrollDue.isActive();
}

void Panels::scrollOnceFilled() {
  if (!arePanelsFilled())
    return;
  if (--m_scrollsLeft == 0)
    m_scrollDue.stop();
  finishLayouts();
  if (panel() != SidePanel::Steps)
    scrollToHeading(*m_side, m_wanted.panelHeading);
  scrollToHeading(*m_inspector, m_wanted.tabHeading);
}

bool Panels::arePanelsFilled() const {
  return (!m_side->isVisible() || m_side->isSettled()) &&
         (widget(Right)->isHidden() || m_inspector->isSettled());
}

double Panels::textShare() const {
  if (!m_text || m_text->isHidden())
    return 0;
  QList<int> sizes = m_centre->sizes();
  return std::round(100.0 * sizes[1] / std::max(sizes[0] + sizes[1], 1)) / 100;
}

void Panels::setTextShare(double share) {
  // Only the proportion counts.
  m_centre->setSizes({qRound((1 - share) * 10000), qRound(share * 10000)});
}

void Panels::showViewMode() {
  bool wanted = m_document.viewMode() == ViewMode::Text;
  if (wanted && !m_text) {
    m_centre->addWidget(m_text = new TextPanel(m_document));
    setSection(m_text, "View");
    m_centre->setCollapsible(1, false);
    setTextShare(kUsualTextShare);
  }
  // A graph that was pushed shut would leave nothing on show.
  if (!wanted && textShare() == 1)
    setTextShare(kUsualTextShare);
  if (m_text)
    m_text->setVisible(wanted);
}

void Panels::offerChunks() {
  if (!m_chunks && m_document.timeline()->chunks > 1)
    static_cast<QVBoxLayout *>(timeline()->layout())
        ->insertWidget(0, m_chunks = new ChunkBar(m_document));
}

} // namespace irscope
