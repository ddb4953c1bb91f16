#pragma once

#include <QPlainTextEdit>

namespace irscope {

/// The last lines that a program printed, as plain text.
class OutputPane final : public QPlainTextEdit {
public:
  OutputPane();

  void restart();
  /// Follows the end, unless the user has scrolled away from it.
  void add(const QString &text);
  /// On a line of its own.
  void addRemark(const QString &text);
  /// Whether the first lines have been dropped.
  bool isFull() const { return blockCount() >= maximumBlockCount(); }

private:
  void insert(const QString &text, const QTextCharFormat &format);

  int m_column = 0;
};

} // namespace irscope
