#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/formats/tflite/Tflite.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/formats/tflite/Appended.h"
#include "model/formats/tflite/ControlEdges.h"
#include "model/formats/tflite/Foreign.h"
#include "model/formats/tflite/WriteOperator.h"

using namespace mlir;
using flatbuffers::Offset;

namespace irscope::tflite {
namespace {

enum class Form { File, LoneFlatbuffer };

StringRef stringOf(Attribute attr) {
  auto text = dyn_cast_or_null<StringAttr>(attr);
  return text ? text.getValue() : "";
}

void reportRefusal(Location loc, const Twine &what, const Twine &why) {
  emitError(loc, what + " cannot be written to a .tflite file: " + why);
}

void reportRefusal(Operation *op, llvm::Error why) {
  std::string label = labelOf(op);
  reportRefusal(op->getLoc(),
                op->getName().getStringRef() +
                    (label.empty() ? "" : " '" + label + "'"),
                llvm::toString(std::move(why)));
}

class ModelWriter {
public:
  ModelWriter(ModuleOp module, Form form)
      : m_module(module), m_form(form), m_sink(module) {}

  LogicalResult write(llvm::raw_ostream &out) {
    func::FuncOp entry = entryFunction(m_module);
    if (!entry)
      return emitError(m_module.getLoc(),
                       "there is no function to write as a TFLite model");
    for (auto function : m_module.getOps<func::FuncOp>())
      if (function->hasAttr("tf_quant.quantized_ops") ||
          function->hasAttr("tf_quant.composite_function")) {
        refuseModel("TensorFlow's quantizer has made its layers TensorFlow "
                    "functions, which TFLite has no kernels for. Write it as "
                    ".mlir, or convert the float model with --pipeline int8");
        return failure();
      }
    for (Value argument : entry.getArguments())
      if (FlatSymbolRefAttr variable = saved_model::boundSymbol(argument)) {
        refuseModel("its variable '" + variable.getValue() +
                    "' is not frozen. The float pipeline lowers a variable "
                    "that is only read or assigned as a whole");
        break;
      }
    for (Attribute unknown : elementsOf(m_module->getAttr(kUnknown)))
      refuseModel(stringOf(unknown) + kIsNewer);
    if (llvm::Error error = keptAppended(m_module).moveInto(m_appended))
      refuseModel(llvm::toString(std::move(error)));
    if (Attribute key = m_module->getAttr(original::kIrregularSignature);
        key && !m_sink.isUnchanged())
      refuseModel("its signature '" + stringOf(key) +
                  "' names tensors by indices that have changed");

    // Private functions are written only if something calls them.
    m_sink.subgraph(entry.getName());
    for (auto function : m_module.getOps<func::FuncOp>())
      if (function.isPublic())
        m_sink.subgraph(function.getName());
    for (size_t index = 0; index < m_sink.subgraphs.size(); ++index)
      writeSubgraph(m_sink.subgraphs[index]);
    if (m_hasFailed)
      return failure();

    finishModel();
    if (m_hasFailed)
      return failure();
    uint64_t size = m_sink.buffers.write(m_sink.builder, out);
    if (m_form == Form::File)
      if (llvm::Error error = writeAppended(m_appended, m_module,
                                            m_sink.isUnchanged(), size, out))
        refuseModel(llvm::toString(std::move(error)));
    return failure(m_hasFailed);
  }

private:
  template <class... Parts> void refuse(Parts &&...parts) {
    reportRefusal(std::forward<Parts>(parts)...);
    m_hasFailed = true;
  }

  void refuseModel(const Twine &why) {
    refuse(m_module.getLoc(), "the model", why);
  }

  /// The tensors of a subgraph's inputs or outputs.
  SmallVector<int32_t> addEnds(TensorTable &tensors, ValueRange values,
                               const SubgraphSource &source) {
    SmallVector<int32_t> indices;
    for (Value value : values) {
      llvm::Expected<int32_t> index =
          isAbsent(value) ? llvm::createStringError("one of them is no tensor")
                          : tensors.indexOf(value);
      if (index)
        indices.push_back(*index);
      else
        refuse(value.getLoc(), "the inputs and outputs of " + source.name,
               llvm::toString(index.takeError()));
    }
    return indices;
  }

