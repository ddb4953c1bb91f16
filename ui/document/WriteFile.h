#pragma once

#include <QString>

namespace irscope {

/// Leaves the old file whole if it fails. Throws Error, naming the path.
void writeFile(const std::string &path, const QByteArray &bytes);
inline void writeFile(const QString &path, const QByteArray &bytes) {
  writeFile(path.toStdString(), bytes);
}

} // namespace irscope
