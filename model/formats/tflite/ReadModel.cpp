#include "model/dialect/common/Entry.h"
#include "model/formats/tflite/Tflite.h"

#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfl/TflDialect.h"
#include "model/formats/Limits.h"
#include "model/formats/tflite/Appended.h"
#include "model/formats/tflite/ControlEdges.h"
#include "model/formats/tflite/Original.h"
#include "model/formats/tflite/ReadSubgraph.h"
#include "model/formats/tflite/ReadTensors.h"

#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace mlir;
using llvm::createStringError;

namespace irscope::tflite {
namespace {

llvm::Error verifyFile(StringRef file) {
  if (file.empty())
    return createStringError("the file is empty");
  if (file.size() < 8 || !schema::ModelBufferHasIdentifier(file.data()))
    return createStringError("not a TFLite model: it lacks the mark TFL3");
  // Larger files keep their weights after the flatbuffer.
  size_t size = std::min<size_t>(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  flatbuffers::Verifier verifier(file.bytes_begin(), size, /*max_depth=*/64,
                                 /*max_tables=*/size);
  if (!schema::VerifyModelBuffer(verifier))
    return createStringError("the TFLite model is cut short or damaged: part "
                             "of it lies outside the file's " +
                             Twine(file.size()) + " bytes, or is malformed");

  const auto *graphs = schema::GetModel(file.data())->subgraphs();
  if (sizeOf(graphs) == 0)
    return createStringError("the TFLite model has no subgraph");
  size_t ops = 0;
  for (const schema::SubGraph *graph : *graphs)
    ops += sizeOf(graph->operators());
  if (ops > kMostOps)
    return createStringError("the model has " + Twine(ops) +
                             " ops, over the limit of 2 million");
  return llvm::Error::success();
}

class ModelReader {
public:
  ModelReader(std::shared_ptr<llvm::MemoryBuffer> file, ModuleOp module)
      : m_source(std::move(file), module.getContext()),
        m_model(m_source.model()), m_module(module),
        m_builder(module.getContext()) {}

  llvm::Error read() {
    nameFunctions();
    if (llvm::Error error = readSubgraphs())
      return error;
    if (llvm::Error error = checkForRecursion())
      return error;
    nameEntry(0);
    if (llvm::Error error = readSignatures())
      return error;
    if (llvm::Error error = readMetadata())
      return error;
    readHeader();
    keepOriginal();
    return llvm::Error::success();
  }

private:
  const schema::SubGraph &graph(size_t index) const {
    return *m_model.subgraphs()->Get(index);
  }
  func::FuncOp function(size_t index) const {
    return m_source.functions.lookup(m_source.functionNames[index]);
  }
  size_t graphCount() const { return m_model.subgraphs()->size(); }

  void nameFunctions() {
    llvm::StringSet<> taken;
    for (size_t i = 0; i < graphCount(); ++i) {
      std::string name = i == 0 ? "main" : textOf(graph(i).name()).str();
      if (name.empty())
        name = "subgraph_" + std::to_string(i);
      while (!taken.insert(name).second)
        name += "_" + std::to_string(i);
      m_source.functionNames.push_back(m_builder.getStringAttr(name));
    }
  }

  llvm::Error readSubgraphs() {
    auto inSubgraph = [&](size_t index, llvm::Error error) {
      if (graphCount() == 1)
        return error;
      return within("subgraph " + Twine(index), std::move(error));
    };
    std::deque<SubgraphReader> readers;
    for (auto [index, name] : llvm::enumerate(m_source.functionNames)) {
      auto declared =
          readers.emplace_back(m_source, graph(index)).declare(m_module, name);
      if (!declared)
        return inSubgraph(index, declared.takeError());
      m_source.functions[name] = *declared;
    }
    for (size_t index = 0; !readers.empty(); ++index, readers.pop_front())
      if (llvm::Error error = readers.front().readBody(m_ops.emplace_back()))
        return inSubgraph(index, std::move(error));
    return llvm::Error::success();
  }

  /// TFLite prepares a subgraph by preparing all that it calls.
  llvm::Error checkForRecursion() {
    enum class Visit { NotYet, Open, Done };
    DenseMap<StringAttr, size_t> indices;
    for (auto [index, name] : llvm::enumerate(m_source.functionNames))
      indices[name] = index;
    std::vector<Visit> visits(graphCount());
    // A subgraph to enter, or with true, to leave.
    std::vector<std::pair<size_t, bool>> pending;
    for (size_t index : llvm::reverse(llvm::seq(graphCount())))
      pending.emplace_back(index, false);
    while (!pending.empty()) {
      auto [index, isLeaving] = pending.back();
      pending.pop_back();
      if (isLeaving)
        visits[index] = Visit::Done;
      if (visits[index] == Visit::Done)
        continue;
      visits[index] = Visit::Open;
      pending.emplace_back(index, true);
      for (auto [position, read] : llvm::enumerate(m_ops[index]))
        for (StringAttr name : read.callees) {
          size_t callee = indices.lookup(name);
          if (visits[callee] == Visit::Open)
            return createStringError(
                "subgraph " + Twine(index) + ": " +
                describeOp(m_model, graph(index), position) +
                ": it calls subgraph " + Twine(callee) +
                ", which leads back to it: the subgraphs form a cycle");
          pending.emplace_back(callee, false);
        }
    }
    return llvm::Error::success();
  }

  /// tf.entry_function, unless there are no names or it cannot hold them.
  void nameEntry(size_t index) {
    const schema::SubGraph &from = graph(index);
    bool hasNames = false;
    bool fits = true;
    auto list = [&](StringRef key,
                    const flatbuffers::Vector<int32_t> *tensors) {
      SmallVector<StringRef> names;
      for (int32_t tensor : numbersOf(tensors)) {
        StringRef name = textOf(from.tensors()->Get(tensor)->name());
        hasNames |= !name.empty();
        fits &= !name.contains(',') && name == name.trim();
        names.push_back(name);
      }
      return m_builder.getNamedAttr(
          key, m_builder.getStringAttr(llvm::join(names, ",")));
    };
    DictionaryAttr entry = m_builder.getDictionaryAttr(
        {list("inputs", from.inputs()), list("outputs", from.outputs())});
    if (hasNames && fits)
      function(index)->setAttr(kEntryFunction, entry);
  }

  void noteIrregular(const schema::SignatureDef &signature) {
    m_module->setAttr(
        original::kIrregularSignature,
        m_builder.getStringAttr(textOf(signature.signature_key())));
  }

  /// Names the arguments or results, and returns [alias, tensor, alias, …].
  llvm::Expected<Attribute> readAliases(const schema::SignatureDef &signature,
                                        bool areOutputs) {
    const schema::SubGraph &from = graph(signature.subgraph_index());
    func::FuncOp to = function(signature.subgraph_index());
    const auto *aliases = areOutputs ? signature.outputs() : signature.inputs();
    ArrayRef<int32_t> tensors =
        numbersOf(areOutputs ? from.outputs() : from.inputs());
    SmallVector<Attribute> pairs;
    std::vector<bool> isNamed(tensors.size());
    for (size_t i = 0; i < sizeOf(aliases); ++i) {
      const schema::TensorMap &alias = *aliases->Get(i);
      if (llvm::Error error = checkTensorIndex(from, alias.tensor_index()))
        return error;
      StringAttr name = m_builder.getStringAttr(textOf(alias.name()));
      pairs.append({name, m_builder.getI32IntegerAttr(alias.tensor_index())});
      for (auto [position, tensor] : llvm::enumerate(tensors)) {
        if (tensor != alias.tensor_index() || isNamed[position])
          continue;
        isNamed[position] = true;
        ArrayAttr path = m_builder.getArrayAttr({name});
        if (areOutputs)
          to.setResultAttr(position, kIndexPath, path);
        else
          to.setArgAttr(position, kIndexPath, path);
        break;
      }
    }
    if (llvm::count(isNamed, true) != sizeOf(aliases))
      noteIrregular(signature);
    return m_builder.getArrayAttr(pairs);
  }

  llvm::Error readSignatures() {
    SmallVector<Attribute> signatures;
    DenseMap<size_t, std::pair<Attribute, Attribute>> firstAliases;
    for (size_t i = 0; i < sizeOf(m_model.signature_defs()); ++i) {
      const schema::SignatureDef &from = *m_model.signature_defs()->Get(i);
      StringAttr key = m_builder.getStringAttr(textOf(from.signature_key()));
      std::string where = "signature '" + key.str() + "'";
      size_t index = from.subgraph_index();
      if (index >= graphCount())
        return createStringError(where + ": its subgraph " + Twine(index) +
                                 " is out of range: the model has " +
                                 Twine(graphCount()));
      SmallVector<Attribute> fields{
          key, m_builder.getI32IntegerAttr(index),
          m_builder.getStringAttr(textOf(from.deprecated_tag()))};
      for (bool areOutputs : {false, true})
        if (llvm::Error error =
                readAliases(from, areOutputs).moveInto(fields.emplace_back()))
          return within(where, std::move(error));
      signatures.push_back(m_builder.getArrayAttr(fields));
      // A function has one set of aliases, whatever its number of keys.
      std::pair aliases(fields[3], fields[4]);
      if (firstAliases.try_emplace(index, aliases).first->second != aliases)
        noteIrregular(from);

      nameEntry(index);
      SmallVector<Attribute> keys;
      if (auto known =
              function(index)->getAttrOfType<ArrayAttr>(kExportedNames))
        llvm::append_range(keys, known);
      keys.push_back(key);
      function(index)->setAttr(kExportedNames, m_builder.getArrayAttr(keys));
    }
    setUnlessEmpty(original::kSignatures, signatures);
    return llvm::Error::success();
  }

  void readControlEdges(StringRef metadata) {
    std::vector<std::vector<Operation *>> ops(graphCount());
    for (auto [list, reads] : llvm::zip(ops, m_ops))
      for (const ReadOp &read : reads)
        list.push_back(read.op);
    if (failed(decodeControlEdges(metadata, ops)))
      m_source.warnOnce(kControlMetadata, m_module.getLoc(),
                        "the metadata " + kControlMetadata +
                            " does not fit the model's ops");
  }

  llvm::Error readMetadata() {
    NamedAttrList named;
    SmallVector<Attribute> repeated;
    for (size_t i = 0; i < sizeOf(m_model.metadata()); ++i) {
      const schema::Metadata &from = *m_model.metadata()->Get(i);
      StringRef name = textOf(from.name());
      llvm::Expected<StringRef> bytes = m_source.buffer(from.buffer());
      if (!bytes)
        return within("metadata '" + name + "'", bytes.takeError());
      if (name == kControlMetadata)
        readControlEdges(*bytes);
      if (name.empty() || named.get(name))
        repeated.push_back(m_builder.getStrArrayAttr({name, *bytes}));
      else
        named.set(name, m_builder.getStringAttr(*bytes));
    }
    if (!named.empty())
      m_module->setAttr(kMetadata, named.getDictionary(m_source.context()));
    setUnlessEmpty(original::kRepeatedMetadata, repeated);

    SmallVector<Attribute> unnamed;
    for (int32_t index : numbersOf(m_model.metadata_buffer())) {
      llvm::Expected<StringRef> bytes = m_source.buffer(index);
      if (!bytes)
        return within("the metadata", bytes.takeError());
      unnamed.push_back(m_builder.getStringAttr(*bytes));
    }
    setUnlessEmpty(original::kMetadataBuffers, unnamed);
    return llvm::Error::success();
  }

  void readHeader() {
    m_module->setAttr(kDescription,
                      m_builder.getStringAttr(textOf(m_model.description())));
    if (m_model.version() != kSchemaVersion) {
      m_module->setAttr(original::kSchemaVersion,
                        m_builder.getI32IntegerAttr(m_model.version()));
      emitWarning(m_module.getLoc(), "the model's schema version is ")
          << m_model.version() << ", so TFLite rejects it";
    }
    keepAppended(m_source, m_module);
    keepUnusedBuffers(m_source, m_module);
    SmallVector<Attribute> unknowns;
    for (const std::string &newer : m_source.scan().newerElsewhere) {
      unknowns.push_back(m_builder.getStringAttr(newer));
      emitWarning(m_module.getLoc(), newer + kIsNewer);
    }
    setUnlessEmpty(kUnknown, unknowns);
  }

  void keepOriginal() {
    Survey found = survey(m_module);
    m_module->setAttr(original::kFingerprint,
                      m_builder.getI64IntegerAttr(found.fingerprint));
    DenseMap<const Builtin *, int32_t> highest;
    for (ReadOp &read : m_ops | std::views::join) {
      if (!read.builtin)
        continue;
      highest[read.builtin] = std::max(highest[read.builtin], read.version);
      if (read.version != found.versions.lookup(read.builtin))
        read.facts.set(original::kVersion,
                       m_builder.getI32IntegerAttr(read.version));
      if (!read.facts.empty())
        keepOpFacts(read.op, *read.builtin, read.facts);
    }
    NamedAttrList versions;
    for (auto [builtin, version] : highest)
      versions.append(builtin->name, m_builder.getI32IntegerAttr(version));
    m_module->setAttr(original::kOperatorVersions,
                      versions.getDictionary(m_source.context()));
  }

  void setUnlessEmpty(StringRef name, ArrayRef<Attribute> values) {
    if (!values.empty())
      m_module->setAttr(name, m_builder.getArrayAttr(values));
  }

  Source m_source;
  const schema::Model &m_model;
  ModuleOp m_module;
  Builder m_builder;
  /// By subgraph.
  std::vector<std::vector<ReadOp>> m_ops;
};

} // namespace
} // namespace irscope::tflite

OwningOpRef<ModuleOp>
irscope::readTflite(std::shared_ptr<llvm::MemoryBuffer> file,
                    MLIRContext &context) {
  context.loadDialect<tfl::TflDialect, quantfork::QuantforkDialect,
                      tf::TfTypeDialect>();
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  llvm::Error error = tflite::verifyFile(file->getBuffer());
  if (!error)
    error = tflite::ModelReader(std::move(file), *module).read();
  if (!error)
    return module;
  emitError(module->getLoc(), llvm::toString(std::move(error)));
  return nullptr;
}
