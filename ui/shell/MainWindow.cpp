#include "ui/shell/MainWindow.h"

#include "ui/lessons/NoteBar.h"
#include "ui/shell/CaptionBar.h"
#include "ui/shell/Commands.h"
#include "ui/shell/DiagnosticsPanel.h"
#include "ui/shell/Files.h"
#include "ui/shell/Keyboard.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Notice.h"
#include "ui/shell/Palette.h"
#include "ui/shell/Panels.h"
#include "ui/shell/Presentation.h"
#include "ui/shell/Recent.h"
#include "ui/shell/Saving.h"
#include "ui/shell/SearchField.h"
#include "ui/shell/ShareCommands.h"
#include "ui/shell/Sharing.h"
#include "ui/shell/StartPage.h"
#include "ui/shell/Toolbar.h"
#include "ui/style/Controls.h"
#include "ui/style/MenuText.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/workspace/Headings.h"
#include "ui/workspace/Notebook.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace irscope {
namespace {

constexpr QSize kPreferredSize(1600, 1000);
constexpr char kGeometry[] = "window/geometry";

QStringList localFiles(const QDropEvent &event) {
  QStringList paths;
  for (const QUrl &url : event.mimeData()->urls())
    if (url.isLocalFile())
      paths << url.toLocalFile();
  return paths;
}

} // namespace

MainWindow::MainWindow(Document &document)
    : m_document(document), m_notebook(Notebook::of(document)),
      m_keyboard(new Keyboard(this)), m_captionBar(new CaptionBar(document)),
      m_body(new QWidget) {
  setWindowTitle("irscope");
  setAcceptDrops(true);
  resize(kPreferredSize.boundedTo(screen()->availableSize()));
  restoreGeometry(QSettings().value(kGeometry).toByteArray());

  auto *commands = new Commands(document, this, [this] {
    return m_document.isSettled() && m_panels->isDrawn();
  });
  m_saving = new Saving(document, this);
  m_toolbar = new Toolbar(document, *commands);
  setCentralWidget(new QWidget);
  m_column = makeColumn(centralWidget());
  m_column->addWidget(m_toolbar);
  m_column->addWidget(makeRule());
  m_column->addWidget(m_body, 1);
  m_column->addWidget(makeRule());
  m_column->addWidget(m_captionBar);
  centralWidget()->setFocus();

  connect(commands->open, &QAction::triggered, this,
          [this] { askToOpen(m_document, this); });
  connect(commands->palette, &QAction::triggered, this, [this] {
    if (!m_palette)
      m_palette = new Palette(m_document, this);
    m_palette->popUp();
  });
  setSection(addAction("Diagnostics", Qt::CTRL | Qt::Key_3,
                       m_captionBar->diagnosticsButton(),
                       [this] {
                         if (m_panels)
                           m_captionBar->diagnosticsButton()->toggle();
                       }),
             "View");
  QAction *cancel =
      addAction("Cancel the work in progress", Qt::CTRL | Qt::Key_Period,
                &document, &Document::cancel);
  setSection(cancel, "Step");
  connect(
      &document, &Document::timelineChanged, this,
      [this] {
        if (m_notebook.isSettled() && m_notebook.path().isEmpty())
          rememberSource(m_document.source());
      },
      Qt::QueuedConnection);
  connect(&m_notebook, &Notebook::changed, this, [this] {
    showTitle();
    if (const QString &path = m_notebook.path();
        !path.isEmpty() && !isBundled(path))
      rememberWorkspace(path);
  });
  connect(&m_notebook, &Notebook::setAside, this, [this] {
    notice().showFailure(
        {.severity = wire::Severity::Note,
         .message = "What was unsaved is kept among the recent files."});
  });
  connect(m_captionBar->diagnosticsButton(), &QPushButton::toggled, this,
          &MainWindow::showDiagnostics);
  connect(&document, &Document::opened, this, &MainWindow::showOpened);
  connect(&document, &Document::timelineChanged, this,
          &MainWindow::noticeErrors);
  connect(&document, &Document::exported, this, [this](const QString &path) {
    notice().showSuccess("Saved " + path);
  });
  connect(&document, &Document::failed, this,
          [this](const wire::DiagnosticT &diagnostic) {
            offerStartPage();
            if (!m_toolbar->takeFailure(diagnostic))
              notice().showFailure(diagnostic);
          });
  if (document.timeline()) {
    showOpened();
    noticeErrors();
  }
}

