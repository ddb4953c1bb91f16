#include "ui/document/Document.h"

#include "model/wire/Describe.h"
#include "ui/document/Address.h"
#include "ui/document/Edits.h"
#include "ui/document/Focus.h"
#include "ui/document/Loader.h"
#include "ui/document/Marks.h"
#include "ui/document/Variants.h"

namespace irscope {

struct Document::Parts {
  explicit Parts(Document &document)
      : document(document), edits(std::bind_front(&Parts::apply, this)) {}

  Settings settings() const { return {loader.source(), breakpoints}; }

  void edit(const std::function<void(Settings &)> &change) {
    if (!loader.takesEdits())
      return;
    Settings after = settings();
    change(after);
    edits.make(settings(), std::move(after));
  }

  void apply(const Settings &wanted) {
    const wire::SourceT &now = loader.source();
    if (wanted.source.files != now.files || wanted.source.chunk != now.chunk ||
        wanted.source.signature != now.signature) {
      isOpenAnEdit = true;
      loader.open(wanted.source, {});
    } else if (!isSameSource(wanted.source, now)) {
      loader.rerun(wanted.source);
    }
    if (std::exchange(breakpoints, wanted.breakpoints) != wanted.breakpoints) {
      findHits();
      Q_EMIT document.breakpointsChanged();
    }
  }

  void findHits() {
    hits.clear();
    for (const Breakpoint &breakpoint : breakpoints)
      std::ranges::copy(hitsOf(*loader.timeline(), breakpoint),
                        std::back_inserter(hits));
    std::ranges::sort(hits, {}, wire::orderOf);
    hits.erase(std::ranges::unique(hits).begin(), hits.end());
  }

  void startOver() {
    focus = {};
    marks.setHeat(nullptr);
    focus.follow(*loader.frame(), *loader.timeline());
    if (!isOpenAnEdit) {
      edits.clear();
      breakpoints.clear();
    }
    findHits();
    Q_EMIT document.opened();
    Q_EMIT document.selectionChanged(false);
    Q_EMIT document.breakpointsChanged();
  }

  void followFrame() {
    Selection earlier = focus.selection;
    focus.follow(*loader.frame(), *loader.timeline());
    Q_EMIT document.frameChanged();
    if (focus.selection != earlier)
      Q_EMIT document.selectionChanged(false);
  }

