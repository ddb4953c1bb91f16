#include "ui/style/OpSummary.h"

#include <QFile>
#include <QHash>

// The macro works only outside of namespaces.
static void loadResources() { Q_INIT_RESOURCE(resources); }

namespace irscope {
namespace {

QHash<QString, QString> readSummaries() {
  loadResources();
  QFile file(":/ops.txt");
  std::ignore = file.open(QIODevice::ReadOnly);
  QHash<QString, QString> summaries;
  for (const QString &line : QString(file.readAll()).split('\n'))
    if (qsizetype colon = line.indexOf(": "); colon > 0 && line[0] != '#')
      for (const QString &name : line.left(colon).split(' '))
        summaries[name] = line.mid(colon + 2);
  return summaries;
}

} // namespace

QString opSummary(std::string_view name) {
  static const QHash<QString, QString> kSummaries = readSummaries();
  return kSummaries.value(QString::fromUtf8(name.data(), name.size()));
}

} // namespace irscope
