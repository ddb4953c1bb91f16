#include "ui/lessons/NoteBar.h"

#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/workspace/Notebook.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>

namespace irscope {
namespace {

constexpr int kMovesWidth = 250, kLeastLines = 2, kMostLines = 5;
constexpr int kLastRowHeight = 22;

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }

QPushButton *addButton(QBoxLayout *to, const QString &name, const QString &text,
                       std::function<void()> run, const char *look = "") {
  QPushButton *button = makeButton(name, text, look);
  QObject::connect(button, &QPushButton::clicked, button, std::move(run));
  to->addWidget(button);
  return button;
}

auto *field(auto *made, const QString &name, const QString &hint) {
  made->setObjectName(name);
  made->setPlaceholderText(hint);
  made->setAccessibleName(hint);
  return made;
}

} // namespace

NoteBar::NoteBar(Notebook &notebook, std::vector<Lesson> lessons,
                 QWidget *parent)
    : QWidget(parent), m_notebook(notebook), m_lessons(std::move(lessons)) {
  setObjectName("noteBar");
  QHBoxLayout *row = makeRow(nullptr, {18, 8, 12, 6}, 18);
  row->addWidget(makeMoves(), 0, Qt::AlignTop);
  row->addWidget(m_reader = makeReader(), 1);
  row->addWidget(m_editor = makeEditor(), 1);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(makeRule());
  column->addLayout(row);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  connect(&notebook, &Notebook::changed, this, &NoteBar::showNote);
  showNote();
}

QWidget *NoteBar::makeMoves() {
  auto *moves = new QWidget;
  moves->setFixedWidth(kMovesWidth);
  auto move = [this](int by) {
    return [this, by] { m_notebook.goToNote(m_notebook.current() + by); };
  };
  QHBoxLayout *row = makeRow(nullptr, {}, 8);
  m_previous = addButton(row, "previousNote", "Back", move(-1));
  m_next = addButton(
      row, "nextNote", "Next",
      [this, forward = move(+1)] {
        if (const Lesson *lesson = lessonOffered())
          m_notebook.open(lesson->path);
        else
          forward();
      },
      "primary");
  m_previous->setToolTip("Previous note (Ctrl+PgUp)");
  row->addWidget(m_count = new TextLine, 1);
  m_count->setObjectName("noteCount");
  QVBoxLayout *column = makeColumn(moves, {}, 4);
  column->addWidget(m_lesson = new TextLine);
  column->addWidget(m_lessonField = field(new QLineEdit, "lessonField",
                                          "The lesson’s title"));
  connect(m_lessonField, &QLineEdit::textEdited, this,
          [this](const QString &to) { m_notebook.setTitle(to.toStdString()); });
  column->addLayout(row);
  // One or the other shows, in a row that keeps its height.
  auto *last = new QWidget;
  last->setFixedHeight(kLastRowHeight);
  QHBoxLayout *lastRow = makeRow(last);
  m_back = addButton(lastRow, "backToNote", "Return to this note’s step",
                     move(0), "link");
  lastRow->addWidget(m_offer = new TextLine);
  m_offer->setObjectName("nextLesson");
  column->addWidget(last);
  return moves;
}

QWidget *NoteBar::makeReader() {
  m_title = new TextLine;
  m_title->setObjectName("noteTitle");
  m_text = new QLabel;
  m_text->setObjectName("noteText");
  m_text->setTextFormat(Qt::PlainText);
  m_text->setWordWrap(true);
  m_text->setAlignment(Qt::AlignTop);
  m_scroller = new QScrollArea;
  setLook(m_scroller, "bare");
  m_scroller->setWidgetResizable(true);
  m_scroller->setWidget(m_text);
  m_scroller->setFocusPolicy(Qt::NoFocus);
  QVBoxLayout *words = makeColumn(nullptr, {}, 3);
  words->addWidget(m_title);
  words->addWidget(m_scroller);

  m_tools = new QWidget;
  QVBoxLayout *tools = makeColumn(m_tools, {}, 4);
  addButton(
      tools, "present", "Present", [this] { Q_EMIT presentationWanted(); },
      "flat");
  addButton(tools, "editNote", "Edit", [this] { startEditing(); }, "flat");
  tools->addStretch();
  auto *reader = new QWidget;
  QHBoxLayout *row = makeRow(reader, {}, 12);
  row->addLayout(words, 1);
  row->addWidget(m_tools);
  return reader;
}

