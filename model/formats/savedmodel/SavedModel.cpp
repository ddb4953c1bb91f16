#include "model/formats/savedmodel/SavedModel.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/formats/graphdef/Import.h"
#include "model/formats/graphdef/Main.h"
#include "model/formats/graphdef/Messages.h"
#include "model/formats/savedmodel/Variables.h"
#include "model/source/Companions.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope {
namespace {

using namespace graphdef;
using namespace savedmodel;

constexpr llvm::StringRef kDefaultSignature = "serving_default";
constexpr llvm::StringLiteral kIndexPath = "tf_saved_model.index_path";

bool isTextForm(llvm::StringRef bytes) {
  return startsWithField(bytes, {"meta_graphs", "saved_model_schema_version"});
}

MetaGraph &servingGraph(Model &model) {
  if (model.meta_graphs().empty())
    throw Error("the SavedModel holds no graph");
  for (MetaGraph &meta : *model.mutable_meta_graphs())
    if (llvm::is_contained(meta.meta_info_def().tags(), "serve"))
      return meta;
  return *model.mutable_meta_graphs(0);
}

/// Null when the outputs are chosen by hand, and no signature stands out.
const MetaGraph::NamedEntry *chooseSignature(const MetaGraph &meta,
                                             const ReadOptions &options) {
  std::map<llvm::StringRef, const MetaGraph::NamedEntry *> offered;
  for (const MetaGraph::NamedEntry &entry : meta.signature_def())
    if (!entry.key().starts_with("__saved_model_"))
      offered[entry.key()] = &entry;
  bool isAsked = !options.signature.empty();
  if (auto found = offered.find(isAsked ? llvm::StringRef(options.signature)
                                        : kDefaultSignature);
      found != offered.end())
    return found->second;
  if (!isAsked && offered.size() == 1)
    return offered.begin()->second;
  if (!isAsked && !options.outputNodes.empty())
    return nullptr;
  if (offered.empty())
    throw Error("the SavedModel has no signatures: save it with signatures=, "
                "or name its outputs with --outputs");
  throw Error((isAsked ? "it has no signature '" + options.signature + "'"
                       : "it has no default signature") +
              "; --signature takes " +
              llvm::join(llvm::make_first_range(offered), ", "));
}

/// An export may leave out the attributes that have their default value.
void restoreDefaults(Graph &graph, const Facts &facts) {
  forEachNode(graph, [&](Node &node) {
    if (const Signature *kind = facts.kinds.lookup(node.op()))
      for (const Signature::Attribute &attribute : kind->attr())
        if (attribute.has_default_value() &&
            !findValue(node.attr(), attribute.name())) {
          NamedValue &entry = *node.add_attr();
          entry.set_key(attribute.name());
          *entry.mutable_value() = attribute.default_value();
        }
  });
}

/// A signature's inputs or outputs, in the order of their keys.
using Ports = std::map<std::string, const Entry::Tensor *>;

Ports portsOf(const google::protobuf::RepeatedPtrField<Entry::Port> &listed) {
  Ports ports;
  for (const Entry::Port &port : listed) {
    if (port.value().name().empty())
      throw Error("the signature's '" + port.key() +
                  "' is a sparse or ragged tensor, which TFLite does not have");
    ports[port.key()] = &port.value();
  }
  return ports;
}

/// The user may call a tensor by its key.
std::string tensorCalled(const Ports &ports, llvm::StringRef name) {
  auto found = ports.find(name.str());
  return found == ports.end() ? name.str() : found->second->name();
}

Cut cutOf(mlir::Builder builder, const Ports &inputs, const Ports &outputs,
          const ReadOptions &options) {
  Cut cut;
  for (const std::string &name : options.inputNodes)
    cut.inputs.push_back({tensorCalled(inputs, name)});
  if (cut.inputs.empty())
    for (const auto &[key, tensor] : inputs) {
      cut.inputs.push_back({tensor->name()});
      if (tensor->has_tensor_shape())
        blame("the input '" + key + "'", [&] {
          cut.inputs.back().type = tensorType(
              tensor->tensor_shape(), elementType(builder, tensor->dtype()));
        });
    }
  for (const std::string &name : options.outputNodes)
    cut.outputs.push_back(tensorCalled(outputs, name));
  if (cut.outputs.empty())
    for (const auto &[key, tensor] : outputs)
      cut.outputs.push_back(tensor->name());
  for (const auto &[name, shape] : options.inputShapes)
    cut.shapes[tensorCalled(inputs, name)] = shape;
  return cut;
}

/// The attributes of the function's first inputs or outputs, which `names` are.
std::vector<mlir::DictionaryAttr> indexPaths(mlir::Builder builder,
                                             llvm::ArrayRef<std::string> names,
                                             Ports ports) {
  std::vector<mlir::DictionaryAttr> attributes;
  for (const std::string &name : names) {
    auto port = llvm::find_if(
        ports, [&](const auto &each) { return each.second->name() == name; });
    attributes.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
        kIndexPath,
        builder.getStrArrayAttr({port == ports.end() ? name : port->first}))));
    // Two keys may give one tensor.
    if (port != ports.end())
      ports.erase(port);
  }
  return attributes;
}

std::vector<std::string> entryNames(mlir::func::FuncOp function,
                                    llvm::StringRef key) {
  llvm::SmallVector<llvm::StringRef> names;
  function->getAttrOfType<mlir::DictionaryAttr>(kEntryFunction)
      .getAs<mlir::StringAttr>(key)
      .getValue()
      .split(names, ',', -1, /*KeepEmpty=*/false);
  return {names.begin(), names.end()};
}

