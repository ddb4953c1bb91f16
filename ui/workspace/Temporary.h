#pragma once

#include <QString>

/// Sources that will not outlast the program, such as a copy of standard input.
namespace irscope {

/// Of the name of a folder that holds such sources.
inline constexpr char kStreamFolderPrefix[] = "irscope-stream-";

bool isTemporary(const QString &path);

/// `source` itself if it will last; else a copy, which this makes beside the
/// workspace and names after it. Throws Error.
std::string lastingPath(const std::string &source,
                        const std::string &workspace);

} // namespace irscope
