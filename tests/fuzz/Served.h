#pragma once

#include "app/engine/Requests.h"

#include <thread>

namespace irscope::fuzz {

/// An engine on a thread of this process.
class Served {
public:
  Served();

  /// The reply, without the progress before it.
  wire::Message ask(const wire::Message &request);
  /// Gives the Timeline of one of the project's files, run on random data.
  wire::Message load(const std::string &file, const std::string &pipeline);

private:
  explicit Served(std::array<int, 2> ends);

  Timeline m_timeline;
  Server m_server;
  std::jthread m_thread;
  /// Last, since closing it is what ends the thread.
  wire::Channel m_channel;
};

/// The model that requests are about, quantized.
struct Subject {
  Subject();

  Served engine;
  wire::StepId last;
  wire::SnapshotT snapshot;
};

} // namespace irscope::fuzz
