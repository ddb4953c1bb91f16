#pragma once

#include "model/wire/Timeline_generated.h"
#include "ui/diff/SourceFile.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;

namespace irscope {

class CodeEdit;
class Document;
class EngineThread;

/// The text of the first file. What is typed becomes Source.edited_text once an
/// engine of its own has read it, so a mistake leaves the timeline as it is.
class SourceEditor final : public QWidget {
public:
  explicit SourceEditor(Document &document);

  static bool canEdit(const Document &document);
  /// Whether nothing waits to be read, checked or saved.
  bool isSettled() const;
  /// Its buttons, for the panel's header.
  QWidget *controls() const { return m_controls; }

private:
  /// What the timeline was made from.
  QString textInEffect() const;
  bool isEdited() const;
  void readFile();
  void takeFile(const SourceFile &file);
  void followSource();
  void showText();
  void check();
  void apply(const std::string &edited);
  void save();
  void revert();
  void showFault(const wire::DiagnosticT &fault);
  void showState();

  Document &m_document;
  EngineThread &m_checker;
  /// As it was when it was last read; nothing before that.
  std::optional<SourceFile> m_file;
  QString m_path;
  std::string m_applied;
  /// The file has changed under an edit.
  bool m_isOvertaken = false;
  QString m_obstacle, m_fault;
  QTimer m_pause;
  bool m_isChecking = false;
  int m_fileJobs = 0;
  CodeEdit *m_edit;
  QWidget *m_controls, *m_bar;
  QLabel *m_message;
  QPushButton *m_save, *m_revert, *m_goToFault;
};

} // namespace irscope
