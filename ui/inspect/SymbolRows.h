#pragma once

#include "ui/document/Document.h"
#include "ui/parts/Rows.h"
#include "ui/parts/Subject.h"

/// Links from ops to the symbols that they name, and back.
namespace irscope::inspection {

std::vector<Row> referenceRows(const Subject &subject, Document &document);
/// The ops that name the subject, as they do a global.
std::vector<Row> userRows(const Subject &subject, Document &document);
/// The ops that name the function whose graph has this index.
std::vector<Row> callerRows(const wire::SnapshotT &snapshot, int graph,
                            Document &document);

} // namespace irscope::inspection
