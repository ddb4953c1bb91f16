#pragma once

#include <QLockFile>
#include <QStringList>

#include <memory>

namespace irscope {

/// The file in which one window keeps its unsaved notes. While this lives, no
/// other window offers it.
class Recovery {
public:
  /// A new file, or one of abandoned().
  explicit Recovery(const QString &path = {});

  /// Those whose windows are gone, the latest first.
  static QStringList abandoned();
  static bool holds(const QString &path);

  const QString &path() const { return m_path; }

private:
  QString m_path;
  QLockFile m_lock;
};

} // namespace irscope