QWidget *NoteBar::makeEditor() {
  m_titleField = field(new QLineEdit, "noteTitleField", "The note’s title");
  m_textField = field(new QPlainTextEdit, "noteTextField",
                      "What is there to see at this step?");
  m_textField->setTabChangesFocus(true);
  m_textField->setFixedHeight(84);
  auto keep = [this] {
    m_notebook.editNote(m_titleField->text().toStdString(),
                        m_textField->toPlainText().toStdString());
  };
  connect(m_titleField, &QLineEdit::textEdited, this, keep);
  connect(m_textField, &QPlainTextEdit::textChanged, this, keep);
  connect(m_titleField, &QLineEdit::returnPressed, m_textField,
          qOverload<>(&QWidget::setFocus));

  QHBoxLayout *tools = makeRow(nullptr, {}, 6);
  Notebook &notes = m_notebook;
  m_pin = addButton(tools, "pinNote", "Use this view",
                    [&] { notes.pinNoteHere(); });
  m_pin->setToolTip("The note will open the step and selection now on show");
  m_earlier =
      addButton(tools, "noteEarlier", "Earlier", [&] { notes.moveNote(-1); });
  m_later = addButton(tools, "noteLater", "Later", [&] { notes.moveNote(+1); });
  addButton(tools, "deleteNote", "Delete", [this] {
    setEditing(false);
    m_notebook.removeNote();
  });
  tools->addStretch();
  addButton(tools, "newNote", "New note", [this] {
    m_notebook.addNote();
    startEditing();
  })->setToolTip("After this one, for what is now on show (Ctrl+M)");
  addButton(
      tools, "noteDone", "Done", [this] { setEditing(false); }, "primary");
  auto *editor = new QWidget;
  QVBoxLayout *column = makeColumn(editor, {}, 6);
  column->addWidget(m_titleField);
  column->addWidget(m_textField);
  column->addLayout(tools);
  return editor;
}

void NoteBar::startEditing() {
  setEditing(true);
  (m_titleField->text().isEmpty() ? static_cast<QWidget *>(m_titleField)
                                  : m_textField)
      ->setFocus();
}

void NoteBar::setEditing(bool editing) {
  if (std::exchange(m_isEditing, editing) && !editing)
    Q_EMIT editingEnded();
  showNote();
}

void NoteBar::setPresenting(bool presenting) {
  m_isPresenting = presenting;
  setEditing(false);
}

const Lesson *NoteBar::lessonOffered() const {
  auto open = std::ranges::find(m_lessons, m_notebook.path(), &Lesson::path);
  bool isAtEnd = m_notebook.current() + 1 == int(m_notebook.notes().size());
  return isAtEnd && m_lessons.end() - open > 1 ? &open[1] : nullptr;
}

void NoteBar::showNote() {
  int current = m_notebook.current(), count = m_notebook.notes().size();
  setVisible(current >= 0);
  m_isEditing &= current >= 0;
  if (current < 0)
    return;
  const Note &note = m_notebook.notes()[current];
  int size = m_isPresenting ? 20 : 14;
  m_lesson->setSpans(
      {{m_notebook.title().empty() ? "Notes" : text(m_notebook.title()),
        theme().mutedText,
        uiFont(size - 2 - m_isPresenting * 2, QFont::DemiBold)}});
  m_count->setSpans(
      {{QString("%1 of %2%3")
            .arg(current + 1)
            .arg(count)
            .arg(m_notebook.hasUnsavedNotes() ? " · unsaved" : ""),
        theme().mutedText, uiFont(m_isPresenting ? 16 : 12)}});
  m_title->setSpans(
      {{text(note.title), theme().text, uiFont(size + 1, QFont::DemiBold)}});
  m_title->setHidden(note.title.empty());
  m_text->setFont(shapedFor(text(note.text), uiFont(size)));
  m_text->setText(text(note.text));
  for (QPushButton *button : {m_previous, m_earlier})
    button->setEnabled(current > 0);
  const Lesson *offered = lessonOffered();
  m_later->setEnabled(current + 1 < count);
  m_next->setEnabled(current + 1 < count || offered);
  m_next->setText(offered ? "Next lesson" : "Next");
  m_next->setToolTip(offered ? plainTip(offered->summary)
                             : "Next note (Ctrl+PgDown)");
  m_back->setHidden(m_notebook.isAtNote());
  m_offer->setVisible(m_notebook.isAtNote());
  m_offer->setSpans({{offered ? "Next: " + offered->title : "",
                      theme().mutedText, uiFont(12)}});

  QSignalBlocker quiet(m_textField);
  if (m_textField->toPlainText() != text(note.text))
    m_textField->setPlainText(text(note.text));
  for (auto [field, words] : {std::pair(m_titleField, text(note.title)),
                              {m_lessonField, text(m_notebook.title())}})
    if (field->text() != words)
      field->setText(words);
  m_lessonField->setVisible(m_isEditing);
  m_lesson->setHidden(m_isEditing);
  m_editor->setVisible(m_isEditing);
  m_reader->setHidden(m_isEditing);
  m_tools->setHidden(m_isPresenting);
  layout()->activate();
  fitText();
}

/// To the longest note, so that Next stays under the pointer.
void NoteBar::fitText() {
  QFontMetrics metrics = m_text->fontMetrics();
  int line = metrics.lineSpacing(),
      height = m_text->heightForWidth(m_scroller->width());
  for (const Note &note : m_notebook.notes())
    height =
        std::max(height, metrics
                             .boundingRect({0, 0, m_scroller->width(), 0},
                                           Qt::TextWordWrap, text(note.text))
                             .height());
  m_scroller->setFixedHeight(
      std::clamp(height, kLeastLines * line, kMostLines * line + 4));
}

void NoteBar::resizeEvent(QResizeEvent *) { fitText(); }

void NoteBar::keyPressEvent(QKeyEvent *event) {
  if (event->key() == Qt::Key_Escape && m_isEditing)
    setEditing(false);
  else
    QWidget::keyPressEvent(event);
}

} // namespace irscope
