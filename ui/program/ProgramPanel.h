#pragma once

#include "ui/program/ProgramRun.h"

#include <QWidget>

class QPushButton;

namespace irscope {

class OutputPane;
class TextLine;

/// Runs a program's current step on request, and shows what it prints. It hides
/// while the document holds no program.
class ProgramPanel final : public QWidget {
public:
  explicit ProgramPanel(Document &document, QWidget *parent = nullptr);

private:
  void start();
  void showEnd(const Answer<wire::ProgramReportT> &answer);
  void showStatus(const QString &status, const QColor &color);
  /// Ends the program, if it still runs.
  void stop(const QString &status = {}, const QColor &color = {});
  void putAway();
  void refresh();

  Document &m_document;
  /// The function to call in the frame on show; empty when there is none.
  std::string m_entry;
  /// Of the last run: its function, and its step in words.
  QString m_ranEntry, m_ranAt;
  ProgramRun *m_run = nullptr;
  QAction *m_action;
  QPushButton *m_button, *m_close;
  TextLine *m_status;
  OutputPane *m_output;
};

} // namespace irscope