  void writeSubgraph(const SubgraphSource &source) {
    Operation *owner = source.body->getParentOp();
    if (!source.body->empty() && !source.body->hasOneBlock())
      return refuse(owner->getLoc(), source.name, "it has several blocks");
    TensorTable tensors(m_sink, source);
    SmallVector<int32_t> inputs = addEnds(tensors, source.inputs, source);
    SmallVector<int32_t> outputs;
    std::vector<Offset<schema::Operator>> operators;
    std::vector<Operation *> &written = m_written.emplace_back();
    for (Operation &op : source.body->getOps()) {
      if (op.hasTrait<OpTrait::IsTerminator>())
        outputs = addEnds(tensors, op.getOperands(), source);
      else if (isConstantOp(&op) || isa<quantfork::StatisticsOp>(op))
        continue;
      else if (llvm::Error error = writeOperator(m_sink, tensors, &op)
                                       .moveInto(operators.emplace_back()))
        refuse(&op, std::move(error));
      else
        written.push_back(&op);
    }
    outputs.append(addEnds(tensors, source.passedOn, source));
    func::FuncOp function = source.function();
    if (function && m_sink.isUnchanged())
      for (Attribute unused :
           elementsOf(function->getAttr(original::kUnusedTensors)))
        if (llvm::Error error = tensors.addKept(unused).takeError())
          refuse(function, std::move(error));
    if (m_hasFailed)
      return;

    if (function) {
      // A tensor that is returned twice, or is an input, keeps its first name.
      llvm::DenseSet<int32_t> named(inputs.begin(), inputs.end());
      for (auto [position, index] : llvm::enumerate(outputs))
        if (std::string name = outputName(function, position);
            !name.empty() && named.insert(index).second)
          tensors.rename(index, name);
      addSignatures(function, inputs, outputs);
    }
    m_subgraphs.push_back(schema::CreateSubGraph(
        m_sink.builder,
        tensors.write(llvm::to_vector(llvm::concat<int32_t>(inputs, outputs))),
        m_sink.vector(inputs), m_sink.vector(outputs), m_sink.vector(operators),
        m_sink.string(source.name),
        numberOr(function ? function->getAttr(original::kDebugIndex) : nullptr,
                 -1)));
  }

  auto alias(Attribute name, int32_t tensor) {
    return schema::CreateTensorMap(m_sink.builder,
                                   m_sink.string(stringOf(name)), tensor);
  }

  void addSignatures(func::FuncOp function, ArrayRef<int32_t> inputs,
                     ArrayRef<int32_t> outputs) {
    auto aliases = [&](ArrayAttr allAttrs, ArrayRef<int32_t> tensors) {
      std::vector<Offset<schema::TensorMap>> list;
      for (auto [attrs, tensor] : llvm::zip(elementsOf(allAttrs), tensors))
        if (ArrayRef<Attribute> path =
                elementsOf(cast<DictionaryAttr>(attrs).get(kIndexPath));
            !path.empty())
          list.push_back(alias(path.front(), tensor));
      return m_sink.vector(list);
    };
    if (!hasOriginalSignatures())
      for (Attribute key : elementsOf(function->getAttr(kExportedNames)))
        m_signatures.push_back(schema::CreateSignatureDef(
            m_sink.builder, aliases(function.getArgAttrsAttr(), inputs),
            aliases(function.getResAttrsAttr(), outputs),
            m_sink.string(stringOf(key)), 0, m_subgraphs.size()));
  }

  /// They can say more than attributes do: their order, and a tensor's aliases.
  bool hasOriginalSignatures() const {
    return m_sink.isUnchanged() && m_module->hasAttr(original::kSignatures);
  }

  void addOriginalSignatures() {
    auto aliases = [&](Attribute attr) {
      std::vector<Offset<schema::TensorMap>> list;
      ArrayRef<Attribute> pairs = elementsOf(attr);
      for (; pairs.size() >= 2; pairs = pairs.drop_front(2))
        list.push_back(alias(pairs[0], numberOr(pairs[1], 0)));
      return m_sink.vector(list);
    };
    for (Attribute kept : elementsOf(m_module->getAttr(original::kSignatures)))
      if (ArrayRef<Attribute> fields = elementsOf(kept); fields.size() == 5)
        m_signatures.push_back(schema::CreateSignatureDef(
            m_sink.builder, aliases(fields[3]), aliases(fields[4]),
            m_sink.string(stringOf(fields[0])),
            stringOf(fields[2]).empty() ? 0
                                        : m_sink.string(stringOf(fields[2])),
            numberOr(fields[1], 0)));
  }

  /// Some metadata counts tensors or ops, or follows from the ops.
  bool isStillTrue(StringRef metadata) const {
    if (m_sink.isUnchanged())
      return true;
    if (metadata == "min_runtime_version")
      return m_sink.needsNoNewerRuntime();
    return metadata != "OfflineMemoryAllocation" &&
           metadata != kControlMetadata;
  }

