#pragma once

#include "ui/graph/Scene.h"

class QIODevice;

namespace irscope::graph {

/// For Graphviz to lay out. Each box is a cluster.
void writeDot(QIODevice &device, const Diagram &diagram,
              const RewriteNote &note);

} // namespace irscope::graph
