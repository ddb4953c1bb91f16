#include "tests/fuzz/Wire.h"

#include "tests/fuzz/Target.h"

#include <sys/socket.h>
#include <unistd.h>

namespace irscope::fuzz {
namespace {

/// What a socket holds while nothing reads from it.
constexpr size_t kMostBytes = 1 << 16;

/// As wire::messageKind(), which only takes a type.
uint64_t kindOf(const flatbuffers::StructDef &table) {
  uint64_t hash = 0;
  for (char letter : "irscope.wire." + table.name + "T")
    hash = hash * 131 + letter;
  return hash;
}

} // namespace

const Schema &wireSchema() {
  static const Schema schema(
      {"model/wire/Requests.fbs", "model/wire/Bisect.fbs",
       "model/wire/Compare.fbs", "model/wire/Course.fbs",
       "model/wire/Explain.fbs", "model/wire/Extract.fbs", "model/wire/Run.fbs",
       "model/wire/Scales.fbs", "model/wire/Tensors.fbs"});
  return schema;
}

wire::Message messageOf(const Node &table) {
  std::string bytes = pack(table);
  auto *data = new uint8_t[bytes.size()];
  std::ranges::copy(bytes, data);
  return {kindOf(*table.kind),
          {nullptr, false, data, bytes.size(), data, bytes.size()}};
}

std::array<int, 2> socketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fault("cannot make a socket");
  return ends;
}

std::string bytesOf(const wire::Message &message) {
  uint64_t header[] = {message.kind, message.bytes.size()};
  return std::string(reinterpret_cast<char *>(header), sizeof header)
      .append(message.bytes.data(), message.bytes.data() + header[1]);
}

std::vector<wire::Message> messagesIn(std::string_view bytes) {
  auto [sender, receiver] = socketPair();
  std::ignore = write(sender, bytes.data(), std::min(bytes.size(), kMostBytes));
  close(sender);
  wire::Channel channel(receiver);
  std::vector<wire::Message> messages;
  while (std::optional<wire::Message> message = channel.receive())
    messages.push_back(std::move(*message));
  return messages;
}

std::optional<std::string> mutateMessage(std::string_view bytes, Dice &dice,
                                         std::span<const uint64_t> ids) {
  std::vector<wire::Message> messages = messagesIn(bytes);
  if (messages.empty())
    return std::nullopt;
  const auto &[kind, content] = messages.front();
  std::string_view buffer(reinterpret_cast<const char *>(content.data()),
                          content.size());
  for (const flatbuffers::StructDef *table : wireSchema().tables())
    if (kindOf(*table) == kind && !table->fixed &&
        wireSchema().verifies(buffer, *table)) {
      Node root = unpack(buffer, *table);
      mutateField(root, dice, ids);
      return bytesOf(messageOf(root));
    }
  return std::nullopt;
}

} // namespace irscope::fuzz
