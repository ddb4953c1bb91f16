#include "ui/graph/GraphPanel.h"

#include "model/wire/Describe.h"
#include "ui/graph/Bars.h"
#include "ui/graph/Breadcrumb.h"
#include "ui/graph/Canvas.h"
#include "ui/graph/SideTitle.h"
#include "ui/style/Controls.h"
#include "ui/style/Theme.h"

#include <QEvent>
#include <QMenu>

namespace irscope {

using namespace graph;

namespace {

/// Scenes that come faster, as under a held key, are not animated.
constexpr int kCalmMilliseconds = 200;
constexpr double kZoomStep = 1.25, kLeastOverviewZoom = 0.33;

} // namespace

GraphPanel::GraphPanel(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_main(new Canvas),
      m_before(new Canvas), m_beforePane(new QWidget),
      m_beforeTitle(new SideTitle), m_afterTitle(new SideTitle),
      m_navigator(document),
      m_actions(new Actions(*this, m_navigator, *m_main)),
      m_filterBar(new FilterBar(*m_actions)),
      m_viewBar(new ViewBar(*m_actions)) {
  setFocusProxy(m_main);
  onThemeChange(this, [this] { m_viewBar->setScene(scene()); });
  m_main->setObjectName("canvas");
  m_before->setObjectName("beforeCanvas");
  QVBoxLayout *left = makeColumn(nullptr), *right = makeColumn(nullptr);
  left->addWidget(m_beforeTitle);
  left->addWidget(m_before, 1);
  right->addWidget(m_afterTitle);
  right->addWidget(m_main, 1);
  QHBoxLayout *pane = makeRow(m_beforePane), *sides = makeRow(nullptr);
  pane->addLayout(left, 1);
  pane->addWidget(makeRule(Qt::Vertical));
  sides->addWidget(m_beforePane, 1);
  sides->addLayout(right, 1);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(new Breadcrumb(document, this));
  column->addWidget(m_filterBar);
  column->addLayout(sides, 1);
  column->addWidget(m_viewBar);

  m_beforePane->hide();
  m_afterTitle->hide();
  m_main->setMinimapWanted(m_actions->minimap->isChecked());
  connect(m_actions->minimap, &QAction::toggled, m_main,
          &Canvas::setMinimapWanted);
  for (Canvas *canvas : {m_main, m_before}) {
    canvas->setAccessibleName("Graph");
    connect(canvas, &Canvas::picked, &m_navigator, &Navigator::select);
    connect(canvas, &Canvas::activated, &m_navigator, &Navigator::activate);
    connect(canvas, &Canvas::menuRequested, this, &GraphPanel::showMenu);
    connect(canvas, &Canvas::cameraChanged, this, [=, this] { link(canvas); });
  }

  connect(&document, &Document::opened, this, [this] { m_isNewSource = true; });
  for (auto signal : {&Document::frameChanged, &Document::graphChanged,
                      &Document::viewModeChanged})
    connect(&document, signal, this, &GraphPanel::refresh);
  connect(&m_navigator, &Navigator::cursorChanged, this,
          &GraphPanel::showCursor);
  connect(&document.marks(), &Marks::highlightChanged, this,
          [this] { showCursor(false); });
  connect(&m_navigator, &Navigator::viewChanged, this,
          [this](Navigator::Aim aim) {
            m_aim = aim;
            refresh();
            if (aim == Navigator::Aim::Whole && isLaidOut())
              showOverview();
            m_actions->update();
          });
  refresh();
}

bool GraphPanel::isLaidOut() const {
  return m_shown.frame && m_shown == m_wanted &&
         m_shown.frame == m_document.frame();
}

QRect GraphPanel::cardRect(uint64_t op) const {
  for (Canvas *canvas : {m_main, m_before})
    if (const Card *card =
            canvas->scene() ? canvas->scene()->shown(op) : nullptr)
      return canvas->camera()
          .transform()
          .mapRect(card->box)
          .toRect()
          .translated(canvas->mapTo(this, QPoint()));
  return {};
}

ScenePtr GraphPanel::scene() const { return m_main->scene(); }

std::vector<uint64_t> GraphPanel::selectedOps() const {
  std::vector<uint64_t> ops;
  if (const Card *card = m_navigator.current())
    for (const Card &op : card->ops())
      ops.push_back(op.id);
  return ops;
}

double GraphPanel::zoom() const { return m_main->camera().zoom; }

void GraphPanel::restore(Colouring colouring, bool collapsed, double zoom) {
  m_zoomWanted = zoom;
  if (colouring != view().colouring)
    m_navigator.setColouring(colouring);
  if (collapsed != view().folding.collapsed)
    m_navigator.setCollapsed(collapsed);
  if (isLaidOut())
    restoreZoom();
}

void GraphPanel::restoreZoom() {
  double zoom = std::exchange(m_zoomWanted, 0);
  if (zoom <= 0 || !scene())
    return;
  m_main->aim(
      [zoom, scene = scene(), op = m_navigator.cursor()](Camera &camera) {
        camera.start(*scene);
        camera.zoomAt({camera.size.width() / 2, 0}, zoom);
        if (const Card *card = scene->find(op))
          camera.centreOn(card->box.center());
        else if (!scene->focus.isNull())
          camera.centreOn(scene->focus.center());
        else if (!scene->changes.empty())
          camera.reveal(scene->changes.front(), scene->bounds);
        camera.fill(scene->bounds);
      });
}

void GraphPanel::zoomIn() { m_main->zoomTo(m_main->camera().zoom * kZoomStep); }
void GraphPanel::zoomOut() {
  m_main->zoomTo(m_main->camera().zoom / kZoomStep);
}
void GraphPanel::resetZoom() { m_main->zoomTo(1); }

void GraphPanel::zoomToFit() {
  if (!m_main->scene())
    return;
  QRectF bounds = m_main->scene()->bounds;
  if (m_before->scene())
    bounds |= m_before->scene()->bounds;
  m_main->aim([bounds](Camera &camera) {
    camera.zoom = camera.zoomToFit(bounds);
    camera.centreOn(bounds.center());
  });
}

void GraphPanel::showOverview() {
  ScenePtr shown = scene();
  if (!shown || m_main->camera().zoomToFit(shown->bounds) >= kLeastOverviewZoom)
    return zoomToFit();
  m_main->aim(
      [shown, card = shown->find(m_navigator.cursor())](Camera &camera) {
        camera.start(*shown);
        if (card)
          camera.reveal(card->box, shown->bounds);
      });
}

void GraphPanel::refresh() {
  Subject subject{m_document.frame(), m_document.graph(),
                  m_document.viewMode()};
  if (subject.mode == ViewMode::Text)
    subject.mode = m_wanted.mode;
  if (!subject.frame)
    return;
  if (subject.frame != m_wanted.frame || subject.graph != m_wanted.graph)
    m_navigator.prepareFor(subject.graph);
  subject.view = m_navigator.view();
  if (subject == m_wanted) {
    if (isLaidOut())
      m_aim = Navigator::Aim::Stay;
    return;
  }
  m_wanted = subject;

  SceneRequest request{subject.frame, subject.graph, Side::Plain,
                       noteFor(*m_document.timeline(), *subject.frame),
                       subject.view};
  for (const auto &step : m_document.timeline()->steps)
    request.passNames << fitted(Face::Small, printable(step->pass), kCardWidth);
  std::vector requests{request};
  if (subject.mode == ViewMode::Overlay)
    requests[0].side = Side::Overlay;
  if (subject.mode == ViewMode::SideBySide) {
    requests[0].side = Side::After;
    requests.emplace_back(request).side = Side::Before;
  }
  m_thread.order(requests, m_isNewSource ? nullptr : m_main->scene(),
                 std::bind_front(&GraphPanel::present, this));
}

void GraphPanel::present(const std::vector<ScenePtr> &scenes,
                         const QString &error) {
  ScenePtr old = m_main->scene();
  Camera oldCamera = m_main->camera();
  if (std::exchange(m_isNewSource, false)) {
    old = nullptr;
    m_visited.clear();
  }
  bool isSplit = scenes.size() > 1;
  ScenePtr scene = scenes.empty() ? nullptr : scenes[0];
  m_before->setScene(isSplit ? scenes[1] : nullptr,
                     "This graph is new in this step.");
  m_main->setScene(
      scene, !scene ? error
             : wire::findGraph(*scene->frame->after, scene->graph) < 0
                 ? "This step removed the graph."
             : scene->keptOps < scene->allOps ? "The op is not in this step."
                                              : "Nothing to draw.");
  m_linkage = isSplit ? Linkage(*scenes[0], *scenes[1]) : Linkage();
  m_beforePane->setVisible(isSplit);
  m_afterTitle->setVisible(isSplit);
  m_beforeTitle->setScene(m_before->scene());
  m_afterTitle->setScene(scene);
  m_filterBar->setScene(scene);
  m_viewBar->setScene(scene);
  layout()->activate();

  std::optional<Camera> start = scene ? aimAt(scene, old) : std::nullopt;
  Navigator::Aim aim = std::exchange(m_aim, Navigator::Aim::Stay);
  if (scene)
    m_wanted.view.folding = scene->view.folding;
  m_shown = m_wanted;
  m_navigator.adopt(scenes);
  if (aim == Navigator::Aim::Whole)
    showOverview();
  showCursor(aim == Navigator::Aim::Cursor);
  restoreZoom();

  bool isCalm = m_sincePresented.isValid() &&
                m_sincePresented.hasExpired(kCalmMilliseconds);
  m_sincePresented.start();
  if (start && isCalm && !isSplit &&
      scene->frame->comparison == Comparison::StepBefore &&
      m_actions->animate->isChecked() &&
      std::min(oldCamera.zoom, m_main->camera().zoom) >= kTitleZoom)
    m_main->play({old, oldCamera, scene, *start});
  Q_EMIT laidOut();
}

std::optional<Camera> GraphPanel::aimAt(const ScenePtr &scene,
                                        const ScenePtr &old) {
  Camera from = m_main->camera();
  bool stepped = !old || old->frame != scene->frame;
  bool continues = false;
  if (old && old->graph == scene->graph) {
    uint64_t anchor = scene->subject && (stepped || !m_navigator.cursor())
                          ? scene->subject
                          : m_navigator.cursor();
    continues = from.carryOver(*old, *scene, anchor);
  } else if (old) {
    m_visited[old->graph] = from;
    continues = m_visited.contains(scene->graph);
    if (continues)
      from = m_visited[scene->graph];
  }
  bool showChange =
      !m_revealPending && m_aim == Navigator::Aim::Stay &&
      (stepped || !continues || from.area().intersects(scene->focus));
  bool isRefiltered = old && old->view.filter != scene->view.filter;
  bool isHalved = old && old->side != Side::After && scene->side == Side::After;
  m_main->aim([=](Camera &camera) {
    camera.zoom = from.zoom;
    camera.top = from.top;
    if (continues)
      camera.confine(scene->bounds);
    else
      camera.start(*scene);
    if (isHalved)
      camera.centreColumn(*scene);
    // A filter may have taken away all that was above.
    if (isRefiltered)
      camera.fill(scene->bounds);
    if (showChange)
      camera.revealChange(*scene);
  });
  if (continues && old->graph == scene->graph)
    return from;
  return std::nullopt;
}

void GraphPanel::showCursor(bool reveal) {
  uint64_t op = m_navigator.cursor();
  m_actions->update();
  for (Canvas *canvas : {m_main, m_before})
    canvas->setEmphasis({op, m_document.selection().tensor},
                        m_document.marks().highlight());
  if (m_main->scene() && m_before->scene()) {
    m_linkage.pin(*m_main->scene(), *m_before->scene(), op);
    // The side under the pointer stays where it is.
    link(m_before->underMouse() ? m_before : m_main);
  }
  reveal = reveal || m_revealPending;
  m_revealPending = reveal && !isLaidOut();
  if (!reveal || m_revealPending)
    return;
  for (Canvas *canvas : {m_main, m_before}) {
    ScenePtr scene = canvas->scene();
    if (const Card *card = scene ? scene->find(op) : nullptr) {
      canvas->aim([scene, card, from = canvas->camera()](Camera &camera) {
        camera.zoom = from.zoom;
        camera.top = from.top;
        if (camera.zoom < kDetailZoom) {
          camera.zoom = 1;
          camera.centreOn(card->box.center());
        }
        // A rewrite nearby stays whole, if there is room for both.
        if (!scene->focus.isNull() &&
            (scene->focus | card->box).height() < camera.area().height())
          camera.takeIn(scene->focus | card->box, scene->bounds);
        // So does the width of the open group around the card.
        if (auto group = std::ranges::find_if(
                scene->enclosures,
                [&](const Enclosure &each) {
                  return each.first <= scene->indexOf(*card) &&
                         scene->indexOf(*card) < each.end;
                });
            group != scene->enclosures.end())
          camera.takeIn({group->box.left(), card->box.top(), group->box.width(),
                         card->box.height()},
                        scene->bounds);
        camera.reveal(card->box, scene->bounds);
      });
      return;
    }
  }
}

void GraphPanel::showMenu(QPoint onScreen) {
  auto *menu = new QMenu(this);
  menu->setObjectName("graphMenu");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  m_actions->fillContextMenu(*menu);
  menu->popup(onScreen);
}

void GraphPanel::link(Canvas *leader) {
  if (m_linking || !leader->scene())
    return;
  QScopedValueRollback guard(m_linking, true);
  m_viewBar->setZoom(leader->camera().zoom);
  if (m_before->scene())
    (leader == m_main ? m_before : m_main)
        ->setCamera(m_linkage.follow(leader->camera(), leader == m_before));
}

} // namespace irscope
