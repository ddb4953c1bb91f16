#include "ui/workspace/Workspace.h"

#include "model/Error.h"
#include "ui/client/Plugins.h"
#include "ui/document/Edits.h"

#include <QRegularExpression>

#include <filesystem>
#include <set>

namespace irscope {
namespace {

std::vector<wire::Plugin> pluginsByName() {
  std::vector<wire::Plugin> plugins = pluginsInUse();
  for (wire::Plugin &plugin : plugins)
    plugin.path = std::filesystem::path(plugin.path).filename();
  return plugins;
}

} // namespace

Setup::Setup(const wire::SourceT &whole, const wire::TimelineT &timeline)
    : source(withAbsolutePaths(whole)) {
  for (const auto &option : std::exchange(source.options, {}))
    options.push_back(
        {nameOf(timeline, {option->step, 0}), option->name, option->value});
}

bool Setup::isBarOptions(const wire::SourceT &open) const {
  wire::SourceT bare = withAbsolutePaths(open);
  bare.options.clear();
  return isSameSource(bare, source);
}

wire::SourceT Setup::resolved(const wire::TimelineT &timeline) const {
  wire::SourceT whole = source;
  for (const Option &option : options) {
    std::optional<unsigned> pass = findPass(timeline, option.step);
    if (!pass)
      throw Error("the option " + option.name + " is for " +
                  option.step.text() + ", which is not in the pipeline");
    whole.options.push_back(
        std::make_unique<wire::OptionValueT>(wire::OptionValueT{
            .step = *pass, .name = option.name, .value = option.value}));
  }
  return whole;
}

std::string Setup::needsConsentFor() const {
  if (!source.optTool.empty())
    return source.optTool;
  // MLIR's GPU pipelines start a vendor's assembler from a path in their
  // options, a snapshot overwrites a file, and a transform script can ask for
  // either.
  static const QRegularExpression kReachesOut(
      R"([\w-]*(gpu-|snapshot-op-locations|transform-)[\w-]*)");
  std::string words = source.pipeline;
  for (const Option &option : options)
    words += ' ' + option.name + ' ' + option.value;
  return kReachesOut.match(QString::fromStdString(words))
      .captured()
      .toStdString();
}

std::vector<Setup *> Workspace::setups() {
  std::vector<Setup *> all{&place.setup};
  for (Note &note : notes)
    all.push_back(&note.place.setup);
  return all;
}

void Workspace::takeFingerprints() {
  std::set<std::string> paths;
  for (Setup *setup : setups())
    for (const std::string *path : pathsIn(setup->source))
      paths.insert(*path);
  std::vector<Fingerprint> earlier = std::exchange(fingerprints, {});
  for (const std::string &path : paths) {
    auto known = std::ranges::find(earlier, path, &Fingerprint::path);
    fingerprints.push_back(
        fingerprintAgain(known == earlier.end() ? Fingerprint{path} : *known));
  }
}

std::vector<std::string> Workspace::staleSources() const {
  std::vector<std::string> sentences;
  for (const Fingerprint &saved : fingerprints)
    if (std::string digest = fingerprintAgain(saved).digest; digest.empty())
      sentences.push_back(saved.path + " is missing, or cannot be read");
    else if (digest != saved.digest)
      sentences.push_back(saved.path +
                          " has changed since the workspace was saved");
  if (std::string sentence = missingPlugins(); !sentence.empty())
    sentences.push_back(sentence);
  return sentences;
}

void Workspace::addPluginsInUse() {
  for (const wire::Plugin &plugin : pluginsByName())
    if (!std::ranges::count(plugins, plugin))
      plugins.push_back(plugin);
}

std::string Workspace::missingPlugins() const {
  std::vector<wire::Plugin> inUse = pluginsByName();
  std::string flags;
  for (const wire::Plugin &plugin : plugins)
    if (!std::ranges::count(inUse, plugin))
      flags += std::string(" ") + wire::Plugin::flagOf(plugin.kind) + " " +
               plugin.path;
  return flags.empty() ? ""
                       : "the workspace was saved with plugins, which no file "
                         "can load; if you trust them, start irscope with" +
                             flags;
}

std::vector<std::string *> pathsIn(wire::SourceT &source) {
  std::vector<std::string *> paths;
  for (std::string &file : source.files)
    paths.push_back(&file);
  if (!source.data.empty() && source.data != "random")
    paths.push_back(&source.data);
  if (!source.debugInfo.empty())
    paths.push_back(&source.debugInfo);
  // A bare name is looked for on the PATH.
  if (source.optTool.find('/') != std::string::npos)
    paths.push_back(&source.optTool);
  return paths;
}

wire::SourceT withAbsolutePaths(wire::SourceT source) {
  std::error_code ignored;
  for (std::string *path : pathsIn(source))
    *path = std::filesystem::absolute(*path, ignored);
  return source;
}

} // namespace irscope