void describePorts(mlir::func::FuncOp function, const Ports &inputs,
                   const Ports &outputs,
                   llvm::ArrayRef<mlir::FlatSymbolRefAttr> bound) {
  mlir::Builder builder(function);
  auto arguments = indexPaths(builder, entryNames(function, "inputs"), inputs);
  arguments.resize(function.getNumArguments() - bound.size());
  for (mlir::FlatSymbolRefAttr symbol : bound)
    arguments.push_back(builder.getDictionaryAttr(
        builder.getNamedAttr(saved_model::kBoundInput, symbol)));
  function.setAllArgAttrs(arguments);
  auto results = indexPaths(builder, entryNames(function, "outputs"), outputs);
  results.resize(function.getNumResults());
  function.setAllResultAttrs(results);
}

/// The call that is all that the function does, or null.
mlir::Operation *onlyCall(mlir::func::FuncOp function) {
  auto work = llvm::make_filter_range(
      function.front().without_terminator(), [](mlir::Operation &op) {
        return !isConstantOp(&op) &&
               !tf::isOneOf(&op, {"tf.Identity", "tf.IdentityN",
                                  "tf.VarHandleOp", "tf.HashTableV2"});
      });
  return llvm::hasSingleElement(work) && tf::calleeName(&*work.begin())
             ? &*work.begin()
             : nullptr;
}

/// A signature reaches the model through functions that only call the next.
/// Without them, the first thing on view is the model.
void removeWrappers(mlir::func::FuncOp function) {
  tf::Library library(function->getParentOfType<mlir::ModuleOp>());
  mlir::IRRewriter rewriter(function);
  while (mlir::Operation *call = onlyCall(function)) {
    if (!library.obstacleToInlining(call).empty() ||
        tf::isComposite(library.find(tf::calleeName(call))))
      break;
    library.inlineCall(rewriter, call);
  }
  for (mlir::OpOperand &result : function.front().back().getOpOperands())
    for (mlir::Operation *op;
         tf::isOneOf(op = result.get().getDefiningOp(), {"tf.Identity"}) &&
         op->getNumOperands() == 1;) {
      result.set(op->getOperand(0));
      if (op->use_empty())
        op->erase();
    }
  function.setType(rewriter.getFunctionType(
      function.getArgumentTypes(), function.front().back().getOperandTypes()));
}

void warnOfTables(mlir::func::FuncOp function) {
  function.walk([](mlir::Operation *op) {
    if (op->getName().stripDialect().contains("HashTable"))
      mlir::emitWarning(op->getLoc(),
                        "this table is filled when the model is loaded, which "
                        "irscope does not do: here it is empty");
  });
}

void fillModule(mlir::ModuleOp module, MetaGraph &meta,
                const SavedModelFiles &files, const ReadOptions &options) {
  mlir::Builder builder(module);
  Graph &graph = *meta.mutable_graph_def();
  Facts facts{readOrigins(*module.getContext(), graph, options.debugInfo,
                          files.debugInfo)};
  for (const Signature &kind : meta.meta_info_def().stripped_op_list().op())
    facts.kinds[kind.name()] = &kind;
  restoreDefaults(graph, facts);

  const MetaGraph::NamedEntry *signature = chooseSignature(meta, options);
  const Entry &entry =
      signature ? signature->value() : Entry::default_instance();
  Ports inputs = portsOf(entry.inputs()), outputs = portsOf(entry.outputs());
  std::vector<mlir::FlatSymbolRefAttr> bound;
  mlir::func::FuncOp function = addGraph(
      module, graph, facts, cutOf(builder, inputs, outputs, options),
      [&](Body &body, const Topology &topology, mlir::func::FuncOp into) {
        bound = supplyVariables(meta, files.variables, body, topology, into);
      });
  describePorts(function, inputs, outputs, bound);
  module->setAttr("tf_saved_model.semantics", builder.getUnitAttr());
  function->setAttr(
      kExportedNames,
      builder.getStrArrayAttr(
          {signature ? llvm::StringRef(signature->key()) : kDefaultSignature}));
  removeWrappers(function);
  warnOfTables(function);
}

} // namespace

bool looksLikeSavedModel(llvm::StringRef bytes) {
  // Schema version 1, then a graph, which begins with a message of its own.
  if (!bytes.consume_front("\x08\x01\x12"))
    return isTextForm(bytes);
  bytes = bytes.drop_while([](char byte) { return byte & 0x80; }).substr(1);
  return bytes.starts_with("\x0a") || bytes.starts_with("\x12");
}

mlir::OwningOpRef<mlir::ModuleOp> readSavedModel(const llvm::MemoryBuffer &file,
                                                 mlir::MLIRContext &context,
                                                 const ReadOptions &options) {
  return importModule(context, [&](mlir::ModuleOp module) {
    std::string path = file.getBufferIdentifier().str();
    google::protobuf::Arena arena;
    Model &model = *Model::default_instance().New(&arena);
    if (isTextForm(file.getBuffer()))
      parseText(file, model, &context);
    else if (!parseBinary(file.getBuffer(), model))
      throw Error(path + " is damaged or cut short");
    fillModule(module, servingGraph(model), savedModelFiles(path), options);
  });
}

} // namespace irscope