  Buffers::Tables createBuffers(bool prefersOutside) {
    if (m_sink.isUnchanged())
      for (StringRef bytes : keptUnusedBuffers(m_module))
        m_sink.buffers.add(bytes);
    if (m_form == Form::LoneFlatbuffer)
      for (const Appended &part : m_appended)
        m_sink.buffers.add(m_strings.save(part.asBuffer()));
    bool fit = m_sink.buffers.fitIn(m_sink.builder);
    if (!fit && m_form == Form::LoneFlatbuffer)
      refuseModel("its JSON form cannot hold over 2 GB");
    return m_sink.buffers.createTables(
        m_sink.builder, m_form == Form::File && (prefersOutside || !fit));
  }

  void finishModel() {
    if (hasOriginalSignatures())
      addOriginalSignatures();

    bool keepsBuffersOutside = false;
    std::vector<Offset<schema::Metadata>> metadata;
    auto append = [&](StringRef name, StringRef bytes) {
      metadata.push_back(schema::CreateMetadata(
          m_sink.builder, m_sink.string(name), m_sink.buffers.add(bytes)));
    };
    auto addMetadata = [&](StringRef name, Attribute bytes) {
      keepsBuffersOutside |= name == "buffer_location";
      if (isStillTrue(name))
        append(name, stringOf(bytes));
    };
    if (!m_sink.isUnchanged())
      if (std::string edges = encodeControlEdges(m_written); !edges.empty())
        append(kControlMetadata, m_strings.save(edges));
    if (auto named = m_module->getAttrOfType<DictionaryAttr>(kMetadata))
      for (NamedAttribute entry : named)
        addMetadata(entry.getName(), entry.getValue());
    for (Attribute entry :
         elementsOf(m_module->getAttr(original::kRepeatedMetadata)))
      if (ArrayRef<Attribute> pair = elementsOf(entry); pair.size() == 2)
        addMetadata(stringOf(pair[0]), pair[1]);
    std::vector<int32_t> unnamed;
    for (Attribute bytes :
         elementsOf(m_module->getAttr(original::kMetadataBuffers)))
      unnamed.push_back(m_sink.buffers.add(stringOf(bytes)));

    Attribute description = m_module->getAttr(kDescription);
    Buffers::Tables buffers = createBuffers(keepsBuffersOutside);
    schema::FinishModelBuffer(
        m_sink.builder,
        schema::CreateModel(
            m_sink.builder,
            !m_sink.isUnchanged()
                ? kSchemaVersion
                : numberOr(m_module->getAttr(original::kSchemaVersion),
                           kSchemaVersion),
            m_sink.vector(m_sink.operatorCodes), m_sink.vector(m_subgraphs),
            m_sink.string(description ? stringOf(description)
                                      : "Written by irscope."),
            buffers, m_sink.optionalVector(unnamed), m_sink.vector(metadata),
            m_sink.vector(m_signatures),
            m_sink.optionalVector(m_sink.externalGroups),
            m_sink.optionalVector(m_sink.externalBuffers)));
  }

  ModuleOp m_module;
  Form m_form;
  Sink m_sink;
  llvm::BumpPtrAllocator m_allocator;
  llvm::StringSaver m_strings{m_allocator};
  std::vector<Appended> m_appended;
  /// The op of each operator, by subgraph.
  std::vector<std::vector<Operation *>> m_written;
  bool m_hasFailed = false;
  std::vector<Offset<schema::SubGraph>> m_subgraphs;
  std::vector<Offset<schema::SignatureDef>> m_signatures;
};

LogicalResult write(ModuleOp module, Form form, llvm::raw_ostream &out) {
  if (!hasForeignOps(module))
    return ModelWriter(module, form).write(out);
  OwningOpRef<ModuleOp> copy = module.clone();
  bool hasFailed = false;
  respellForeignOps(*copy, [&](Operation *op, llvm::Error why) {
    reportRefusal(op, std::move(why));
    hasFailed = true;
  });
  return hasFailed ? failure() : ModelWriter(*copy, form).write(out);
}

} // namespace
} // namespace irscope::tflite

LogicalResult irscope::writeTflite(ModuleOp module, llvm::raw_ostream &out) {
  return tflite::write(module, tflite::Form::File, out);
}

LogicalResult irscope::writeLoneFlatbuffer(ModuleOp module,
                                           llvm::raw_ostream &out) {
  return tflite::write(module, tflite::Form::LoneFlatbuffer, out);
}
