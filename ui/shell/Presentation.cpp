#include "ui/shell/Presentation.h"

#include "ui/document/Document.h"
#include "ui/workspace/Notebook.h"

#include <QApplication>
#include <QKeyEvent>

namespace irscope {
namespace {

enum class Click { None, Forward, Back, Blank, Leave, Start };

Click clickOf(const QKeyEvent &event) {
  if (event.modifiers() & (Qt::ControlModifier | Qt::AltModifier))
    return Click::None;
  switch (event.key()) {
  case Qt::Key_PageDown:
  case Qt::Key_Right:
  case Qt::Key_Down:
  case Qt::Key_Space:
    return Click::Forward;
  case Qt::Key_PageUp:
  case Qt::Key_Left:
  case Qt::Key_Up:
  case Qt::Key_Backspace:
    return Click::Back;
  case Qt::Key_B:
  case Qt::Key_Period:
    return Click::Blank;
  case Qt::Key_Escape:
    return Click::Leave;
  case Qt::Key_F5:
    return Click::Start;
  default:
    return Click::None;
  }
}

} // namespace

Presentation::Presentation(Document &document, QWidget *window)
    : QObject(window), m_document(document), m_window(window),
      m_earlierState(window->windowState()) {
  window->setWindowState(m_earlierState | Qt::WindowFullScreen);
  qApp->installEventFilter(this);
}

Presentation::~Presentation() {
  delete m_blank;
  if (m_window)
    m_window->setWindowState(m_earlierState);
}

bool Presentation::eventFilter(QObject *watched, QEvent *event) {
  bool isPress = event->type() == QEvent::KeyPress;
  if ((!isPress && event->type() != QEvent::ShortcutOverride) ||
      !watched->isWidgetType() ||
      static_cast<QWidget *>(watched)->window() != m_window)
    return false;
  Click click = clickOf(*static_cast<QKeyEvent *>(event));
  if (click == Click::None)
    return false;
  event->accept();
  if (!isPress)
    return true;
  // A clicker's "start" key does nothing, since the show is already on.
  if (m_blank || click == Click::Blank)
    toggleBlank();
  else if (click == Click::Leave)
    deleteLater();
  else if (click != Click::Start)
    advance(click == Click::Forward ? +1 : -1);
  return true;
}

void Presentation::advance(int by) {
  if (Notebook &notebook = Notebook::of(m_document); notebook.current() >= 0)
    notebook.goToNote(notebook.current() + by);
  else if (auto step = m_document.neighbour(by, Stride::Rewrite))
    m_document.goTo(*step);
}

void Presentation::toggleBlank() {
  if (m_blank) {
    delete m_blank;
    return;
  }
  m_blank = new QWidget(m_window);
  m_blank->setObjectName("blank");
  m_blank->setStyleSheet("background: black");
  m_blank->setGeometry(m_window->rect());
  m_blank->show();
}

} // namespace irscope
