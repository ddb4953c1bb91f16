#include "tests/gui/faults/Storm.h"

#include "tests/gui/faults/Processes.h"
#include "tests/gui/shell/User.h"
#include "ui/shell/Files.h"
#include "ui/shell/Windows.h"

#include <QTest>
#include <QtWidgets>

#include <csignal>
#include <random>

namespace irscope::test {
namespace {

constexpr Qt::Key kKeys[] = {
    Qt::Key_Left,   Qt::Key_Right,    Qt::Key_Right,  Qt::Key_Up,
    Qt::Key_Down,   Qt::Key_Down,     Qt::Key_Home,   Qt::Key_End,
    Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Return, Qt::Key_Return,
    Qt::Key_Space,  Qt::Key_Escape,   Qt::Key_Tab,    Qt::Key_Backspace,
    Qt::Key_Delete, Qt::Key_Menu,     Qt::Key_Plus,   Qt::Key_Minus};
const QList<Qt::KeyboardModifiers> kModifiers = {{},
                                                 {},
                                                 {},
                                                 {},
                                                 {},
                                                 Qt::ShiftModifier,
                                                 Qt::ControlModifier,
                                                 Qt::AltModifier};
const QStringList kWords = {"conv", "relu", "int8", "float", "cse",   "1",
                            "-1",   "1e99", "<b>",  "}",     "%0 = ", "op:add"};

class Storm {
public:
  Storm(unsigned seed, QList<QStringList> sources, QString folder)
      : m_random(seed), m_sources(std::move(sources)),
        m_folder(std::move(folder)) {}

  void run(int moves) {
    openWindow(m_sources.front());
    waitToSettle();
    // By a timer, since a move may open a dialog that has a loop of its own.
    QEventLoop loop;
    int depth = 0;
    std::function<void()> next = [&] {
      if (moves <= 0 && depth == 0 && front() == m_window)
        return loop.quit();
      QTimer::singleShot(oneIn(8) ? 100 : below(8), &loop, next);
      // Dragging a selection waits within a move for the button's release.
      QDrag::cancel();
      // QTest handles events within a move, where no user's could come.
      if (depth > (qobject_cast<QMessageBox *>(front()) ||
                           qobject_cast<QMenu *>(front())
                       ? 1
                       : 0))
        return;
      QScopedValueRollback inside(depth, depth + 1);
      if (moves-- > 0)
        move();
      else if (front() != m_window)
        front()->close();
    };
    QTimer::singleShot(0, &loop, next);
    loop.exec();
    if (m_window)
      waitToSettle();
    deleteWindows();
  }

private:
  int below(qsizetype count) {
    return int(m_random() % std::max<qsizetype>(count, 1));
  }
  bool oneIn(int count) { return below(count) == 0; }
  auto anyOf(const auto &all) { return all[below(std::ssize(all))]; }

  void openWindow(const QStringList &paths) {
    auto document = std::make_unique<Document>();
    m_document = document.get();
    m_window = makeWindow(std::move(document));
    m_window->show();
    openPaths(*m_document, paths);
  }

  void waitToSettle() {
    for (QAction *action : m_window->actions())
      if (action->text().startsWith("Play"))
        action->setChecked(false);
    User::waitFor([this] { return !m_window || m_window->isSettled(); },
                  "the window to settle");
  }

  QWidget *front() const {
    if (QWidget *popup = QApplication::activePopupWidget())
      return popup;
    QWidget *dialog = QApplication::activeModalWidget();
    return dialog ? dialog : m_window.get();
  }

  /// Bundled text is not this test's to edit.
  bool showsBundledText() const {
    return std::ranges::any_of(m_document->source().files,
                               [](const std::string &path) {
                                 return path.ends_with(".mlir") &&
                                        isBundled(QString::fromStdString(path));
                               });
  }

  void move() {
    if (!m_window)
      return openWindow(oneIn(3) ? m_sources.front() : anyOf(m_sources));
    for (QWidget *other : QApplication::topLevelWidgets())
      if (qobject_cast<MainWindow *>(other) && other != m_window &&
          other->isVisible())
        other->close();
    if (showsBundledText())
      return openPaths(*m_document, m_sources.front());
    QWidget *top = front();
    if (auto *dialog =
            qobject_cast<QFileDialog *>(QApplication::activeModalWidget()))
      return top == dialog ? answer(*dialog) : void(top->close());
    // There is no window manager to do this.
    if (!QApplication::activePopupWidget() && !top->isActiveWindow())
      top->activateWindow();

    int choice = below(100);
    if (choice < 55)
      point(*top);
    else if (choice < 80)
      press(*top);
    else if (top != m_window)
      point(*top);
    else if (choice < 94)
      trigger(m_window->actions());
    else
      disturb();
  }

