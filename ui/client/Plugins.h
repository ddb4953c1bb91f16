#pragma once

#include "model/wire/Plugin.h"

#include <vector>

namespace irscope {

/// Has every engine load these from now on. It tries each, and throws Error for
/// one that cannot be loaded. Call it before any other thread starts.
void usePlugins(const std::vector<wire::Plugin> &plugins);

std::vector<wire::Plugin> pluginsInUse();
/// The file name of the plugin that has this pass or pipeline; else empty.
std::string pluginOfPass(const std::string &name);

/// For a new engine. Throws Error when a plugin has been built again, since
/// that engine would not agree with the others.
std::vector<std::string> pluginFlags();

} // namespace irscope