  Document &document;
  Loader loader;
  Edits edits;
  Focus focus;
  Marks marks;
  std::vector<Breakpoint> breakpoints;
  std::vector<wire::StepId> hits;
  ViewMode viewMode = ViewMode::Overlay;
  /// Another chunk or signature is opened afresh, and yet can be undone.
  bool isOpenAnEdit = false;
};

Document::Document(QObject *parent)
    : QObject(parent), m_parts(std::make_unique<Parts>(*this)) {
  Loader *loader = &m_parts->loader;
  connect(loader, &Loader::opened, this, [this] { m_parts->startOver(); });
  connect(loader, &Loader::frameChanged, this,
          [this] { m_parts->followFrame(); });
  connect(loader, &Loader::refused, this, [this] { m_parts->edits.retract(); });
  connect(loader, &Loader::timelineChanged, this, [this] {
    m_parts->edits.confirm();
    m_parts->findHits();
    Q_EMIT timelineChanged();
  });
  // First, so that a panel can light up its own for the new selection.
  connect(this, &Document::selectionChanged, this,
          [this] { marks().setHighlight({}); });
  connect(loader, &Loader::sourceChanged, this, &Document::sourceChanged);
  connect(loader, &Loader::stepChanged, this, &Document::stepChanged);
  connect(loader, &Loader::comparisonChanged, this,
          &Document::comparisonChanged);
  connect(loader, &Loader::reloaded, this, &Document::reloaded);
  connect(loader, &Loader::activityChanged, this, &Document::activityChanged);
  connect(loader, &Loader::exported, this, &Document::exported);
  connect(loader, &Loader::failed, this, &Document::failed);
}

Document::~Document() = default;

void Document::open(const wire::SourceT &source, wire::StepId step) {
  m_parts->isOpenAnEdit = false;
  m_parts->loader.open(source, step);
}

void Document::editSource(const std::function<void(wire::SourceT &)> &edit) {
  m_parts->edit([&](Settings &settings) {
    edit(settings.source);
    // These are tied to the steps of one pipeline, which may grow at its end.
    if (!(settings.source.pipeline + ",")
             .starts_with(source().pipeline + ",") ||
        settings.source.fixes != source().fixes) {
      settings.source.options.clear();
      settings.source.tracedSteps.clear();
    }
    // There is nothing to undo, but the data may have changed on disk.
    if (isSameSource(settings.source, source()))
      m_parts->loader.rerun(settings.source);
  });
}

void Document::setEnabled(const std::string &name, bool enabled) {
  editSource(
      [&](wire::SourceT &source) { setInEffect(source, name, enabled); });
}

void Document::setOption(unsigned step, const std::string &name,
                         const std::string &value) {
  editSource([&](wire::SourceT &source) {
    std::erase_if(source.options, [&](const auto &option) {
      return option->step == step && option->name == name;
    });
    source.options.push_back(std::make_unique<wire::OptionValueT>(
        wire::OptionValueT{.step = step, .name = name, .value = value}));
  });
}

QUndoStack &Document::undoStack() { return m_parts->edits.stack(); }
void Document::cancel() { m_parts->loader.cancel(); }
void Document::exportTo(const QString &path) { m_parts->loader.exportTo(path); }

const wire::SourceT &Document::source() const {
  return m_parts->loader.source();
}
TimelinePtr Document::timeline() const { return m_parts->loader.timeline(); }
const Activity &Document::activity() const {
  return m_parts->loader.activity();
}
bool Document::isSettled() const { return m_parts->loader.isSettled(); }
int Document::enginePid() const { return m_parts->loader.engine().pid(); }

wire::StepId Document::step() const { return m_parts->loader.step(); }
void Document::goTo(wire::StepId step) { m_parts->loader.goTo(step); }
FramePtr Document::frame() const { return m_parts->loader.frame(); }

std::optional<wire::StepId> Document::neighbour(int direction,
                                                Stride stride) const {
  if (!timeline())
    return std::nullopt;
  return wire::nextChange(*timeline(), step(), direction,
                          stride == Stride::Rewrite);
}

wire::StepId Document::lastStep() const {
  if (!timeline())
    return {};
  return wire::earliestTwin(*timeline(), {wire::lastDone(*timeline()), 0});
}

const Comparison &Document::comparison() const {
  return m_parts->loader.comparison();
}
void Document::compare(const Comparison &comparison) {
  m_parts->loader.compare(comparison);
}
bool Document::hasEarlierVersion() const {
  return m_parts->loader.hasEarlierVersion();
}

const std::vector<Breakpoint> &Document::breakpoints() const {
  return m_parts->breakpoints;
}

void Document::setBreakpoints(const std::vector<Breakpoint> &breakpoints) {
  m_parts->edit(
      [&](Settings &settings) { settings.breakpoints = breakpoints; });
}

const std::vector<wire::StepId> &Document::hits() const {
  return m_parts->hits;
}

bool Document::isHit(wire::StepId step) const {
  return std::ranges::binary_search(hits(), wire::orderOf(step), {},
                                    wire::orderOf);
}

uint64_t Document::graph() const { return m_parts->focus.graph; }

void Document::showGraph(uint64_t id) {
  if (id == graph())
    return;
  m_parts->focus.remember();
  m_parts->focus.graph = id;
  Q_EMIT graphChanged();
}

const Selection &Document::selection() const {
  return m_parts->focus.selection;
}

void Document::select(const Selection &wanted, bool reveal) {
  if (wanted == selection() && !reveal)
    return;
  uint64_t earlier = graph();
  m_parts->focus.select(wanted, frame().get());
  if (graph() != earlier)
    Q_EMIT graphChanged();
  Q_EMIT selectionChanged(reveal);
}

bool Document::selectNamed(const QString &name) {
  auto found = frame() ? findAddress(*frame(), name) : std::nullopt;
  if (found)
    select(*found, true);
  return found.has_value();
}

const Selection &Document::chosen() const { return m_parts->focus.chosen; }

bool Document::canTravel(int direction) const {
  return m_parts->focus.canTravel(direction);
}

void Document::travel(int direction) {
  if (!canTravel(direction) || !frame())
    return;
  uint64_t earlier = graph();
  m_parts->focus.travel(direction, *frame());
  if (graph() != earlier)
    Q_EMIT graphChanged();
  Q_EMIT selectionChanged(true);
}

ViewMode Document::viewMode() const { return m_parts->viewMode; }

void Document::setViewMode(ViewMode mode) {
  if (std::exchange(m_parts->viewMode, mode) != mode)
    Q_EMIT viewModeChanged();
}

EngineThread &Document::engine() { return m_parts->loader.engine(); }
Marks &Document::marks() { return m_parts->marks; }

EngineThread &Document::jobEngine(QObject *owner) {
  return m_parts->loader.jobEngine(owner);
}

EngineThread &Document::backgroundEngine() {
  return m_parts->loader.backgroundEngine();
}

} // namespace irscope
