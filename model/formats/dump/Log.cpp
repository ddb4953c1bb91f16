#include "model/formats/dump/Log.h"

#include "model/formats/PlainText.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

using llvm::StringRef;

namespace irscope::dump {
namespace {

constexpr size_t kLongestComplaint = 4000;
constexpr StringRef kMark = " IR Dump ";

/// What LLVM, the C library, Python and shells say of a process that dies.
constexpr StringRef kCrashSigns[] = {"PLEASE submit a bug report",
                                     "Stack dump",
                                     "LLVM ERROR",
                                     "UNREACHABLE executed",
                                     "Assertion `",
                                     "Assertion failed",
                                     "Check failed",
                                     "terminate called",
                                     "Fatal Python error",
                                     "Segmentation fault",
                                     "core dumped",
                                     "Aborted",
                                     "Sanitizer:"};

StringRef lineAround(StringRef text, size_t at) {
  return text.slice(text.rfind('\n', at) + 1, text.find('\n', at));
}

/// From the first line that has one of `signs`; empty when none has.
std::string fromFirstOf(StringRef text, llvm::ArrayRef<StringRef> signs) {
  size_t first = StringRef::npos;
  for (StringRef sign : signs)
    first = std::min(first, text.find(sign));
  if (first == StringRef::npos)
    return "";
  std::string found =
      text.substr(text.rfind('\n', first) + 1, kLongestComplaint).trim().str();
  llvm::erase(found, '\r');
  return found;
}

/// "// -----// IR Dump After CSE Failed (cse) ('func.func' operation: @f) …".
/// After MLIR 22, "CSE (cse)" is written "CSE: cse{options}".
std::optional<Print> readHeader(StringRef line) {
  auto [lead, words] = line.split(kMark);
  // A header within a comment is a test's expectation.
  if (!(lead.consume_back("// -----//") || lead.consume_back("// ***") ||
        lead.consume_back("***")) ||
      lead.contains("//"))
    return std::nullopt;
  Print print{.when = Print::After, .stamp = lead.str()};
  if (words.consume_front("Before "))
    print.when = Print::Before;
  else if (!words.consume_front("After "))
    return std::nullopt;
  words = words.split(" //-----").first.split(" ***").first.rtrim();

  auto [named, scope] = words.rsplit(" ('");
  print.target = scope.split(": @").second.rtrim(')').trim('"');
  bool hasFailed = named.consume_back(" Failed");
  if (auto [name, pipeline] = named.split(": "); !pipeline.empty()) {
    named = name;
    print.argument = pipeline.split('{').first;
  } else if (auto [name, argument] = named.rsplit(" (");
             argument.consume_back(")") && !argument.contains(' ')) {
    named = name;
    print.argument = argument;
  }
  if (named.consume_back(" Failed") || hasFailed)
    print.when = Print::AfterFailure;
  print.pass = named;
  return print;
}

StringRef restOf(StringRef text, const Print &print) {
  return bodyOf(text, print.stamp, Weights::SetAside).rest;
}

class LogReader {
public:
  LogReader(const Member &file, StringRef text, Dump &into)
      : m_file(file), m_text(text), m_dump(into), m_first(into.prints.size()) {}

  void run() {
    StringRef rest = m_text;
    rest.consume_front("\xef\xbb\xbf");
    m_open = rest;
    while (const void *found =
               memmem(rest.data(), rest.size(), kMark.data(), kMark.size())) {
      StringRef line =
          lineAround(rest, static_cast<const char *>(found) - rest.data());
      rest = rest.substr(line.end() - rest.begin() + 1);
      if (std::optional<Print> print = readHeader(line)) {
        m_open = m_open.take_front(line.begin() - m_open.begin());
        if (print->when == Print::AfterFailure)
          print->complaint = fromFirstOf(
              isOpen() ? restOf(m_open, m_dump.prints.back()) : m_open,
              {"error:"});
        close();
        open(std::move(*print), rest);
      }
    }
    if (isOpen()) {
      close();
      readEnding();
    }
  }

private:
  bool isOpen() const { return m_dump.prints.size() > m_first; }

  void open(Print print, StringRef text) {
    m_lines += std::count(m_counted, text.begin(), '\n');
    m_counted = text.begin();
    print.file = m_file.name;
    print.linesBefore = m_lines;
    m_dump.prints.push_back(std::move(print));
    m_open = text;
  }

  void close() {
    if (!isOpen())
      return;
    Print &print = m_dump.prints.back();
    print.text = m_file.bytes.of(m_open, m_text);
    print.head = headOf(m_open, print.stamp);
    if (print.target.empty())
      print.target = print.head.symbol;
  }

  void readEnding() {
    const Print &last = m_dump.prints.back();
    Body body = bodyOf(m_open, last.stamp, Weights::SetAside);
    m_dump.isLastBroken = !body.isClosed;
    bool hasOutput = body.isClosed && headOf(body.rest, last.stamp).isModule();
    std::vector<StringRef> signs(std::begin(kCrashSigns),
                                 std::end(kCrashSigns));
    // Within a pass, an error that no output follows has ended the run too.
    if (last.when == Print::Before && !hasOutput)
      signs.emplace_back("error:");
    m_dump.crash = fromFirstOf(body.rest, signs);
    if (hasOutput && m_dump.crash.empty()) {
      open({.when = Print::Result, .stamp = last.stamp}, body.rest);
      close();
    }
  }

  const Member &m_file;
  StringRef m_text;
  Dump &m_dump;
  size_t m_first;
  /// From the last header on.
  StringRef m_open;
  const char *m_counted = m_text.begin();
  unsigned m_lines = 0;
};

} // namespace

llvm::Error readLog(const Member &file, Dump &into) {
  auto buffer = file.bytes.read();
  if (!buffer)
    return buffer.takeError();
  StringRef text = (*buffer)->getBuffer();
  if (text.take_front(4096).contains('\0') && !isUtf16(text))
    return llvm::Error::success();
  std::optional<std::string> plain = plainText(text);
  if (!plain) {
    LogReader(file, text, into).run();
    return llvm::Error::success();
  }
  // Prints are read again later, by their place in a file.
  auto copy = ScratchFile::holding(*plain);
  if (!copy)
    return copy.takeError();
  into.scratch.push_back(*copy);
  LogReader({file.name, {(*copy)->path(), 0, plain->size()}}, *plain, into)
      .run();
  return llvm::Error::success();
}

} // namespace irscope::dump
