#pragma once

#include "ui/lessons/Lessons.h"

#include <QMainWindow>
#include <QPointer>

class QVBoxLayout;

namespace irscope {

class CaptionBar;
class DiagnosticsPanel;
class Document;
class Keyboard;
class NoteBar;
class Notebook;
class Notice;
class Palette;
class Saving;
class Sharing;
class Toolbar;
class Panels;

class MainWindow : public QMainWindow {
  Q_OBJECT
public:
  explicit MainWindow(Document &document);
  ~MainWindow() override;

  /// Whether the document, the graph, the text and the inspectors all show the
  /// current step.
  bool isSettled() const;
  /// As InspectorPanel::Tab; once a file is open.
  void showTab(int tab);
  /// As SidePanel::Tab; once a file is open.
  void showPanel(int panel);
  /// Until Escape; once a file is open.
  void present();

protected:
  void closeEvent(QCloseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  bool focusNextPrevChild(bool next) override;
  void showEvent(QShowEvent *) override;
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;

private:
  void setBody(QWidget *body);
  void offerStartPage();
  void showOpened();
  void buildPanels();
  void addNoteCommands();
  /// Read when they are first wanted, and then given commands.
  const std::vector<Lesson> &lessons();
  void showTitle();
  void setPresenting(bool presenting);
  void noticeErrors();
  void showDiagnostics(bool wanted);
  Notice &notice();

  Document &m_document;
  Notebook &m_notebook;
  Saving *m_saving;
  QVBoxLayout *m_column;
  Keyboard *m_keyboard;
  Toolbar *m_toolbar;
  CaptionBar *m_captionBar;
  /// Nothing while the first file is read; else the start page or workspace.
  QWidget *m_body;
  bool m_hasBody = false;
  /// The errors that the diagnostics last opened for.
  std::vector<std::string> m_errors;
  bool m_openedForErrors = false;
  // These are built when they are first needed.
  std::optional<std::vector<Lesson>> m_lessons;
  Panels *m_panels = nullptr;
  DiagnosticsPanel *m_diagnostics = nullptr;
  NoteBar *m_notes = nullptr;
  QPointer<QObject> m_presentation;
  Notice *m_notice = nullptr;
  Palette *m_palette = nullptr;
  Sharing *m_sharing = nullptr;
};

} // namespace irscope