MainWindow::~MainWindow() { delete m_presentation; }

bool MainWindow::isSettled() const {
  if (!m_document.isSettled() || !m_notebook.isSettled())
    return false;
  finishLayouts();
  return !m_panels || m_panels->isSettled();
}

void MainWindow::showTab(int tab) {
  if (m_panels)
    m_panels->showTab(tab);
}

void MainWindow::showPanel(int panel) {
  if (m_panels)
    m_panels->showPanel(panel);
}

void MainWindow::closeEvent(QCloseEvent *event) {
  if (!m_saving->mayClose())
    return event->ignore();
  delete m_presentation;
  QSettings().setValue(kGeometry, saveGeometry());
  if (m_panels)
    m_panels->remember();
}

/// Gets the keys for which the control with the focus had no use.
void MainWindow::keyPressEvent(QKeyEvent *event) {
  if (event == QKeySequence::Copy && m_sharing) {
    m_sharing->copyIr();
  } else if (event->key() == Qt::Key_Escape) {
    if (m_notice)
      m_notice->hide();
    m_body->setFocus();
  } else {
    QMainWindow::keyPressEvent(event);
  }
}

bool MainWindow::focusNextPrevChild(bool next) { return m_keyboard->tab(next); }

void MainWindow::showEvent(QShowEvent *) {
  if (m_document.isSettled())
    offerStartPage();
}

void MainWindow::setBody(QWidget *body) {
  delete m_column->replaceWidget(m_body, body);
  m_body->hide();
  std::exchange(m_body, body)->deleteLater();
  m_hasBody = true;
  body->show();
  m_column->activate();
}

void MainWindow::offerStartPage() {
  if (!m_hasBody)
    setBody(new StartPage(m_document, lessons()));
}

void MainWindow::showTitle() {
  QString name = m_notebook.path().isEmpty()
                     ? fileNames(m_document.source())
                     : QFileInfo(m_notebook.path()).fileName();
  // In a title, Qt takes "[*]" for the place of a mark, unless it is doubled.
  setWindowTitle(name.replace("[*]", "[*][*]") +
                 (m_notebook.hasUnsavedNotes() ? "* – irscope" : " – irscope"));
}

void MainWindow::showOpened() {
  showTitle();
  if (m_notice)
    m_notice->hide();
  if (!m_panels)
    buildPanels();
}

void MainWindow::buildPanels() {
  setBody(m_panels = new Panels(m_document, width(), centralWidget()));
  m_panels->setFocus();
  auto alignCaption = [this] {
    m_captionBar->setIndent(m_panels->sizes().front());
  };
  alignCaption();
  connect(m_panels, &Panels::rearranged, this, alignCaption);
  auto *search = m_toolbar->findChild<SearchField *>();
  connect(search, &SearchField::done, m_panels,
          qOverload<>(&QWidget::setFocus));
  connect(search, &SearchField::historyWanted, m_panels->timeline(),
          &TimelinePanel::historyWanted);
  m_sharing = new Sharing(m_document, *m_panels);
  m_toolbar->setExportMenu(addShareCommands(this, m_document, *m_sharing));
  connect(m_sharing, &Sharing::began, this,
          [this](const QString &what) { notice().showProgress(what); });
  connect(m_sharing, &Sharing::copied, this, [this](const QString &what) {
    notice().showSuccess("Copied " + what);
  });
  connect(m_panels->timeline(), &TimelinePanel::dataWanted, this,
          [this] { askForData(m_document, this); });
  connect(m_panels->timeline(), &TimelinePanel::pipelineWanted, m_toolbar,
          &Toolbar::choosePipeline);
  addNoteCommands();
  // The first picture does not wait for them.
  QTimer::singleShot(0, this, [this] { lessons(); });
}

