#pragma once

// An input of the wire's targets is what arrives on the socket.

#include "model/wire/Channel.h"
#include "tests/fuzz/Tree.h"

namespace irscope::fuzz {

const Schema &wireSchema();
/// Of a table of that schema.
wire::Message messageOf(const Node &table);

/// The two ends of a new socket.
std::array<int, 2> socketPair();
std::string bytesOf(const wire::Message &message);
/// As many as a channel takes before it gives up.
std::vector<wire::Message> messagesIn(std::string_view bytes);

/// Changes a field of the first message; nothing if it is damaged.
std::optional<std::string> mutateMessage(std::string_view bytes, Dice &dice,
                                         std::span<const uint64_t> ids = {});

} // namespace irscope::fuzz
