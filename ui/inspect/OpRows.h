#pragma once

#include "ui/document/Document.h"
#include "ui/parts/Rows.h"
#include "ui/parts/Subject.h"

/// What the Op tab says of an op, from the frame and the timeline alone.
namespace irscope::inspection {

/// "tfl.conv_2d · f32 ?×32×32×16 → ?×16×16×32"
QString signatureOf(const Subject &subject);
/// A weight's row calls `showTensor`.
std::vector<Row> fieldRows(const Subject &subject,
                           const std::function<void(wire::Port)> &showTensor);
/// The ops of the input that it stands for.
std::vector<Row> sourceRows(const Subject &subject, Document &document);
/// The Python calls that made it, innermost first.
std::vector<Row> callStackRows(const Subject &subject);
std::vector<Row> refusalRows(const Subject &subject, Document &document);
/// Of a removed op: the op that took its place.
std::vector<Row> heirRows(const Subject &subject, Document &document);

} // namespace irscope::inspection
