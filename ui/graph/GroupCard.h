#pragma once

#include "model/layout/Outline.h"
#include "ui/graph/Card.h"

namespace irscope::graph {

/// The name of a scope, else what kind of group it is.
QString titleOf(const layout::Part &part);
/// Adds a row that counts each kind of change among the ops that a card hides.
void addChanges(Card &card, const std::vector<Card> &members);
/// The card of one part, or of several turns of a repeat.
Card makeGroupCard(std::span<const layout::Part> turns,
                   std::vector<Card> members);

} // namespace irscope::graph
