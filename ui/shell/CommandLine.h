#pragma once

#include "model/wire/Timeline_generated.h"

#include <QString>

namespace irscope {

class Document;

/// A line for a POSIX shell that opens this source, from any folder.
QString commandLineOf(const wire::SourceT &source);
/// The same with the step, view and selection, and these tabs.
QString commandLineOf(const Document &document, int panel, int tab);

} // namespace irscope