  /// Each widget is as likely as any other, but views come up more often.
  void point(QWidget &top) {
    QList<QWidget *> widgets{&top};
    for (QWidget *each : top.findChildren<QWidget *>())
      if (!each->visibleRegion().isEmpty() && each->isEnabled() &&
          each->window() == &top &&
          each->findChildren<QWidget *>(Qt::FindDirectChildrenOnly).empty())
        widgets << QList<QWidget *>(1 + each->width() * each->height() / 40'000,
                                    each);
    QWidget *widget = anyOf(widgets);
    QRect area = widget->visibleRegion().boundingRect();
    auto anywhere = [&] {
      return widget->mapTo(&top, area.topLeft() + QPoint(below(area.width()),
                                                         below(area.height())));
    };
    QPoint at = anywhere(), to = anywhere();
    QPointer window = top.windowHandle();
    Qt::KeyboardModifiers held = anyOf(kModifiers);
    auto send = [&](QTest::MouseAction action, Qt::MouseButton button,
                    QPoint place) {
      if (window && window->isVisible())
        QTest::mouseEvent(action, window, button, held, place);
    };
    QTest::mouseMove(window, at);
    if (!window)
      return;
    switch (below(12)) {
    case 0:
      return send(QTest::MouseDClick, Qt::LeftButton, at);
    case 1:
    case 2:
      return send(QTest::MouseClick, Qt::RightButton, at);
    case 3:
      send(QTest::MousePress, Qt::LeftButton, at);
      if (window)
        QTest::mouseMove(window, to);
      return send(QTest::MouseRelease, Qt::LeftButton, to);
    case 4: {
      QWheelEvent turn(at, window->mapToGlobal(at), {},
                       {0, 120 * (below(11) - 5)}, {}, held, Qt::NoScrollPhase,
                       false);
      QCoreApplication::sendEvent(window, &turn);
      return;
    }
    case 5:
      if (QWidget *under = QApplication::widgetAt(window->mapToGlobal(at))) {
        QPoint global = window->mapToGlobal(at);
        QHelpEvent help(QEvent::ToolTip, under->mapFromGlobal(global), global);
        QCoreApplication::sendEvent(under, &help);
      }
      return;
    default:
      return send(QTest::MouseClick, Qt::LeftButton, at);
    }
  }

  void press(QWidget &top) {
    QPointer window = top.windowHandle();
    if (oneIn(4)) {
      for (QChar letter : anyOf(kWords))
        if (window && !qobject_cast<QFileDialog *>(front()))
          QTest::keyClick(window, letter.toLatin1());
    } else {
      Qt::Key key = oneIn(4) ? Qt::Key(Qt::Key_A + below(26)) : anyOf(kKeys);
      Qt::KeyboardModifiers held = anyOf(kModifiers);
      char letter = QTest::keyToAscii(key);
      // keyClick() would go on to release the modifier in a window that is
      // gone.
      for (bool isPress : {true, false})
        if (window)
          QTest::simulateEvent(window, isPress, key, held,
                               letter ? QString(letter) : QString(), false);
    }
  }

  void trigger(const QList<QAction *> &actions) {
    if (actions.empty())
      return;
    if (QAction *action = anyOf(actions); action->menu())
      trigger(action->menu()->actions());
    else if (action->isEnabled())
      action->trigger();
  }

  void disturb() {
    switch (below(8)) {
    case 0:
      return openPaths(*m_document, anyOf(m_sources));
    case 1:
      return m_window->resize(700 + below(900), 400 + below(600));
    case 2:
      if (std::vector<int> engines = children("irscope-engine");
          !engines.empty())
        kill(anyOf(engines), SIGKILL);
      return;
    case 3:
      if (QFile file(m_sources.front().front()); file.open(QIODevice::Append))
        file.setFileTime(QDateTime::currentDateTime(),
                         QFile::FileModificationTime);
      return;
    case 4:
      if (m_document->timeline())
        m_document->editSource([this](wire::SourceT &source) {
          source.pipeline =
              anyOf(std::array{"float", "int8", "dynamic", "canonicalize,cse"});
        });
      return;
    default:
      if (FramePtr frame = m_document->frame();
          frame && !frame->after->ops.empty())
        m_document->select(
            {anyOf(std::views::transform(
                frame->after->ops, [](const auto &op) { return op->id; }))},
            true);
    }
  }

  void answer(QFileDialog &dialog) {
    if (oneIn(4))
      return dialog.reject();
    auto *name = dialog.findChild<QLineEdit *>("fileNameEdit");
    name->setText(dialog.acceptMode() == QFileDialog::AcceptSave
                      ? m_folder + "/saved" + QString::number(below(3))
                      : anyOf(anyOf(m_sources)));
    QTest::keyClick(name, Qt::Key_Return);
  }

  std::mt19937 m_random;
  QList<QStringList> m_sources;
  QString m_folder;
  QPointer<MainWindow> m_window;
  Document *m_document = nullptr;
};

} // namespace

void storm(unsigned seed, int moves, const QList<QStringList> &sources,
           const QString &folder) {
  Storm(seed, sources, folder).run(moves);
}

} // namespace irscope::test
