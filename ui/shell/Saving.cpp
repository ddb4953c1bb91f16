#include "ui/shell/Saving.h"

#include "ui/document/Document.h"
#include "ui/shell/Files.h"
#include "ui/shell/Menus.h"
#include "ui/workspace/Notebook.h"

#include <QAction>
#include <QMessageBox>
#include <QPushButton>

namespace irscope {
namespace {

QMessageBox *makeQuestion(QWidget *window, const QString &name,
                          const QString &text) {
  auto *box = new QMessageBox(QMessageBox::NoIcon, "irscope", text, {}, window);
  box->setObjectName(name);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  return box;
}

QPushButton *addAnswer(
    QMessageBox *box, const QString &name, const QString &text,
    QMessageBox::ButtonRole role, std::function<void()> run = [] {}) {
  QPushButton *button = box->addButton(text, role);
  button->setObjectName(name);
  QObject::connect(button, &QPushButton::clicked, box->parent(), std::move(run),
                   Qt::QueuedConnection);
  return button;
}

} // namespace

Saving::Saving(Document &document, QWidget *window)
    : QObject(window), m_document(document), m_notebook(Notebook::of(document)),
      m_window(window) {
  for (const auto &[text, key, run] :
       {std::tuple("Save workspace", QKeySequence(Qt::CTRL | Qt::Key_S),
                   &Saving::save),
        {"Save workspace as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
         &Saving::saveAs}}) {
    QAction *action = window->addAction(text, key, this, [this, run] {
      m_closesOnceSaved = false;
      (this->*run)();
    });
    action->setToolTip("The sources, settings, step and notes, in one file");
    action->setEnabled(document.timeline() != nullptr);
    connect(&document, &Document::opened, action,
            [action] { action->setEnabled(true); });
    setSection(action, "File");
  }
  connect(&m_notebook, &Notebook::consentWanted, this, &Saving::askConsent);
  connect(&m_notebook, &Notebook::saved, this, [this](const QString &path) {
    Q_EMIT m_document.exported(path);
    if (std::exchange(m_closesOnceSaved, false))
      m_window->close();
  });
}

void Saving::save() {
  if (const QString &path = m_notebook.path();
      path.isEmpty() || isBundled(path))
    saveAs();
  else
    m_notebook.save(path);
}

void Saving::saveAs() {
  askToSaveWorkspace(m_document, m_window,
                     std::bind_front(&Notebook::save, &m_notebook));
}

bool Saving::mayClose() {
  if (!m_notebook.hasUnsavedNotes())
    return true;
  QMessageBox *box =
      makeQuestion(m_window, "unsavedNotes",
                   m_notebook.notes().empty()
                       ? "Save the changes in a workspace before closing?"
                       : "Save the notes before closing?");
  box->setDefaultButton(
      addAnswer(box, "saveNotes", "Save", QMessageBox::AcceptRole, [this] {
        m_closesOnceSaved = true;
        save();
      }));
  addAnswer(box, "discardNotes", "Discard", QMessageBox::DestructiveRole,
            [this] {
              m_notebook.discardChanges();
              m_window->close();
            });
  addAnswer(box, "keepOpen", "Cancel", QMessageBox::RejectRole);
  box->open();
  return false;
}

void Saving::askConsent(const QString &toolOrPass) {
  QMessageBox *box = makeQuestion(
      m_window, "consent",
      "This workspace asks to run\n\n    " + toolOrPass +
          "\n\nwhich can start programs and write files. Allow that only if "
          "you trust where the workspace came from.");
  addAnswer(box, "allow", "Run it", QMessageBox::DestructiveRole,
            [this] { m_notebook.consent(); });
  box->setDefaultButton(
      addAnswer(box, "deny", "Only show the files", QMessageBox::RejectRole));
  box->open();
}

} // namespace irscope
