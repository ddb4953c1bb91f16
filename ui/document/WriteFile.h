#pragma once

#include <QString>

namespace irscope {

/// Leaves the old file whole if it fails. Throws Error, naming the path.
void writeFile(const QString &path, const QByteArray &bytes);

} // namespace irscope
