#pragma once

#include <QPlainTextEdit>

namespace irscope {

/// Edits MLIR, in the colours of the listing.
class CodeEdit final : public QPlainTextEdit {
public:
  CodeEdit();

  /// Unlike toPlainText(), it keeps no-break spaces.
  QString text() const;
  /// Keeps the cursor and the view where they are, and emits nothing.
  void replaceText(const QString &text);
  /// As MLIR counts: from 1, and the column in bytes. Line 0 marks nothing.
  void markFault(int line, int column);
  void goToFault();

protected:
  void insertFromMimeData(const QMimeData *source) override;
};

} // namespace irscope
