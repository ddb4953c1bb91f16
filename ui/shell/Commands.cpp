#include "ui/shell/Commands.h"

#include "ui/shell/Files.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Windows.h"
#include "ui/style/Style.h"

#include <QActionGroup>
#include <QApplication>
#include <QScreen>
#include <QSettings>

namespace irscope {
namespace {

constexpr int kPlayMilliseconds = 900;

} // namespace

Commands::Commands(Document &document, QWidget *window,
                   std::function<bool()> isShown)
    : QObject(window), m_document(document), m_window(window),
      m_isShown(std::move(isShown)) {
  open = add("File", "Open…", {QKeySequence::Open});
  connect(
      add("File", "Open a dump’s folder…", {Qt::CTRL | Qt::SHIFT | Qt::Key_O}),
      &QAction::triggered, this,
      [this] { askToOpenFolder(m_document, m_window); });
  addWindowCommands();
  find = add("View", "Search", {QKeySequence::Find, Qt::Key_Slash});
  // These are the doors to the lists of commands, and so are in none.
  save = add("", "Export", {Qt::CTRL | Qt::Key_E});
  palette = add("", "Find a command…", {Qt::CTRL | Qt::Key_K, Qt::Key_F1});
  menu = add("", "Menu", {Qt::Key_F10});

  auto toward = [&document](int direction, Stride stride) {
    return std::bind_front(&Document::neighbour, &document, direction, stride);
  };
  first = addMove("First step", {Qt::Key_Home}, [] { return wire::StepId(); });
  last = addMove("Last step", {Qt::Key_End},
                 [&document] { return document.lastStep(); });
  previous =
      addMove("Previous rewrite", {Qt::Key_Left}, toward(-1, Stride::Rewrite));
  next = addMove("Next rewrite", {Qt::Key_Right}, toward(1, Stride::Rewrite));
  previousPass = addMove("Previous pass", {Qt::Key_Up, Qt::Key_PageUp},
                         toward(-1, Stride::Pass));
  nextPass = addMove("Next pass", {Qt::Key_Down, Qt::Key_PageDown},
                     toward(1, Stride::Pass));

  play = add("Step", "Play", {Qt::Key_Space});
  play->setCheckable(true);
  play->setAutoRepeat(false);
  connect(&m_player, &QTimer::timeout, this, &Commands::playNext);
  connect(play, &QAction::toggled, this, [this](bool on) {
    if (!on)
      return m_player.stop();
    m_player.start(kPlayMilliseconds);
    m_document.goTo(
        m_document.neighbour(1, Stride::Rewrite).value_or(wire::StepId()));
    if (m_document.isHit(m_document.step()))
      play->setChecked(false);
  });
  connect(&document, &Document::opened, this,
          [this] { play->setChecked(false); });

  auto *modes = new QActionGroup(this);
  const char *names[] = {"After", "Overlay", "Side by side", "Text"};
  for (size_t i = 0; i < views.size(); ++i) {
    views[i] = modes->addAction(add("View", names[i], {Qt::Key_1 + int(i)}));
    views[i]->setCheckable(true);
    connect(views[i], &QAction::triggered, this,
            [&document, i] { document.setViewMode(ViewMode(i)); });
  }

  addThemes();

  for (auto signal : {&Document::timelineChanged, &Document::stepChanged,
                      &Document::viewModeChanged})
    connect(&document, signal, this, &Commands::update);
  update();
}

void Commands::addWindowCommands() {
  newWindow = add("File", "New window", {Qt::CTRL | Qt::Key_N});
  connect(newWindow, &QAction::triggered, this, [this] {
    MainWindow *window = makeWindow(std::make_unique<Document>());
    QRect place = m_window->normalGeometry(), aside = place.translated(32, 32);
    window->setGeometry(m_window->screen()->availableGeometry().contains(aside)
                            ? aside
                            : place);
    window->show();
  });
  connect(add("File", "Close window", {Qt::CTRL | Qt::Key_W}),
          &QAction::triggered, m_window, &QWidget::close);
  connect(add("File", "Quit", {Qt::CTRL | Qt::Key_Q}), &QAction::triggered,
          qApp, &QApplication::closeAllWindows);
}

void Commands::addThemes() {
  auto *themes = new QMenu("Theme", m_window);
  for (auto [choice, name] : {std::pair(ThemeChoice::System, "As the system"),
                              {ThemeChoice::Light, "Light"},
                              {ThemeChoice::Dark, "Dark"}})
    themes
        ->addAction(name, this,
                    [choice] {
                      setThemeChoice(choice);
                      QSettings().setValue("theme", int(choice));
                    })
        ->setCheckable(true);
  auto tick = [themes] {
    for (int i = 0; i < themes->actions().size(); ++i)
      themes->actions()[i]->setChecked(ThemeChoice(i) == themeChoice());
  };
  // Another window may have made the choice.
  connect(qApp, &QApplication::focusChanged, themes, tick);
  connect(themes, &QMenu::aboutToShow, themes, tick);
  connect(themes, &QMenu::triggered, themes, tick);
  tick();
  setSection(themes->menuAction(), "View");
  m_window->addAction(themes->menuAction());
}

QAction *Commands::add(const char *section, const QString &text,
                       const QList<QKeySequence> &keys) {
  auto *action = new QAction(text, this);
  setSection(action, section);
  action->setShortcuts(keys);
  action->setToolTip(action->iconText() + " (" +
                     keys.front().toString(QKeySequence::NativeText) + ")");
  m_window->addAction(action);
  return action;
}

QAction *
Commands::addMove(const QString &text, const QList<QKeySequence> &keys,
                  std::function<std::optional<wire::StepId>()> target) {
  QAction *action = add("Step", text, keys);
  connect(action, &QAction::triggered, this, [this, target] {
    play->setChecked(false);
    if (auto step = target())
      m_document.goTo(*step);
  });
  return action;
}

void Commands::playNext() {
  if (!m_isShown())
    return;
  auto step = m_document.neighbour(1, Stride::Rewrite);
  if (step)
    m_document.goTo(*step);
  if (!step || m_document.isHit(*step))
    play->setChecked(false);
}

void Commands::update() {
  bool isOpen = m_document.timeline() != nullptr;
  bool back = m_document.step() != wire::StepId();
  bool forth = m_document.neighbour(1, Stride::Rewrite).has_value();
  first->setEnabled(back);
  previous->setEnabled(back);
  next->setEnabled(forth);
  last->setEnabled(isOpen && (forth || m_document.step().rewrite()));
  play->setEnabled(back || forth);
  find->setEnabled(isOpen);
  save->setEnabled(isOpen);
  for (QAction *view : views)
    view->setEnabled(isOpen);
  views[int(m_document.viewMode())]->setChecked(true);
}

} // namespace irscope
