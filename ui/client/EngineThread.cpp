#include "ui/client/EngineThread.h"

#include "ui/client/Priority.h"

namespace irscope {

EngineThread::EngineThread() : m_thread([this] { serve(); }) {}

EngineThread::~EngineThread() {
  {
    std::lock_guard lock(m_mutex);
    m_stopping = true;
  }
  m_wake.notify_one();
  m_engine.shutDown();
  m_thread.join();
}

void EngineThread::follow(wire::LoadT timeline) {
  std::lock_guard lock(m_mutex);
  m_toFollow = std::move(timeline);
}

void EngineThread::enqueue(Topic topic, Work work, Deliver deliver) {
  m_awaited.insert_or_assign(
      topic, Awaited{++m_serial, topic.first, std::move(deliver)});
  {
    std::lock_guard lock(m_mutex);
    std::erase_if(m_queue,
                  [&](const Task &task) { return task.topic == topic; });
    m_queue.push_back({topic, m_serial, std::move(work)});
  }
  m_wake.notify_one();
}

void EngineThread::serve() {
  giveWayToWindow();
  for (;;) {
    std::unique_lock lock(m_mutex);
    m_wake.wait(lock, [&] { return m_stopping || !m_queue.empty(); });
    if (m_stopping)
      return;
    Task task = std::move(m_queue.front());
    m_queue.pop_front();
    if (auto timeline = std::exchange(m_toFollow, std::nullopt))
      m_engine.follow(std::move(*timeline));
    lock.unlock();

    std::optional<Fault> fault;
    try {
      task.work(m_engine);
    } catch (const Fault &thrown) {
      fault = thrown;
    } catch (const std::exception &thrown) {
      fault =
          Fault({.severity = wire::Severity::Error, .message = thrown.what()});
    }
    QMetaObject::invokeMethod(
        this,
        [this, topic = task.topic, serial = task.serial, fault] {
          finish(topic, serial, fault);
        },
        Qt::QueuedConnection);
  }
}

void EngineThread::finish(const Topic &topic, uint64_t serial,
                          const std::optional<Fault> &fault) {
  auto found = m_awaited.find(topic);
  if (found == m_awaited.end() || found->second.serial != serial)
    return;
  Awaited awaited = std::move(found->second);
  m_awaited.erase(found);
  if (awaited.context)
    awaited.deliver(fault ? &*fault : nullptr);
}

} // namespace irscope
