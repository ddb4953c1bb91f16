#include "ui/diff/SourceEditor.h"

#include "ui/diff/CodeEdit.h"
#include "ui/document/Document.h"
#include "ui/style/Controls.h"

#include <QLabel>
#include <QtConcurrentRun>

namespace irscope {
namespace {

constexpr int kPauseMilliseconds = 400;
constexpr int kLongestMessage = 300;

/// An empty edited_text would mean that there is no edit.
std::string storedForm(const QString &text) {
  return text.isEmpty() ? "\n" : text.toStdString();
}

} // namespace

SourceEditor::SourceEditor(Document &document)
    : m_document(document), m_checker(document.jobEngine(this)),
      m_edit(new CodeEdit), m_controls(new QWidget), m_bar(new QWidget),
      m_message(new QLabel), m_save(makeButton("saveSource", "", "flat")),
      m_revert(makeButton("revertSource", "Discard the edit", "flat")),
      m_goToFault(makeButton("goToFault", "Go there", "link")) {
  m_edit->setObjectName("sourceText");
  m_edit->setAccessibleName("Source text");
  m_message->setObjectName("sourceMessage");
  m_message->setTextFormat(Qt::PlainText);
  m_message->setWordWrap(true);
  m_message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  setFocusProxy(m_edit);
  QHBoxLayout *buttons = makeRow(m_controls, {}, 2);
  buttons->addWidget(m_revert);
  buttons->addWidget(m_save);
  QHBoxLayout *words = makeRow(nullptr, {16, 6, 16, 6}, 12);
  words->addWidget(m_message, 1);
  words->addWidget(m_goToFault);
  QVBoxLayout *bar = makeColumn(m_bar);
  bar->addWidget(makeRule());
  bar->addLayout(words);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(m_edit, 1);
  column->addWidget(m_bar);

  m_pause.setSingleShot(true);
  m_pause.setInterval(kPauseMilliseconds);
  connect(m_edit, &CodeEdit::textChanged, &m_pause,
          qOverload<>(&QTimer::start));
  connect(&m_pause, &QTimer::timeout, this, &SourceEditor::check);
  connect(m_save, &QPushButton::clicked, this, &SourceEditor::save);
  connect(m_revert, &QPushButton::clicked, this, &SourceEditor::revert);
  connect(m_goToFault, &QPushButton::clicked, m_edit, &CodeEdit::goToFault);
  connect(&document, &Document::sourceChanged, this,
          &SourceEditor::followSource);
  connect(&document, &Document::reloaded, this, &SourceEditor::readFile);
  // It may have been saved with a mistake, which can be mended here.
  connect(&document, &Document::failed, this, &SourceEditor::readFile);
  followSource();
}

bool SourceEditor::canEdit(const Document &document) {
  return document.timeline() && document.timeline()->format == "MLIR text";
}

bool SourceEditor::isSettled() const {
  return !m_pause.isActive() && !m_isChecking && !m_fileJobs;
}

QString SourceEditor::textInEffect() const {
  return m_applied.empty() ? m_file->text : QString::fromStdString(m_applied);
}

bool SourceEditor::isEdited() const {
  return m_file && (!m_applied.empty() ||
                    (!m_edit->isReadOnly() && m_edit->text() != m_file->text));
}

void SourceEditor::followSource() {
  const wire::SourceT &source = m_document.source();
  bool isUndone =
      std::exchange(m_applied, source.editedText) != source.editedText;
  QString path = QString::fromStdString(source.files.front());
  if (std::exchange(m_path, path) != path) {
    m_file.reset();
    m_isOvertaken = false;
    showText();
    readFile();
  } else if (isUndone) {
    showText();
  }
}

void SourceEditor::readFile() {
  if (!canEdit(m_document))
    return;
  ++m_fileJobs;
  QtConcurrent::run(&SourceFile::read, m_path)
      .then(this, [this, path = m_path](const SourceFile &file) {
        --m_fileJobs;
        if (path == m_path)
          takeFile(file);
      });
}

void SourceEditor::takeFile(const SourceFile &file) {
  bool keepsEdit = isEdited() && m_edit->text() != file.text;
  m_isOvertaken = keepsEdit && (m_isOvertaken || file.text != m_file->text);
  m_file = file;
  if (keepsEdit)
    showState();
  else
    showText();
}

/// Drops what was typed and has not taken effect.
void SourceEditor::showText() {
  m_pause.stop();
  m_isChecking = false;
  QString text = m_file ? textInEffect() : "";
  m_obstacle = m_file && m_applied.empty() ? m_file->obstacle
                                           : SourceFile::obstacleIn(text);
  m_edit->setReadOnly(!m_file || !m_obstacle.isEmpty());
  m_edit->replaceText(m_edit->isReadOnly() ? "" : text);
  showFault({});
}

void SourceEditor::check() {
  if (m_edit->isReadOnly())
    return;
  QString text = m_edit->text();
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(m_document.source());
  request.source->files.resize(1);
  request.source->editedText = storedForm(text);
  request.runThrough = 0;
  // Some text keeps MLIR's parser busy for ever.
  if (std::exchange(m_isChecking, true))
    m_checker.cancel();
  m_checker.run<wire::TimelineT>(
      [request](Engine &engine) { return engine.load(request, {}); }, this,
      [this, text](const Answer<wire::TimelineT> &answer) {
        if (!std::exchange(m_isChecking, false) || text != m_edit->text())
          return;
        if (answer.value)
          apply(text == m_file->text ? "" : storedForm(text));
        showFault(answer.diagnostic);
      });
}

void SourceEditor::apply(const std::string &edited) {
  if (std::exchange(m_applied, edited) != edited)
    m_document.editSource(
        [&](wire::SourceT &source) { source.editedText = edited; });
}

void SourceEditor::save() {
  ++m_fileJobs;
  QString text = m_edit->text();
  QtConcurrent::run(&SourceFile::write, *m_file, m_path, text)
      .then(this, [this, text, path = m_path](const QString &failure) {
        --m_fileJobs;
        if (!failure.isEmpty())
          return showFault({.message = failure.toStdString()});
        if (path != m_path || !m_file)
          return;
        m_file->text = text;
        m_isOvertaken = false;
        check();
        showState();
      });
}

void SourceEditor::revert() {
  apply("");
  m_isOvertaken = false;
  showText();
}

void SourceEditor::showFault(const wire::DiagnosticT &fault) {
  m_fault = QString::fromStdString(fault.message)
                .section('\n', 0, 0)
                .left(kLongestMessage);
  if (fault.line)
    m_fault.prepend(
        QString("Line %1, column %2: ").arg(fault.line).arg(fault.column));
  m_edit->markFault(fault.line, fault.column);
  m_goToFault->setVisible(fault.line);
  showState();
}

void SourceEditor::showState() {
  QStringList lines{m_obstacle, m_fault};
  if (m_isOvertaken && isEdited())
    lines << "The file has changed on disk. Your edit is kept, and the "
             "timeline shows it.";
  lines.removeAll(QString());
  m_message->setText(lines.join('\n'));
  setLook(m_message, m_fault.isEmpty() ? "muted" : "error");
  m_bar->setHidden(lines.isEmpty());
  m_save->setText(m_isOvertaken ? "Overwrite the file" : "Save to the file");
  m_save->setEnabled(isEdited() && !m_edit->isReadOnly());
  m_revert->setEnabled(isEdited());
}

} // namespace irscope
