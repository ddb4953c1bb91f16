#include "ui/shell/CommandLine.h"

#include "model/wire/Describe.h"
#include "ui/client/Plugins.h"
#include "ui/document/Address.h"
#include "ui/document/ViewNames.h"
#include "ui/workspace/Workspace.h"

#include <QRegularExpression>

namespace irscope {
namespace {

QString quoted(const std::string &text) {
  static const QRegularExpression kPlain("\\A[\\w@%+=:,./-]+\\z");
  QString word = QString::fromStdString(text);
  return word.contains(kPlain) ? word
                               : '\'' + word.replace('\'', "'\\''") + '\'';
}

struct Words {
  QStringList all;

  /// Leaves out an option that has no value.
  void add(const QString &option, const std::string &value) {
    if (!value.empty())
      all << option + (value.starts_with('-') ? '=' : ' ') + quoted(value);
  }
};

std::string shapeOption(const wire::InputShapeT &input) {
  QStringList sizes;
  for (int64_t size : input.shape)
    sizes << (size < 0 ? "?" : QString::number(size));
  return input.name + "=" + sizes.join('x').toStdString();
}

void addSource(Words &words, const wire::SourceT &source) {
  for (const std::string &file : source.files)
    words.all << quoted(file);
  words.add("--chunk", source.chunk ? std::to_string(source.chunk) : "");
  words.add("--signature", source.signature);
  for (const auto &input : source.inputShapes)
    words.add("--input-shape", shapeOption(*input));
  for (const std::string &name : source.inputNodes)
    words.add("--inputs", name);
  for (const std::string &name : source.outputNodes)
    words.add("--outputs", name);
  words.add("--debug-info", source.debugInfo);
  words.add("--pipeline", source.pipeline);
  words.add("--io", source.integerIo ? "int" : "");
  words.add("--data", source.data);
  words.add("--resize", source.resize);
  words.add("--mean", source.mean);
  words.add("--scale", source.scale);
  for (const std::string &name : source.disabled)
    words.add("--disable", name);
  for (const std::string &site : source.skips)
    words.add("--skip", site);
  for (const std::string &fix : source.fixes)
    words.add("--fix", fix);
  for (const wire::Plugin &plugin : pluginsInUse())
    words.add(wire::Plugin::flagOf(plugin.kind), plugin.path);
  words.add("--opt", source.optTool);
  for (const auto &option : source.options)
    words.add("--set", std::to_string(option->step) + "." + option->name + "=" +
                           option->value);
}

} // namespace

QString commandLineOf(const wire::SourceT &source) {
  Words words{{"irscope"}};
  addSource(words, withAbsolutePaths(source));
  return words.all.join(' ');
}

QString commandLineOf(const Document &document, int panel, int tab) {
  Words words{{commandLineOf(document.source())}};
  const Frame &frame = *document.frame();
  if (document.step() != wire::StepId())
    words.add("--step", wire::stepText(document.step()));
  const Comparison &comparison = document.comparison();
  if (comparison.kind == Comparison::Pinned)
    words.add("--from", wire::stepText(comparison.pinned));
  if (comparison.kind == Comparison::Toggled)
    words.add("--compare", comparison.toggled);
  if (document.viewMode() != ViewMode::Overlay)
    words.add("--view", kViewNames[int(document.viewMode())]);
  words.add("--select", addressOf(frame, document.selection()).toStdString());
  if (int graph = wire::findGraph(*frame.after, document.graph()); graph > 0)
    words.add("--graph", std::to_string(graph));
  if (panel > 0)
    words.add("--panel", kPanelNames[panel]);
  if (tab > 0 && tab < kTabNames.size())
    words.add("--tab", kTabNames[tab]);
  return words.all.join(' ');
}

} // namespace irscope
