#include "app/cli/Invocation.h"
#include "app/cli/OpenWorkspace.h"
#include "app/cli/Output.h"
#include "model/wire/Describe.h"
#include "ui/document/Document.h"
#include "ui/document/ViewNames.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Windows.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/workspace/Notebook.h"

#include <QApplication>
#include <QSaveFile>
#include <QSettings>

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
  Script(const Invocation &invocation, Document &document, MainWindow &window)
      : QObject(&window), m_invocation(invocation), m_document(document),
        m_window(window),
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
      saveScreenshot();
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

  void saveScreenshot() {
    if (m_fault.empty() && m_invocation.step &&
        *m_invocation.step != m_document.step())
      m_fault = "step " + wire::stepText(*m_invocation.step) +
                " was not reached" + firstError();
    // Light compression: at the default, it takes longer than opening a model.
    constexpr int kQuality = 85;
    QSaveFile file(QString::fromStdString(m_invocation.screenshot));
    if (!file.open(QIODevice::WriteOnly) ||
        !m_window.grab().save(&file, "PNG", kQuality) || !file.commit())
      m_fault = m_invocation.screenshot +
                ": cannot write it: " + file.errorString().toStdString();
  }

  const Invocation &m_invocation;
  Document &m_document;
  MainWindow &m_window;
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
  new Script(invocation, document, *window);
  window->show();
  int status = QApplication::exec();
  deleteWindows();
  return status;
}

} // namespace irscope
