#include "passes/catalog/Plugins.h"

#include "model/wire/Plugin.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Dialects.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ErrorHandling.h"

#include <dlfcn.h>

using namespace mlir;

namespace irscope {
namespace {

using wire::Plugin;

struct Loaded {
  DialectRegistry dialects;
  llvm::StringSet<> passes;
};

Loaded &loaded() {
  static Loaded all;
  return all;
}

/// Without a slash, the dynamic linker would look everywhere but here.
std::string pathFor(StringRef name) {
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::canonical(name.str(), ignored);
  return path.empty() ? name.str() : path.string();
}

/// Reads LLVM's spellings: one dash or two, and the value after "=" or apart.
std::optional<Plugin> takePlugin(ArrayRef<char *> &words) {
  StringRef word = words.front();
  auto [flag, value] = word.split('=');
  bool isApart = !word.contains('=');
  for (Plugin::Kind kind : {Plugin::Dialects, Plugin::Passes}) {
    StringRef known = Plugin::flagOf(kind);
    if ((flag != known && flag != known.drop_front()) ||
        (isApart && words.size() < 2))
      continue;
    Plugin plugin{kind, pathFor(isApart ? words[1] : value)};
    words = words.drop_front(1 + isApart);
    return plugin;
  }
  return std::nullopt;
}

llvm::Error load(const Plugin &plugin) {
  // MLIR binds lazily, so a symbol that this MLIR lacks would end a pass later.
  void *library = dlopen(plugin.path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (!library) {
    StringRef cause = dlerror();
    cause.consume_front(plugin.path + ": ");
    return llvm::createStringError(cause);
  }
  const char *entry = plugin.kind == Plugin::Dialects
                          ? "mlirGetDialectPluginInfo"
                          : "mlirGetPassPluginInfo";
  if (!dlsym(library, entry))
    return llvm::createStringError(Twine("it does not define ") + entry +
                                   ", which " + Plugin::flagOf(plugin.kind) +
                                   " needs");
  if (plugin.kind == Plugin::Passes) {
    llvm::Expected<PassPlugin> passes = PassPlugin::load(plugin.path);
    if (passes)
      passes->registerPassRegistryCallbacks();
    return passes.takeError();
  }
  llvm::Expected<DialectPlugin> dialects = DialectPlugin::load(plugin.path);
  if (!dialects)
    return dialects.takeError();
  dialects->registerDialectRegistryCallbacks(loaded().dialects);
  // A dialect whose name is taken comes to light now, and not with a file.
  DialectRegistry all;
  addAllDialects(all);
  return llvm::Error::success();
}

} // namespace

std::vector<char *>
loadPlugins(int argc, char **argv,
            function_ref<void(const std::string &)> refuse) {
  std::vector<Plugin> plugins;
  std::vector<char *> others;
  for (ArrayRef<char *> words(argv, argc); !words.empty();)
    if (std::optional<Plugin> plugin = takePlugin(words); !plugin)
      others.push_back(words.consume_front());
    else if (!llvm::is_contained(plugins, *plugin))
      plugins.push_back(*plugin);
  if (plugins.empty())
    return others;

  std::vector<const PassRegistryEntry *> builtIn = upstreamPasses();
  for (const Plugin &plugin : plugins) {
    auto refuseFor = [&](const std::string &cause) {
      refuse("cannot load the plugin " + plugin.path + ": " +
             StringRef(cause).trim().str());
    };
    llvm::ScopedFatalErrorHandler clash(
        [](void *handler, const char *cause, bool) {
          (*static_cast<decltype(refuseFor) *>(handler))(cause);
        },
        &refuseFor);
    if (llvm::Error error = load(plugin))
      refuseFor(llvm::toString(std::move(error)));
    // A dialect plugin may register passes as well.
    for (const PassRegistryEntry *pass : upstreamPasses())
      if (!llvm::is_contained(builtIn, pass))
        loaded().passes.insert(pass->getPassArgument());
  }
  return others;
}

void addPluginDialects(DialectRegistry &registry) {
  loaded().dialects.appendTo(registry);
}

bool isPluginPass(StringRef name) { return loaded().passes.contains(name); }

} // namespace irscope
