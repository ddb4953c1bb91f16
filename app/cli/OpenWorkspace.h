#pragma once

#include "app/cli/Invocation.h"
#include "ui/workspace/Workspace.h"

namespace irscope {

class Engine;

/// Whether the command line's FILE is a workspace. Throws when others come
/// with it.
bool namesWorkspace(const Invocation &invocation);
/// Goes to the note that the command line names, and lets its other options
/// add to the workspace's or replace them.
void applyOptions(const Invocation &invocation, Workspace &workspace);
/// For a subcommand: replaces a workspace by the source and steps in it.
void unfoldWorkspace(Invocation &invocation, Engine &engine);

} // namespace irscope
