#include "ui/diff/SourceFile.h"

#include "model/Error.h"
#include "model/system/OutputFile.h"
#include "ui/style/TextLine.h"

#include <QFile>
#include <QStringTokenizer>

namespace irscope {
namespace {

constexpr char kByteOrderMark[] = "\xef\xbb\xbf";
constexpr char kAdvice[] =
    " Edit it in another program: irscope reloads it when it is saved.";

QString tooLarge() {
  return QString("This file is over %1 KiB, too large to edit here.")
             .arg(SourceFile::kMostBytes >> 10) +
         kAdvice;
}

} // namespace

QString SourceFile::obstacleIn(const QString &text) {
  if (text.size() > kMostBytes)
    return tooLarge();
  for (QStringView line : qTokenize(text, u'\n'))
    if (line.size() > kLongestLine)
      return "This file has a line of over " + grouped(kLongestLine) +
             " characters, too long to edit here." + kAdvice;
  return {};
}

SourceFile SourceFile::read(const QString &path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    return {.obstacle = "The file cannot be read: " + file.errorString()};
  if (file.size() > kMostBytes)
    return {.obstacle = tooLarge()};
  QByteArray bytes = file.readAll();
  if (!bytes.isValidUtf8())
    return {.obstacle = QString("This file is not all UTF-8.") + kAdvice};
  SourceFile found;
  if (bytes.startsWith(kByteOrderMark))
    found.mark = kByteOrderMark;
  if (bytes.contains('\r'))
    found.lineEnd = bytes.contains('\n') ? "\r\n" : "\r";
  found.text = QString::fromUtf8(
      bytes.sliced(found.mark.size()).replace(found.lineEnd, "\n"));
  found.obstacle = obstacleIn(found.text);
  return found;
}

QString SourceFile::write(const QString &path, const QString &edited) const
    try {
  writeWholeFile(path.toStdString(),
                 (mark + edited.toUtf8().replace('\n', lineEnd)).toStdString());
  return {};
} catch (const Error &error) {
  return QString("The file cannot be saved: ") + error.what();
}

} // namespace irscope
