// A GraphDef, binary or text.

#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Lower.h"
#include "tests/fuzz/MutateMessage.h"

#include "llvm/Support/xxhash.h"

#include <google/protobuf/text_format.h>

using google::protobuf::TextFormat;

namespace irscope::fuzz {

std::string mutate(std::string bytes, Dice &dice) {
  graphdef::Graph graph;
  if (!graph.ParseFromString(bytes) &&
      !TextFormat::ParseFromString(bytes, &graph))
    return mutateText(std::move(bytes), dice);
  if (dice.oneIn(10)) {
    std::ignore = TextFormat::PrintToString(graph, &bytes);
    return mutateText(std::move(bytes), dice);
  }
  if (dice.oneIn(10))
    return mutateBytes(graph.SerializeAsString());
  mutateGraph(graph, dice);
  return graph.SerializeAsString();
}

void testOne(std::string_view bytes) {
  Dice dice(llvm::xxh3_64bits(bytes));
  if (dice.oneIn(32))
    return useBytes(bytes);
  // The user may cut the graph anywhere.
  ReadOptions options;
  if (graphdef::Graph graph; dice.oneIn(4) &&
                             graph.ParseFromArray(bytes.data(), bytes.size()) &&
                             !graph.node().empty())
    (dice.oneIn(2) ? options.inputNodes
                   : options.outputNodes) = {dice.pick(graph.node()).name()};
  useAndLower(readModel(llvm::MemoryBuffer::getMemBufferCopy(bytes), context(),
                        options),
              dice.below(3));
}

} // namespace irscope::fuzz
