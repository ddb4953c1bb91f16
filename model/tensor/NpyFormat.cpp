#include "model/tensor/NpyFormat.h"

#include <algorithm>
#include <filesystem>
#include <regex>

namespace irscope::npy {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
/// NumPy's own limit.
constexpr size_t kMaxHeaderSize = 10000;

constexpr std::pair<std::string_view, DType> kCodes[] = {
    {"f2", DType::F16},  {"f4", DType::F32},  {"f8", DType::F64},
    {"b1", DType::Bool}, {"i1", DType::I8},   {"i2", DType::I16},
    {"i4", DType::I32},  {"i8", DType::I64},  {"u1", DType::U8},
    {"u2", DType::U16},  {"u4", DType::U32},  {"u8", DType::U64},
    {"c8", DType::C64},  {"c16", DType::C128}};

/// The header is a Python literal, in which other writers space and quote as
/// they like. Each repetition is bounded, since std::regex recurses on it.
std::optional<Header> parseHeader(std::string text) {
  std::erase_if(text, [](char c) { return c >= '\t' && c <= ' '; });
  std::ranges::replace(text, '"', '\'');
  static const std::regex descr(R"('descr':(?:'([<>|=]?)([^']{0,32})'|\[))"),
      order(R"('fortran_order':(True|False))"),
      shape(R"('shape':\(((?:\d{1,18}L?,){0,64}(?:\d{1,18}L?)?)\))"),
      number(R"(\d{1,18})"), strings(R"([SU][1-9]\d{0,7})");
  std::smatch type, fortran, sizes;
  if (!std::regex_search(text, type, descr) ||
      !std::regex_search(text, fortran, order) ||
      !std::regex_search(text, sizes, shape))
    throw Error("its header is damaged");
  Header header{.bigEndian = type[1] == ">",
                .fortranOrder = fortran[1] == "True"};
  for (std::sregex_iterator size(sizes[1].first, sizes[1].second, number), end;
       size != end; ++size)
    header.shape.push_back(std::stoll(size->str()));

  std::string given = type.str(2);
  if (std::regex_match(given, strings)) {
    header.dtype = DType::String;
    header.isUnicode = given[0] == 'U';
    header.width = std::stoul(given.substr(1)) * (header.isUnicode ? 4 : 1);
    return header;
  }
  for (auto [code, dtype] : kCodes)
    if (given == code) {
      header.dtype = dtype;
      header.width = byteWidth(dtype);
      return header;
    }
  return std::nullopt;
}

void swapBytes(std::span<std::byte> bytes, size_t width) {
  for (size_t i = 0; i < bytes.size(); i += width)
    std::ranges::reverse(bytes.subspan(i, width));
}

std::string toUtf8(std::u32string_view text) try {
  return std::filesystem::path(text).string();
} catch (const std::filesystem::filesystem_error &) {
  throw Error("it holds text that is not Unicode");
}

Tensor unpadStrings(const Tensor &padded, const Header &header,
                    const Shape &shape) {
  struct Strings {
    std::vector<std::string> texts;
    std::vector<std::string_view> views;
  };
  auto strings = std::make_shared<Strings>();
  int64_t count = elementCount(shape);
  requireMemory(double(count) * 48, "its strings");
  for (int64_t i = 0; i < count; ++i) {
    size_t start = i * header.width;
    std::string text =
        header.isUnicode
            ? toUtf8({padded.values<char32_t>().data() + start / 4,
                      header.width / 4})
            : std::string(padded.values<char>().data() + start, header.width);
    strings->texts.push_back(text.erase(text.find_last_not_of('\0') + 1));
  }
  strings->views.assign(strings->texts.begin(), strings->texts.end());
  return Tensor::view(DType::String, shape, strings->views.data(), strings);
}

} // namespace

std::optional<Header> readHeader(const Read &read, uint64_t fileSize) {
  uint64_t offset = 0;
  auto next = [&](auto span) {
    if (span.size_bytes() > fileSize - offset)
      throw Error("it is cut short");
    read(offset, std::as_writable_bytes(span));
    offset += span.size_bytes();
  };
  char start[8] = {};
  next(std::span(start, std::min<uint64_t>(sizeof start, fileSize)));
  if (fileSize < sizeof start ||
      std::string_view(start, kMagic.size()) != kMagic)
    throw Error("it is not a NumPy .npy or .npz file");
  if (int version = uint8_t(start[6]); version < 1 || version > 3)
    throw Error("it has version " + std::to_string(version) +
                " of the .npy format, and irscope reads 1 to 3");
  uint16_t size[2] = {};
  next(std::span(size, start[6] == 1 ? 1 : 2));
  if (size[1] || size[0] > kMaxHeaderSize)
    throw Error("its header is too long");
  std::string text(size[0], ' ');
  next(std::span(text));

  std::optional<Header> header = parseHeader(text);
  if (!header)
    return header;
  header->dataOffset = offset;
  if (header->width &&
      elementCount(header->shape) > (fileSize - offset) / header->width)
    throw Error("it is cut short");
  return header;
}

Tensor readElements(const Read &read, const Header &header, int64_t first,
                    const Shape &shape) {
  DType dtype = header.dtype;
  Tensor tensor = dtype == DType::String
                      ? Tensor::allocate(DType::U8, {elementCount(shape),
                                                     int64_t(header.width)})
                      : Tensor::allocate(dtype, shape);
  std::span bytes = tensor.mutableValues<std::byte>();
  read(header.dataOffset + first * header.width, bytes);
  if (dtype == DType::String) {
    if (header.bigEndian && header.isUnicode)
      swapBytes(bytes, 4);
    return unpadStrings(tensor, header, shape);
  }
  if (dtype == DType::Bool)
    for (std::byte &byte : bytes)
      byte = std::byte(byte != std::byte(0));
  bool isComplex = dtype == DType::C64 || dtype == DType::C128;
  if (header.bigEndian)
    swapBytes(bytes, header.width / (isComplex ? 2 : 1));
  return tensor;
}

std::string headerBytes(DType dtype, const Shape &shape, size_t stringWidth) {
  const auto *code = std::ranges::find(
      kCodes, dtype, &std::pair<std::string_view, DType>::second);
  std::string text = "{'descr': '";
  if (dtype == DType::String && stringWidth)
    text += "|S" + std::to_string(stringWidth);
  else if (code != std::end(kCodes))
    text += (byteWidth(dtype) == 1 ? '|' : '<') + std::string(code->first);
  else
    throw Error(std::string(nameOf(dtype)) + " values cannot be saved as .npy");
  text += "', 'fortran_order': False, 'shape': (";
  for (int64_t size : shape)
    text += std::to_string(size) + ", ";
  text += ")}";
  // The data starts at a multiple of 64, after 10 bytes and a newline.
  text.append(63 - (text.size() + 10) % 64, ' ') += '\n';
  return std::string(kMagic) + '\1' + '\0' + char(text.size()) +
         char(text.size() >> 8) + text;
}

} // namespace irscope::npy
