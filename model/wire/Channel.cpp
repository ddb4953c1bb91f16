#include "model/wire/Channel.h"

#include "model/wire/Sound.h"

#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

namespace irscope::wire {
namespace {

struct Header {
  uint64_t kind;
  uint64_t size;
};

/// `move(offset)` transfers some of the bytes from there on.
template <class Move> bool transfer(size_t size, Move move) {
  for (size_t done = 0; done < size;) {
    ssize_t moved = move(done);
    if (moved > 0)
      done += moved;
    else if (moved == 0 || errno != EINTR)
      return false;
  }
  return true;
}

bool sendAll(int socket, const void *data, size_t size) {
  return transfer(size, [&](size_t at) {
    return ::send(socket, static_cast<const char *>(data) + at, size - at,
                  MSG_NOSIGNAL);
  });
}

bool receiveAll(int socket, void *data, size_t size) {
  return transfer(size, [&](size_t at) {
    return ::recv(socket, static_cast<char *>(data) + at, size - at, 0);
  });
}

} // namespace

Channel::~Channel() { ::close(m_socket); }

bool Channel::send(const Message &message) const {
  Header header{message.kind, message.bytes.size()};
  return sendAll(m_socket, &header, sizeof header) &&
         sendAll(m_socket, message.bytes.data(), header.size);
}

std::optional<Message> Channel::receive() const {
  Header header{};
  if (!receiveAll(m_socket, &header, sizeof header) ||
      header.size >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return std::nullopt;
  auto *data = new (std::nothrow) uint8_t[header.size];
  if (!data)
    return std::nullopt;
  Message message{header.kind,
                  {nullptr, false, data, header.size, data, header.size}};
  if (!receiveAll(m_socket, data, header.size))
    return std::nullopt;
  // Without its bytes it is as damaged as one that does not verify.
  if (!isSound(message))
    message.bytes = {};
  return message;
}

} // namespace irscope::wire
