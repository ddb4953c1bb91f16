#include "tests/fuzz/Served.h"

#include "model/wire/Steps.h"
#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Wire.h"

namespace irscope::fuzz {

Served::Served() : Served(socketPair()) {}

Served::Served(std::array<int, 2> ends)
    : m_server(ends[0]), m_channel(ends[1]) {
  registerPassesOnce();
  serveRequests(m_server, m_timeline);
  m_thread = std::jthread([this] { m_server.serve(); });
}

wire::Message Served::ask(const wire::Message &request) {
  m_channel.send(request);
  while (std::optional<wire::Message> reply = m_channel.receive()) {
    if (reply->bytes.size() == 0)
      fault("the engine's reply is not sound");
    if (!reply->is<wire::HelloT>() && !reply->is<wire::ProgressT>())
      return std::move(*reply);
  }
  fault("the engine did not reply");
}

wire::Message Served::load(const std::string &file,
                           const std::string &pipeline) {
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>();
  request.source->files = {IRSCOPE_SOURCE "/" + file};
  request.source->pipeline = pipeline;
  request.source->data = "random";
  return ask(wire::Message::of(request));
}

Subject::Subject() {
  wire::Message loaded =
      engine.load("resources/lessons/models/skip_after_relu.pb", "int8");
  last = {wire::lastDone(loaded.as<wire::TimelineT>().value()), 0};
  snapshot = engine.ask(wire::Message::of(wire::GetSnapshotT{.step = last}))
                 .as<wire::SnapshotT>()
                 .value();
}

} // namespace irscope::fuzz
