#include "ui/client/Plugins.h"

#include "ui/client/Engine.h"

namespace fs = std::filesystem;

namespace irscope {
namespace {

struct InUse {
  wire::Plugin plugin;
  fs::file_time_type built;
};

std::vector<InUse> inUse;
std::map<std::string, std::string> pluginsOfPasses;

fs::file_time_type timeOf(const std::string &path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

/// Starts an engine, and puts each pass that is new down to `plugin`.
void notePasses(const std::string &plugin) {
  auto catalog = Engine().call<wire::CatalogT>(wire::GetCatalogT());
  for (const auto &pass : catalog.passes)
    pluginsOfPasses.try_emplace(pass->name, plugin);
}

} // namespace

void usePlugins(const std::vector<wire::Plugin> &plugins) {
  if (plugins.empty())
    return;
  // This also uses up the engine that was started ahead without them.
  notePasses("");
  for (wire::Plugin plugin : plugins) {
    std::error_code ignored;
    if (fs::exists(plugin.path, ignored))
      plugin.path = fs::absolute(plugin.path);
    inUse.push_back({plugin, timeOf(plugin.path)});
    try {
      notePasses(fs::path(plugin.path).filename());
    } catch (const Fault &) {
      throw;
    } catch (const Error &crash) {
      throw Error("cannot load the plugin " + plugin.path + ": " +
                  crash.what());
    }
  }
  EngineProcess::prelaunch();
}

std::vector<wire::Plugin> pluginsInUse() {
  std::vector<wire::Plugin> plugins;
  std::ranges::transform(inUse, std::back_inserter(plugins), &InUse::plugin);
  return plugins;
}

std::string pluginOfPass(const std::string &name) {
  auto found = pluginsOfPasses.find(name);
  return found == pluginsOfPasses.end() ? "" : found->second;
}

std::vector<std::string> pluginFlags() {
  std::vector<std::string> flags;
  for (const auto &[plugin, built] : inUse) {
    if (timeOf(plugin.path) != built)
      throw Error("the plugin " + plugin.path +
                  " has changed; start irscope again to use it");
    flags.push_back(wire::Plugin::flagOf(plugin.kind) + ("=" + plugin.path));
  }
  return flags;
}

} // namespace irscope
