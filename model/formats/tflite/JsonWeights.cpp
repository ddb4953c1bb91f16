#include "model/formats/tflite/JsonWeights.h"

#include "model/formats/tflite/Builtins.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using flatbuffers::uoffset_t;
using llvm::StringRef;

namespace irscope::tflite {
namespace {

constexpr size_t kFewestTaken = 64;
constexpr uint64_t kAlignment = 16;

/// Gives `take` each byte of "1, 2, 3]", and returns the length before the
/// bracket. Nothing for any other spelling, which is left to the parser.
template <class Take>
std::optional<size_t> readBytes(StringRef text, Take take) {
  size_t at = 0;
  auto skipSpace = [&] {
    while (at < text.size() && llvm::isSpace(text[at]))
      ++at;
  };
  for (;; ++at) {
    skipSpace();
    unsigned value = 0;
    size_t start = at;
    for (; at < text.size() && llvm::isDigit(text[at]) && value < 256; ++at)
      value = 10 * value + (text[at] - '0');
    bool isByte = at > start && value < 256;
    skipSpace();
    if (!isByte || at == text.size() || (text[at] != ',' && text[at] != ']'))
      return std::nullopt;
    take(char(value));
    if (text[at] == ']')
      return at;
  }
}

/// Of the comment, string, word or other character that the text begins with.
size_t tokenLength(StringRef text) {
  if (text.starts_with("//"))
    return text.find('\n');
  if (text.starts_with("/*"))
    return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.front() != '"' && text.front() != '\'')
    return std::max<size_t>(
        text.find_if_not([](char c) { return llvm::isAlnum(c) || c == '_'; }),
        1);
  size_t at = 1;
  while (at < text.size() && text[at] != text.front())
    at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

} // namespace

// A text cannot hold its own hash, so no real buffer is taken for a mark.
JsonWeights::JsonWeights(StringRef json) : m_key(llvm::xxh3_64bits(json)) {
  // The last three tokens, without white space.
  std::array<StringRef, 3> last;
  while (!json.empty()) {
    StringRef token = json.take_front(tokenLength(json));
    json = json.drop_front(token.size());
    m_rest += token;
    if (llvm::isSpace(token.front()))
      continue;
    last = {last[1], last[2], token};
    if (token == "[" && last[1] == ":" && last[0].trim("\"'") == "data")
      takeArray(json);
  }
}

void JsonWeights::takeArray(StringRef &json) {
  size_t size = 0;
  std::optional<size_t> length = readBytes(json, [&](char) { ++size; });
  if (!length || size < kFewestTaken)
    return;
  for (uint8_t byte : std::bit_cast<std::array<uint8_t, sizeof(Mark)>>(
           Mark{m_key, m_arrays.size()}))
    m_rest += std::to_string(byte) + ",";
  m_rest.append(json.take_front(*length).count('\n'), '\n');
  m_arrays.push_back({json, size});
  json = json.drop_front(*length);
}

std::unique_ptr<llvm::MemoryBuffer>
JsonWeights::restore(StringRef flatbuffer) const {
  // Each array follows its length, after the tables.
  std::vector<uint64_t> starts;
  uint64_t end = flatbuffer.size();
  for (const Array &array : m_arrays) {
    starts.push_back(llvm::alignTo(end + sizeof(uoffset_t), kAlignment));
    end = starts.back() + array.size;
  }
  auto file = end < FLATBUFFERS_MAX_BUFFER_SIZE
                  ? llvm::WritableMemoryBuffer::getNewMemBuffer(end)
                  : nullptr;
  if (!file)
    return nullptr;
  char *bytes = file->getBufferStart();
  llvm::copy(flatbuffer, bytes);
  const auto *buffers = schema::GetModel(bytes)->buffers();
  for (size_t index = 0; index < sizeOf(buffers); ++index) {
    const schema::Buffer *buffer = buffers->Get(index);
    Mark mark{};
    if (sizeOf(buffer->data()) != sizeof mark)
      continue;
    std::memcpy(&mark, buffer->data()->data(), sizeof mark);
    if (mark[0] != m_key)
      continue;
    char *to = bytes + starts[mark[1]], *length = to - sizeof(uoffset_t);
    auto *field = const_cast<char *>(reinterpret_cast<const char *>(
        reinterpret_cast<const flatbuffers::Table *>(buffer)->GetAddressOf(
            schema::Buffer::VT_DATA)));
    flatbuffers::WriteScalar<uoffset_t>(field, length - field);
    flatbuffers::WriteScalar<uoffset_t>(length, m_arrays[mark[1]].size);
    readBytes(m_arrays[mark[1]].text, [&](char byte) { *to++ = byte; });
  }
  return file;
}

} // namespace irscope::tflite
