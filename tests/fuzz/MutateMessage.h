#pragma once

#include "model/formats/graphdef/Graph.pb.h"
#include "tests/fuzz/Mutator.h"

namespace irscope::fuzz {

/// Changes, drops or repeats one field, at any depth. A new name or inner
/// message is one that the same field has elsewhere.
void mutateMessage(google::protobuf::Message &message, Dice &dice);

/// The same, or a slip in the wiring of the graph or of one of its functions.
void mutateGraph(graphdef::Graph &graph, Dice &dice);

} // namespace irscope::fuzz
