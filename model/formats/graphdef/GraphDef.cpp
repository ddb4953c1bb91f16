#include "model/formats/graphdef/GraphDef.h"

#include "model/formats/graphdef/Import.h"
#include "model/formats/graphdef/Main.h"
#include "model/formats/graphdef/Messages.h"
#include "model/source/Companions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <google/protobuf/io/coded_stream.h>

namespace irscope {
namespace {

using namespace graphdef;

/// A field that is written with its length, as a message or a name is.
struct Field {
  int number = 0;
  uint64_t length = 0;
  /// Shorter than `length` when the file ends early.
  llvm::StringRef bytes;
};

/// Takes the next field off `bytes`, if it is of that kind.
std::optional<Field> takeField(llvm::StringRef &bytes) {
  google::protobuf::io::CodedInputStream input(
      bytes.bytes_begin(), std::min<size_t>(bytes.size(), INT_MAX));
  uint32_t tag = input.ReadTag();
  Field field{int(tag >> 3)};
  if ((tag & 7) != 2)
    return {};
  if (!input.ReadVarint64(&field.length))
    field.length = UINT64_MAX;
  llvm::StringRef rest = bytes.substr(input.CurrentPosition());
  field.bytes = rest.take_front(field.length);
  bytes = rest.substr(field.bytes.size());
  return field;
}

/// The name with which a node's bytes begin, or nothing.
llvm::StringRef leadingName(llvm::StringRef node) {
  auto name = takeField(node);
  return name && name->number == Node::kNameFieldNumber ? name->bytes : "";
}

/// Finds where the parse failed, which protobuf does not tell.
std::string describeDamage(llvm::StringRef bytes) {
  if (bytes.size() > INT_MAX)
    return "the file is over 2 GB, which no GraphDef can be";
  for (llvm::StringRef rest = bytes; auto field = takeField(rest);) {
    bool isNode = field->number == Graph::kNodeFieldNumber;
    std::string place =
        isNode ? "node '" +
                     leadingName(field->bytes).take_while(llvm::isPrint).str() +
                     "'"
               : "the part after the nodes";
    if (field->bytes.size() < field->length)
      return llvm::formatv(
          "the file is cut short: it ends after {0} bytes, inside {1}",
          bytes.size(), place);
    if (isNode && !Node().ParseFromArray(field->bytes.data(), field->length))
      return "the file is damaged in " + place +
             ", or nests messages there over 100 deep, which is the limit";
  }
  return "the file is damaged, or is not a GraphDef";
}

bool isTextForm(llvm::StringRef bytes) {
  return startsWithField(
      bytes, {"debug_info", "library", "node", "version", "versions"});
}

} // namespace

bool looksLikeGraphDef(llvm::StringRef bytes) {
  if (isTextForm(bytes))
    return true;
  auto node = takeField(bytes);
  // A few writers put the library or the versions first.
  while (node && llvm::is_contained(
                     {Graph::kLibraryFieldNumber, Graph::kVersionsFieldNumber},
                     node->number))
    node = takeField(bytes);
  if (!node || node->number != Graph::kNodeFieldNumber)
    return false;
  // Text that begins with blank lines has the same first bytes.
  auto name = takeField(node->bytes);
  if (!name || name->number != Node::kNameFieldNumber ||
      name->length >= node->length ||
      !llvm::all_of(name->bytes, llvm::isPrint) || name->bytes.contains(' '))
    return false;
  auto op = takeField(node->bytes);
  return op ? op->number == Node::kOpFieldNumber
            : node->bytes.empty() && bytes.empty();
}

mlir::OwningOpRef<mlir::ModuleOp> readGraphDef(const llvm::MemoryBuffer &file,
                                               mlir::MLIRContext &context,
                                               const ReadOptions &options) {
  return importModule(context, [&](mlir::ModuleOp module) {
    google::protobuf::Arena arena;
    Graph &graph = *Graph::default_instance().New(&arena);
    if (isTextForm(file.getBuffer()))
      parseText(file, graph, &context);
    else if (!parseBinary(file.getBuffer(), graph))
      throw Error(describeDamage(file.getBuffer()));

    Facts facts{
        readOrigins(context, graph, options.debugInfo,
                    debugFileOfGraph(file.getBufferIdentifier().str()))};
    Cut cut{.outputs = options.outputNodes, .shapes = options.inputShapes};
    for (const std::string &name : options.inputNodes)
      cut.inputs.push_back({name});
    addGraph(module, graph, facts, std::move(cut));
  });
}

} // namespace irscope
