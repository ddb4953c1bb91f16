#pragma once

#include "ui/graph/Scene.h"

/// The two halves of makeScene().
namespace irscope::graph {

/// A scene's cards and edges, which depend on no other scene.
std::shared_ptr<Scene> draftScene(const SceneRequest &request);
/// Gives a draft its geometry. Null only when stopped.
ScenePtr placeScene(std::shared_ptr<Scene> scene, const Scene *previous,
                    const std::stop_token &stop);

} // namespace irscope::graph
