#include "model/wire/Programs.h"

#include "model/wire/Describe.h"

namespace irscope::wire {

std::string entryOfProgram(const SnapshotT &snapshot,
                           const std::string &chosen) {
  for (const auto &kind : snapshot.kinds)
    if (kind->name.starts_with("tf.") || kind->name.starts_with("tfl."))
      return "";
  auto isArgument = [&](uint32_t op) {
    return kindOf(snapshot, *snapshot.ops[op]).name == "input";
  };
  for (const std::string &name : chosen.empty()
                                     ? std::vector<std::string>{"main", "entry"}
                                     : std::vector{chosen})
    for (const auto &graph : snapshot.graphs)
      if (graph->parent < 0 && graph->name == name)
        return std::ranges::any_of(graph->ops, isArgument) ? "" : name;
  return "";
}

} // namespace irscope::wire
