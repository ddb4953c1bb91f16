#pragma once

#include "model/wire/Timeline_generated.h"
#include "ui/shell/EntryList.h"

/// The files that were open lately, each with its pipeline and data.
namespace irscope {

/// Unsaved notes, then the latest first, without those that are gone.
std::vector<wire::SourceT> recentSources();
void rememberSource(const wire::SourceT &source);
void rememberWorkspace(const QString &path);
void forgetSources();
/// Its names; its pipeline and data; and its folder.
Entry entryFor(const wire::SourceT &source);

} // namespace irscope
