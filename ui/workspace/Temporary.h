#pragma once

#include <QString>

/// Sources that will not outlast the program, such as a copy of standard input.
namespace irscope {

/// For a QTemporaryDir that holds such sources.
QString temporaryFolderTemplate();

bool isTemporary(const QString &path);

/// `source` itself if it will last; else a copy, which this makes beside the
/// workspace and names after it. Throws Error.
std::string lastingPath(const std::string &source,
                        const std::string &workspace);

} // namespace irscope
