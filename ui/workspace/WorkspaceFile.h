#pragma once

#include "ui/workspace/Workspace.h"

/// The .irscope format, which docs/workspaces.md defines. Both throw Error.
namespace irscope {

inline constexpr int kWorkspaceVersion = 1;

bool isWorkspacePath(const std::string &path);
Workspace readWorkspace(const std::string &path);
/// Leaves the old file whole if it fails, and never replaces one that it could
/// not have read because it is newer.
void writeWorkspace(Workspace workspace, const std::string &path);

} // namespace irscope
