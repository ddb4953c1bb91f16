#include "ui/graph/SceneThread.h"

namespace irscope::graph {
namespace {

/// Freeing a large scene takes several frames' time.
ScenePtr freedInBackground(ScenePtr scene) {
  const Scene *address = scene.get();
  return {address, [scene = std::move(scene)](const Scene *) mutable {
            QThreadPool::globalInstance()->start(
                [last = std::move(scene)]() mutable { last.reset(); });
          }};
}

} // namespace

SceneThread::SceneThread() {
  m_pool.setMaxThreadCount(1);
  m_pool.setExpiryTimeout(-1);
}

SceneThread::~SceneThread() {
  m_current.request_stop();
  m_pool.waitForDone();
}

void SceneThread::order(std::vector<SceneRequest> requests, ScenePtr previous,
                        Done done) {
  std::exchange(m_current, {}).request_stop();
  m_pool.clear();
  m_pool.start([=, this, stop = m_current.get_token()] {
    std::vector<ScenePtr> scenes;
    QString error;
    try {
      for (const SceneRequest &request : requests)
        scenes.push_back(freedInBackground(makeScene(
            request, (scenes.empty() ? previous : scenes.back()).get(), stop)));
    } catch (const std::exception &fault) {
      scenes.clear();
      error = fault.what();
    }
    QMetaObject::invokeMethod(this, [=] {
      if (!stop.stop_requested())
        done(scenes, error);
    });
  });
}

} // namespace irscope::graph
