#include "ui/graph/SceneThread.h"

#include "ui/client/Priority.h"
#include "ui/graph/Draft.h"

#include <future>

namespace irscope::graph {
namespace {

/// Freeing a large scene takes several frames' time.
ScenePtr freedInBackground(ScenePtr scene) {
  const Scene *address = scene.get();
  return {address, [scene = std::move(scene)](const Scene *) mutable {
            QThreadPool::globalInstance()->start(
                [last = std::move(scene)]() mutable {
                  giveWayToWindow();
                  last.reset();
                });
          }};
}

std::future<std::shared_ptr<Scene>> startDraft(const SceneRequest &request) {
  auto task = std::make_shared<std::packaged_task<std::shared_ptr<Scene>()>>(
      std::bind_front(draftScene, request));
  auto draft = task->get_future();
  QThreadPool::globalInstance()->start([task] {
    giveWayToWindow();
    (*task)();
  });
  return draft;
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
    giveWayToWindow();
    std::vector<ScenePtr> scenes;
    QString error;
    try {
      // The later ones are drafted meanwhile.
      std::vector<std::future<std::shared_ptr<Scene>>> drafts;
      for (const SceneRequest &request : requests | std::views::drop(1))
        drafts.push_back(startDraft(request));
      scenes = {
          freedInBackground(makeScene(requests[0], previous.get(), stop))};
      for (auto &draft : drafts)
        scenes.push_back(freedInBackground(
            placeScene(draft.get(), scenes.back().get(), stop)));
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
