#pragma once

#include <QStringList>

namespace irscope::test {

/// Opens a window on the first of `sources`, and then clicks, types, drops the
/// others and kills engines at random, mostly without waiting. It ends with the
/// window settled and deleted. A file dialog is not left to chance, since it
/// can reach any file: it is given a source, or a name in `folder`.
void storm(unsigned seed, int moves, const QList<QStringList> &sources,
           const QString &folder);

} // namespace irscope::test
