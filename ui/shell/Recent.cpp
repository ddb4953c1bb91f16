#include "ui/shell/Recent.h"

#include "model/Error.h"
#include "ui/shell/Files.h"
#include "ui/workspace/Recovery.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QDir>
#include <QSettings>

namespace irscope {
namespace {

constexpr size_t kMostRecent = 10;
constexpr char kKey[] = "recent";

QByteArray packed(const wire::SourceT &source) {
  flatbuffers::FlatBufferBuilder builder;
  builder.Finish(wire::Source::Pack(builder, &source));
  return QByteArray(reinterpret_cast<char *>(builder.GetBufferPointer()),
                    builder.GetSize());
}

std::optional<wire::SourceT> unpacked(const QByteArray &bytes) {
  flatbuffers::Verifier verifier(
      reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
  if (!verifier.VerifyBuffer<wire::Source>(nullptr))
    return std::nullopt;
  wire::SourceT source;
  flatbuffers::GetRoot<wire::Source>(bytes.data())->UnPackTo(&source);
  return source;
}

bool exists(const std::string &path) {
  return QFileInfo::exists(QString::fromStdString(path));
}

std::vector<wire::SourceT> rememberedSources() {
  std::vector<wire::SourceT> sources;
  for (const QVariant &kept : QSettings().value(kKey).toList())
    if (auto source = unpacked(kept.toByteArray());
        source && !source->files.empty() &&
        std::ranges::all_of(source->files, exists))
      sources.push_back(std::move(*source));
  return sources;
}

wire::SourceT sourceAt(const QString &path) {
  wire::SourceT source;
  source.files = {path.toStdString()};
  return source;
}

Entry entryForUnsaved(const QString &path) {
  Entry entry{"Unsaved notes", "", "recovered"};
  try {
    entry.detail =
        fileNames(readWorkspace(path.toStdString()).place.setup.source);
  } catch (const Error &) {
    entry.detail = "damaged";
  }
  return entry;
}

} // namespace

std::vector<wire::SourceT> recentSources() {
  std::vector<wire::SourceT> sources;
  for (const QString &path : Recovery::abandoned())
    sources.push_back(sourceAt(path));
  std::ranges::move(rememberedSources(), std::back_inserter(sources));
  return sources;
}

void rememberWorkspace(const QString &path) { rememberSource(sourceAt(path)); }

void rememberSource(const wire::SourceT &source) {
  wire::SourceT latest = withAbsolutePaths(source);
  // An experiment is not what one expects to find on opening a file.
  latest.disabled.clear();
  latest.skips.clear();
  latest.options.clear();
  latest.fixes.clear();
  latest.editedText.clear();
  QVariantList list{packed(latest)};
  for (const wire::SourceT &earlier : rememberedSources())
    if (earlier.files != latest.files && list.size() < kMostRecent)
      list << packed(earlier);
  if (QSettings settings; settings.value(kKey) != list)
    settings.setValue(kKey, list);
}

void forgetSources() { QSettings().remove(kKey); }

Entry entryFor(const wire::SourceT &source) {
  if (QString path = QString::fromStdString(source.files.front());
      Recovery::holds(path))
    return entryForUnsaved(path);
  QStringList settings{
      QString::fromStdString(source.pipeline),
      QFileInfo(QString::fromStdString(source.data)).fileName()};
  settings.removeAll("");
  QString folder =
      QFileInfo(QString::fromStdString(source.files.front())).dir().dirName();
  return {fileNames(source), settings.join(" · "), folder.left(32)};
}

} // namespace irscope
