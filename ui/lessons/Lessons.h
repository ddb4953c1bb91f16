#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Lesson {
  QString path, title, summary;
};

/// The workspaces in a folder, in the order of their names. One that cannot be
/// read has the reason for its summary.
std::vector<Lesson> lessonsIn(const QString &folder);

} // namespace irscope
