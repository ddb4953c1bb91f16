#include "ui/document/Document.h"
#include "ui/document/ViewNames.h"
#include "ui/graph/Canvas.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Panels.h"
#include "ui/shell/SearchField.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>
#include <iostream>

using namespace irscope;

namespace {

using Condition = std::function<bool()>;

double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

/// Runs the event loop, and notes the longest time for which a timer could not
/// get a turn in it: input would have waited as long.
class Pulse {
public:
  void runUntil(const Condition &isDone) {
    QEventLoop loop;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.callOnTimeout([&] {
      beat();
      if (isDone())
        loop.quit();
    });
    timer.start(1);
    if (!isDone())
      loop.exec();
    beat();
    QCoreApplication::sendPostedEvents(); // Paints.
    beat();
  }

  double elapsed() const { return m_last - m_start; }
  double stall() const { return m_stall; }
  /// Without the time that a busy machine gave to others.
  double busyStall() const { return m_busyStall; }

private:
  void beat() {
    double now = secondsOn(CLOCK_MONOTONIC);
    double busy = secondsOn(CLOCK_THREAD_CPUTIME_ID);
    m_stall = std::max(m_stall, now - std::exchange(m_last, now));
    m_busyStall = std::max(m_busyStall, busy - std::exchange(m_lastBusy, busy));
  }

  double m_start = secondsOn(CLOCK_MONOTONIC), m_last = m_start;
  double m_lastBusy = secondsOn(CLOCK_THREAD_CPUTIME_ID);
  double m_stall = 0, m_busyStall = 0;
};

class Driver {
public:
  Driver() {
    QObject::connect(&m_document, &Document::exported,
                     [this] { m_isExporting = false; });
    QObject::connect(&m_document, &Document::failed, [](const auto &fault) {
      if (fault.severity == wire::Severity::Error)
        fail(fault.message);
    });
    m_window.resize(1600, 1000);
    m_window.show();
    m_window.activateWindow();
    if (!QTest::qWaitForWindowActive(&m_window))
      fail("the window is not active");
  }

  QJsonObject measure(const QStringList &words) {
    Pulse pulse;
    act(words.value(0), words.mid(1), pulse);
    pulse.runUntil([this] { return isDrawn(); });
    double frame = pulse.elapsed();
    pulse.runUntil([this] { return m_window.isSettled(); });
    wire::StepId step = m_document.step();
    return {{"frame", frame},
            {"settled", pulse.elapsed()},
            {"stall", pulse.stall()},
            {"busy_stall", pulse.busyStall()},
            {"step", QString("%1.%2").arg(step.pass()).arg(step.rewrite())},
            {"zoom", canvas().camera().zoom}};
  }

private:
  [[noreturn]] static void fail(const std::string &message) {
    std::cerr << "bench-window: " << message << std::endl;
    std::_Exit(2);
  }

  graph::Canvas &canvas() const {
    auto *found = m_window.findChild<graph::Canvas *>("canvas");
    if (!found)
      fail("no file is open");
    return *found;
  }

  bool isDrawn() {
    if (!m_panels)
      m_panels = m_window.findChild<Panels *>();
    return m_panels && m_document.isSettled() && m_panels->isDrawn() &&
           !m_isExporting && !m_search->isSearching();
  }

  void open(const QStringList &arguments) {
    wire::SourceT source;
    source.files = {arguments.value(0).toStdString()};
    source.pipeline = arguments.value(1).toStdString();
    source.data = arguments.value(2).toStdString();
    m_document.open(source);
  }

  void zoom(int notches) {
    QPointF middle = canvas().rect().center();
    QWheelEvent event(middle, canvas().mapToGlobal(middle), {},
                      {0, 120 * notches}, {}, Qt::ControlModifier,
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&canvas(), &event);
  }

  void act(const QString &verb, const QStringList &arguments, Pulse &pulse) {
    QString argument = arguments.value(0);
    if (verb == "open") {
      open(arguments);
    } else if (verb == "key") {
      QKeyCombination key = QKeySequence(argument)[0];
      QTest::keyClick(m_window.windowHandle(), key.key(),
                      key.keyboardModifiers());
    } else if (verb == "enable" || verb == "disable") {
      m_document.setEnabled(argument.toStdString(), verb == "enable");
    } else if (verb == "zoom") {
      zoom(argument.toInt());
    } else if (verb == "search") {
      m_search->find(argument);
    } else if (verb == "select") {
      if (!m_document.selectNamed(argument))
        fail("nothing is called " + argument.toStdString());
    } else if (verb == "tab") {
      m_window.showTab(indexOf(argument.toStdString(), kTabNames));
    } else if (verb == "panel") {
      m_window.showPanel(indexOf(argument.toStdString(), kPanelNames));
    } else if (verb == "export") {
      m_isExporting = true;
      m_document.exportTo(argument);
    } else if (verb == "rest") {
      pulse.runUntil([&] { return pulse.elapsed() > argument.toDouble(); });
    } else {
      fail("unknown action '" + verb.toStdString() + "'");
    }
  }

  Document m_document;
  MainWindow m_window{m_document};
  SearchField *m_search = m_window.findChild<SearchField *>();
  Panels *m_panels = nullptr;
  bool m_isExporting = false;
};

} // namespace

/// Reads an action from each line, with tabs between its words, does it in the
/// real window, and answers with a line of JSON, in seconds.
int main(int argc, char **argv) {
  QApplication application(argc, argv);
  usePrivateSettings();
  applyStyle(application, ThemeChoice::Light);
  Driver driver;
  for (std::string line; std::getline(std::cin, line);) {
    QJsonDocument answer(
        driver.measure(QString::fromStdString(line).split('\t')));
    std::cout << answer.toJson(QJsonDocument::Compact).toStdString()
              << std::endl;
  }
}
