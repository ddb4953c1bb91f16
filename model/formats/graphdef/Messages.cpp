#include "model/formats/graphdef/Messages.h"

#include "model/formats/MapFile.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

namespace irscope::graphdef {
namespace {

/// The depth that the binary parser allows.
constexpr int kDeepestMessage = 100;

llvm::StringRef withoutByteOrderMark(llvm::StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  return text;
}

struct FirstFault final : google::protobuf::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  void AddError(int atLine, int atColumn, const std::string &text) override {
    noteError(atLine, atColumn, text);
  }
  void AddWarning(int atLine, int atColumn, const std::string &text) override {
    noteWarning(atLine, atColumn, text);
  }
#else
  void RecordError(int atLine, int atColumn, absl::string_view text) override {
    noteError(atLine, atColumn, std::string(text));
  }
  void RecordWarning(int atLine, int atColumn,
                     absl::string_view text) override {
    noteWarning(atLine, atColumn, std::string(text));
  }
#endif

  void noteError(int atLine, int atColumn, const std::string &text) {
    if (!message.empty())
      return;
    line = atLine + 1;
    column = atColumn + 1;
    message = text;
  }

  /// Unknown fields are skipped, except in the messages of which irscope knows
  /// every field. There it is a slip of the hand, which would change the model.
  void noteWarning(int atLine, int atColumn, const std::string &text) {
    llvm::SmallVector<llvm::StringRef> quoted;
    llvm::StringRef(text).split(quoted, '"');
    if (quoted.size() > 3 &&
        llvm::is_contained({"Array", "Callee", "Dim", "Graph", "List",
                            "NamedValue", "Node", "Sizes", "Value"},
                           quoted[1].rsplit('.').second))
      noteError(atLine, atColumn,
                "there is no field '" + quoted[3].str() + "' here");
  }

  int line = 0, column = 0;
  std::string message;
};

} // namespace

void blame(const llvm::Twine &subject, const std::function<void()> &work,
           mlir::LocationAttr place) {
  try {
    work();
  } catch (const PlacedError &error) {
    throw PlacedError((subject + " " + error.what()).str(), error.place);
  } catch (const Error &error) {
    std::string message = (subject + " " + error.what()).str();
    if (place)
      throw PlacedError(message, place);
    throw Error(message);
  }
}

std::shared_ptr<llvm::MemoryBuffer> mapFile(const std::string &path) {
  auto file = mapInput(path);
  if (!file)
    throw Error("cannot read " + path + ": " + toString(file.takeError()));
  return std::move(*file);
}

bool startsWithField(llvm::StringRef bytes,
                     llvm::ArrayRef<llvm::StringRef> fields) {
  llvm::StringRef text = withoutByteOrderMark(bytes).ltrim();
  while (text.starts_with("#"))
    text = text.split('\n').second.ltrim();
  llvm::StringRef name =
      text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  return llvm::is_contained(fields, name) &&
         text.drop_front(name.size()).ltrim().find_first_of("{:<") == 0;
}

void parseText(const llvm::MemoryBuffer &file, google::protobuf::Message &into,
               mlir::MLIRContext *context) {
  llvm::StringRef text = withoutByteOrderMark(file.getBuffer());
  if (text.size() > INT_MAX)
    throw Error("the text is over 2 GB, which protobuf cannot read");
  google::protobuf::io::ArrayInputStream input(text.data(), int(text.size()));
  FirstFault fault;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&fault);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kDeepestMessage);
  if (!parser.Parse(&input, &into) || !fault.message.empty())
    throw PlacedError(fault.message, mlir::FileLineColLoc::get(
                                         context, file.getBufferIdentifier(),
                                         fault.line, fault.column));
}

bool parseBinary(llvm::StringRef bytes, google::protobuf::Message &into) {
  return bytes.size() <= INT_MAX &&
         into.ParseFromArray(bytes.data(), int(bytes.size()));
}

} // namespace irscope::graphdef
