#pragma once

#include <QObject>

class QAction;
class QWidget;

namespace irscope {

class Document;
class Notebook;

/// Asks what a workspace needs to know: where to save it, whether to, and
/// whether it may run a tool. No dialog here blocks.
class Saving final : public QObject {
public:
  Saving(Document &document, QWidget *window);

  /// If not, it asks what to do with the notes, and then closes the window.
  bool mayClose();

private:
  void save();
  void saveAs();
  void askConsent(const QString &toolOrPass);

  Document &m_document;
  Notebook &m_notebook;
  QWidget *m_window;
  bool m_closesOnceSaved = false;
};

} // namespace irscope