const std::vector<Lesson> &MainWindow::lessons() {
  if (m_lessons)
    return *m_lessons;
  m_lessons = lessonsIn(bundledPath("lessons"));
  for (const Lesson &lesson : *m_lessons) {
    QAction *action =
        addAction(menuText(lesson.title), this,
                  [this, path = lesson.path] { m_notebook.open(path); });
    action->setToolTip(lesson.summary);
    setSection(action, "Lessons");
  }
  return *m_lessons;
}

void MainWindow::addNoteCommands() {
  m_notebook.lookOnShow = std::bind_front(&Panels::look, m_panels);
  connect(&m_notebook, &Notebook::lookWanted, m_panels, &Panels::setLook);
  auto add = [this](const QString &text, QKeySequence key, auto run) {
    setSection(addAction(text, key, this, run), "Notes");
  };
  add("Add a note to this step", Qt::CTRL | Qt::Key_M, [this] {
    m_notebook.addNote();
    m_notes->startEditing();
  });
  add("Next note", Qt::CTRL | Qt::Key_PageDown,
      [this] { m_notebook.goToNote(m_notebook.current() + 1); });
  add("Previous note", Qt::CTRL | Qt::Key_PageUp,
      [this] { m_notebook.goToNote(m_notebook.current() - 1); });
  add("Present", Qt::Key_F11, [this] {
    if (m_presentation)
      delete m_presentation;
    else
      present();
  });
  connect(&m_notebook, &Notebook::changed, this, [this] {
    if (m_notes || m_notebook.current() < 0)
      return;
    m_notes = new NoteBar(m_notebook, lessons(), centralWidget());
    m_column->addWidget(m_notes);
    m_notes->setPresenting(m_presentation);
    connect(m_notes, &NoteBar::presentationWanted, this, &MainWindow::present);
    connect(m_notes, &NoteBar::editingEnded, m_panels,
            qOverload<>(&QWidget::setFocus));
  });
}

void MainWindow::present() {
  if (m_presentation || !m_panels)
    return;
  m_presentation = new Presentation(m_document, this);
  setPresenting(true);
  connect(m_presentation, &QObject::destroyed, m_panels,
          [this] { setPresenting(false); });
}

void MainWindow::setPresenting(bool presenting) {
  m_toolbar->setHidden(presenting);
  m_captionBar->setLarge(presenting);
  m_panels->setPresenting(presenting);
  if (m_notes)
    m_notes->setPresenting(presenting);
}

void MainWindow::noticeErrors() {
  std::vector<std::string> errors;
  for (const auto &diagnostic : m_document.timeline()->diagnostics)
    // A warning about a file says why TFLite would reject it, or the like.
    if (diagnostic->severity == wire::Severity::Error ||
        (diagnostic->severity == wire::Severity::Warning &&
         diagnostic->step < m_document.source().files.size()))
      errors.push_back(diagnostic->message);
  if (errors == m_errors)
    return;
  m_errors = std::move(errors);
  // What opened by itself also closes by itself.
  QPushButton *button = m_captionBar->diagnosticsButton();
  if (m_errors.empty() ? m_openedForErrors : !button->isChecked()) {
    button->setChecked(!m_errors.empty());
    m_openedForErrors = !m_errors.empty();
  }
}

void MainWindow::showDiagnostics(bool wanted) {
  m_openedForErrors = false;
  if (!m_diagnostics)
    m_column->insertWidget(m_column->indexOf(m_body) + 1,
                           m_diagnostics = new DiagnosticsPanel(m_document));
  m_diagnostics->setVisible(wanted);
}

Notice &MainWindow::notice() {
  if (!m_notice)
    m_notice = new Notice(this);
  return *m_notice;
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!localFiles(*event).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) {
  // The file stays where it is, whatever the drag proposed.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  openPaths(m_document, localFiles(*event));
}

} // namespace irscope
