#include "app/cli/Invocation.h"
#include "app/cli/OpenWorkspace.h"
#include "app/cli/Output.h"
#include "model/wire/Describe.h"
#include "ui/document/Document.h"
#include "ui/document/ViewNames.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Screenshot.h"
#include "ui/shell/Windows.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/workspace/Notebook.h"

#include <QApplication>
#include <QSettings>

#include <clocale>
#include <future>

namespace irscope {
namespace {

ThemeChoice themeFor(const Invocation &invocation) {
  if (!invocation.theme.empty())
    return invocation.theme == "dark" ? ThemeChoice::Dark : ThemeChoice::Light;
  // A screenshot is the same on every desktop.
  if (!invocation.screenshot.empty())
    return ThemeChoice::Light;
  return ThemeChoice(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

/// Does what the command line asks for once the window has settled.
class Script : public QObject {
public:
  Script(const Invocation &invocation, Document &document, MainWindow &window,
         QImage &picture)
      : QObject(&window), m_invocation(invocation), m_document(document),
        m_window(window), m_picture(picture),
        m_wantsView(!invocation.select.empty() || !invocation.tab.empty() ||
                    !invocation.panel.empty() || invocation.presents ||
                    invocation.graph) {
    connect(&document, &Document::failed, this, [this](const auto &diagnostic) {
      if (diagnostic.severity == wire::Severity::Error)
        m_fault = wire::diagnosticText(diagnostic);
    });
    if (m_wantsView || !invocation.screenshot.empty())
      m_timer = startTimer(2, Qt::PreciseTimer);
  }

private:
  void timerEvent(QTimerEvent *) override {
    if (!m_window.isSettled())
      return;
    if (std::exchange(m_wantsView, false) && m_document.frame())
      return setUpView();
    killTimer(m_timer);
    if (!m_invocation.screenshot.empty())
      takeScreenshot();
    if (!m_fault.empty())
      printError(m_fault);
    if (!m_invocation.screenshot.empty())
      QCoreApplication::exit(m_fault.empty() ? 0 : 2);
  }

  void setUpView() {
    const Frame &frame = *m_document.frame();
    if (const std::string &name = m_invocation.select; !name.empty()) {
      if (!m_document.selectNamed(QString::fromStdString(name)) &&
          m_fault.empty())
        m_fault = "no op or tensor is called '" + name + "'";
    }
    if (const auto &graph = m_invocation.graph) {
      if (*graph < frame.after->graphs.size())
        m_document.showGraph(frame.after->graphs[*graph]->id);
      else if (m_fault.empty())
        m_fault = "there is no graph " + std::to_string(*graph);
    }
    if (!m_invocation.tab.empty())
      m_window.showTab(indexOf(m_invocation.tab, kTabNames));
    if (!m_invocation.panel.empty())
      m_window.showPanel(indexOf(m_invocation.panel, kPanelNames));
    if (m_invocation.presents)
      m_window.present();
  }

  std::string firstError() const {
    if (const auto &timeline = m_document.timeline())
      for (const auto &diagnostic : timeline->diagnostics)
        if (diagnostic->severity == wire::Severity::Error)
          return ": " + wire::diagnosticText(*diagnostic);
    return "";
  }

  void takeScreenshot() {
    if (m_fault.empty() && m_invocation.step &&
        *m_invocation.step != m_document.step())
      m_fault = "step " + wire::stepText(*m_invocation.step) +
                " was not reached" + firstError();
    m_picture = m_window.grab().toImage();
  }

  const Invocation &m_invocation;
  Document &m_document;
  MainWindow &m_window;
  QImage &m_picture;
  bool m_wantsView;
  std::string m_fault;
  int m_timer = 0;
};

void openSource(const Invocation &invocation, Document &document) {
  if (namesWorkspace(invocation))
    return Notebook::of(document).open(
        QString::fromStdString(invocation.source.files[0]),
        std::bind_front(applyOptions, std::cref(invocation)));
  if (!invocation.source.files.empty())
    document.open(invocation.source, invocation.step.value_or(wire::StepId()));
  if (invocation.from)
    document.compare({Comparison::Pinned, *invocation.from});
  if (!invocation.compare.empty())
    document.compare(
        {.kind = Comparison::Toggled, .toggled = invocation.compare});
}

} // namespace

int runWindow(const Invocation &invocation, int argc, char **argv) {
  if (!qEnvironmentVariableIsSet("DISPLAY") &&
      !qEnvironmentVariableIsSet("WAYLAND_DISPLAY") &&
      !qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
    if (invocation.screenshot.empty())
      throw Error("there is no display for the window; the subcommands need "
                  "none (see --help)");
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  quietQt();
  argc = 1; // The arguments are ours, not Qt's.
  QApplication application(argc, argv);
  // Qt has taken the user's, and Graphviz would change it back and forth on the
  // layout's thread.
  std::setlocale(LC_NUMERIC, "C");
  auto owned = std::make_unique<Document>();
  Document &document = *owned;
  if (!invocation.view.empty())
    document.setViewMode(ViewMode(indexOf(invocation.view, kViewNames)));
  // First, so that the engine reads while the window is being built.
  openSource(invocation, document);

  if (invocation.screenshot.empty())
    useUserSettings();
  else
    usePrivateSettings();
  applyStyle(application, themeFor(invocation));
  MainWindow *window = makeWindow(std::move(owned));
  if (const auto &size = invocation.size) {
    window->setWindowState(Qt::WindowNoState);
    window->resize(size->first, size->second);
  }
  QImage picture;
  new Script(invocation, document, *window, picture);
  window->show();
  int status = QApplication::exec();
  std::future<void> saved;
  if (!picture.isNull())
    saved = std::async(std::launch::async, saveScreenshot, std::move(picture),
                       invocation.screenshot);
  deleteWindows();
  if (saved.valid())
    saved.get();
  return status;
}

} // namespace irscope
