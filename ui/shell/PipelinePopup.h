#pragma once

#include "model/wire/Requests_generated.h"

#include <QFrame>

class QCompleter;
class QLabel;
class QLineEdit;

namespace irscope {

class Document;
class EntryList;

/// Chooses a preset, or takes a typed pipeline. What was typed stays until it
/// has run.
class PipelinePopup final : public QFrame {
public:
  PipelinePopup(Document &document, QWidget *parent);

  void popUp(QPoint corner);
  /// Shows the failure beside the typed pipeline, if that is what failed.
  bool takeFailure(const wire::DiagnosticT &diagnostic);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void showCatalog(const wire::CatalogT &catalog);
  void showCurrentPreset();
  void choosePreset(int row);
  void runTyped();
  /// Takes the name that is picked, or else runs what was typed.
  void enter();
  /// Where the pass name before the cursor begins.
  int nameStart() const;
  void offerNames();
  void insertName(const QString &name);
  void showError(const QString &message);

  Document &m_document;
  /// The last has no name, and stands for no pipeline.
  std::vector<wire::CatalogEntryT> m_known;
  bool m_isRunning = false;
  EntryList *m_presets;
  QLineEdit *m_field;
  QLabel *m_error;
  QCompleter *m_completer;
};

} // namespace irscope
