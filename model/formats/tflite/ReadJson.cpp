#include "model/formats/tflite/Json.h"

#include "model/formats/tflite/Builtins.h"
#include "model/formats/tflite/JsonWeights.h"
#include "model/formats/tflite/Tflite.h"

#include <flatbuffers/idl.h>

using namespace mlir;

namespace irscope {
namespace {

/// The parser's message is "line: column: error: cause".
void reportParseError(StringRef message, StringRef fileName,
                      MLIRContext &context) {
  unsigned line = 0, column = 0;
  message.consume_front("error:");
  message = message.ltrim();
  if (!message.consumeInteger(10, line) && message.consume_front(": "))
    message.consumeInteger(10, column);
  message.consume_front(": error: ");
  emitError(FileLineColLoc::get(&context, fileName, line, column))
      << "cannot read this JSON as a TFLite model: " << message.take_front(200);
}

/// flatc prints the offset of a buffer after the flatbuffer, and not its bytes.
std::optional<std::string> partLeftOut(const tflite::schema::Model &model) {
  for (size_t i = 0; i < tflite::sizeOf(model.buffers()); ++i)
    if (model.buffers()->Get(i)->offset() > 1)
      return "buffer " + std::to_string(i);
  for (size_t i = 0; i < tflite::sizeOf(model.subgraphs()); ++i) {
    const auto *operators = model.subgraphs()->Get(i)->operators();
    for (size_t op = 0; op < tflite::sizeOf(operators); ++op)
      if (operators->Get(op)->large_custom_options_offset() > 1)
        return "the custom options of op " + std::to_string(op);
  }
  return std::nullopt;
}

/// Null after an error diagnostic.
std::unique_ptr<llvm::MemoryBuffer> compile(const llvm::MemoryBuffer &file,
                                            MLIRContext &context) {
  Location nowhere = UnknownLoc::get(&context);
  if (size_t at = file.getBuffer().find('\0'); at != StringRef::npos) {
    emitError(nowhere) << "the JSON is damaged: byte " << at << " is zero";
    return nullptr;
  }
  flatbuffers::IDLOptions options;
  options.allow_non_utf8 = true;
  options.no_warnings = true;
  // Or -0.0 would be left out as equal to the default.
  options.force_defaults = true;
  flatbuffers::Parser parser(options);
  parser.Deserialize(&tflite::reflectedSchema());
  tflite::JsonWeights weights(file.getBuffer());
  // Not Parse(), which also takes a schema and opens the files that it
  // includes.
  if (!parser.ParseJson(weights.rest().c_str())) {
    reportParseError(parser.error_, file.getBufferIdentifier(), context);
    return nullptr;
  }
  std::unique_ptr<llvm::MemoryBuffer> binary = weights.restore(
      {reinterpret_cast<char *>(parser.builder_.GetBufferPointer()),
       parser.builder_.GetSize()});
  if (!binary)
    emitError(nowhere) << "the JSON form of a model cannot hold over 2 GB";
  return binary;
}

} // namespace

bool looksLikeJson(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  for (;;) {
    text = text.ltrim();
    if (text.consume_front("//"))
      text = text.split('\n').second;
    else if (text.consume_front("/*"))
      text = text.split("*/").second;
    else
      return text.starts_with("{") && !text.starts_with("{-#");
  }
}

OwningOpRef<ModuleOp> readTfliteJson(const llvm::MemoryBuffer &file,
                                     MLIRContext &context) {
  std::unique_ptr<llvm::MemoryBuffer> binary = compile(file, context);
  if (!binary)
    return nullptr;
  if (std::optional<std::string> part =
          partLeftOut(*tflite::schema::GetModel(binary->getBufferStart()))) {
    emitError(UnknownLoc::get(&context))
        << "this JSON lacks the data of " << *part
        << ", which followed the flatbuffer; open the .tflite file instead";
    return nullptr;
  }
  return readTflite(std::move(binary), context);
}

} // namespace irscope
