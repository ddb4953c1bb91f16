#pragma once

#include "ui/lessons/Lessons.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QScrollArea;

namespace irscope {

class Notebook;
class TextLine;

/// The current note, to read or to write. Hidden when there is none.
class NoteBar final : public QWidget {
  Q_OBJECT
public:
  /// The last note of each of `lessons` offers the next.
  NoteBar(Notebook &notebook, std::vector<Lesson> lessons, QWidget *parent);

  void startEditing();
  /// In large type, and without its tools.
  void setPresenting(bool presenting);

Q_SIGNALS:
  void presentationWanted();
  void editingEnded();

protected:
  void keyPressEvent(QKeyEvent *event) override;
  void resizeEvent(QResizeEvent *) override;

private:
  QWidget *makeMoves();
  QWidget *makeReader();
  QWidget *makeEditor();
  void setEditing(bool editing);
  const Lesson *lessonOffered() const;
  void showNote();
  void fitText();

  Notebook &m_notebook;
  std::vector<Lesson> m_lessons;
  TextLine *m_count, *m_lesson, *m_offer, *m_title;
  QPushButton *m_previous, *m_next, *m_back, *m_earlier, *m_later, *m_pin;
  QLabel *m_text;
  QScrollArea *m_scroller;
  QLineEdit *m_lessonField, *m_titleField;
  QPlainTextEdit *m_textField;
  QWidget *m_reader, *m_tools, *m_editor;
  bool m_isEditing = false, m_isPresenting = false;
};

} // namespace irscope
