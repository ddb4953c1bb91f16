#pragma once

#include <QString>

namespace irscope {

/// A text file as the editor holds it. Both functions may take long.
struct SourceFile {
  /// Beyond these, Qt's editor would hold up the window.
  static constexpr qint64 kMostBytes = 512 << 10;
  static constexpr qsizetype kLongestLine = 20'000;

  static SourceFile read(const QString &path);
  /// Why `text` cannot be edited; empty if it can.
  static QString obstacleIn(const QString &text);
  /// Writes `edited` with this file's line ends and mark. Gives the cause of a
  /// failure, after which the file is as it was.
  QString write(const QString &path, const QString &edited) const;

  /// With line feeds, and without a byte order mark.
  QString text;
  /// Why it cannot be edited; empty if it can.
  QString obstacle;
  QByteArray mark, lineEnd = "\n";
};

} // namespace irscope
