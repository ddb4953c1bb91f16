#pragma once

class QWidget;

namespace irscope {

class Document;

/// Gives `panel` the commands that choose who runs the pipeline: the user's own
/// *-opt program, or irscope.
void addToolActions(Document &document, QWidget &panel);

} // namespace irscope
