#include "passes/freeze/Passes.h"

#include "passes/freeze/Phases.h"

namespace irscope {

using namespace freeze;

PassSpec pruneGraphs() {
  return {"tf-executor-graph-pruning",
          "Remove the nodes of a TensorFlow graph that its outputs do not need",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{pruneGraph()}}};
          }};
}

PassSpec functionalizeControlFlow() {
  return {"tf-functionalize-control-flow",
          "Turn TensorFlow 1's Switch and Merge nodes into If and While ops",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {functionalize(), {{pruneGraph()}}};
          }};
}

PassSpec coarsenIslands() {
  return {"tf-executor-island-coarsening",
          "Merge the islands of a TensorFlow graph, which canonicalize then "
          "unwraps",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{mergeIslands()}}};
          }};
}

PassSpec executorToFunctional() {
  return {"tf-executor-to-functional-conversion",
          "Turn a TensorFlow graph into ops that run in order",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{unwrapGraph(), removeNoOp(), chooseBranch()}},
                    removeUnusedFunctions()};
          }};
}

PassSpec optimizeGlobalTensors() {
  return {"tf-saved-model-optimize-global-tensors",
          "Find the variables that the model never writes to",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{removeEmptyInitializer()}},
                    copySharedFunctions(),
                    markReadOnly()};
          }};
}

PassSpec freezeGlobalTensors() {
  return {"tf-saved-model-freeze-global-tensors",
          "Replace read-only variables with constants, and the others with "
          "TFLite's",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {copySharedFunctions(), freezeVariables()};
          }};
}

PassSpec inlineCalls() {
  return {"tf-inline-calls",
          "Replace each call with the ops of its function",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {removeUnusedFunctions(), inlineAll()};
          }};
}

} // namespace irscope
