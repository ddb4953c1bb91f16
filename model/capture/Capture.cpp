#include "model/capture/Capture.h"

#include "model/capture/BoundaryIds.h"
#include "model/capture/Counting.h"
#include "model/capture/Descriptions.h"
#include "model/capture/Drawn.h"
#include "model/capture/References.h"
#include "model/capture/SharedTables.h"
#include "model/capture/Spelling.h"
#include "model/capture/Structure.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Foreign.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/wire/Describe.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace irscope {
namespace {

std::string activationTitle(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>("fused_activation_function");
  if (!name)
    return "";
  return llvm::StringSwitch<StringRef>(name)
      .Case("NONE", "")
      .Case("RELU", "Relu")
      .Case("RELU6", "Relu6")
      .Case("RELU_N1_TO_1", "ReluN1To1")
      .Case("TANH", "Tanh")
      .Default(name)
      .str();
}

/// The bytes of a constant whose type does not tell them; else 0.
uint64_t irregularSize(Value constant, Attribute data,
                       const wire::TypeT &type) {
  uint64_t bytes = 0;
  if (auto strings = dyn_cast<DenseStringElementsAttr>(data))
    for (StringRef string : strings.getRawStringData())
      bytes += string.size();
  else if (constant.getDefiningOp()->hasAttr("s_param"))
    bytes = cast<ElementsAttr>(data).getNumElements() * type.bits / 8;
  return bytes;
}

bool isModelOp(Operation *op) {
  return wire::isModelOp(op->getName().getStringRef());
}

class Capturer {
public:
  Capturer(const Lineages &lineages, Descriptions &descriptions)
      : m_lineages(lineages), m_descriptions(descriptions) {}

  Capture run(ModuleOp module, Operation *first) {
    std::vector<Operation *> owners = graphOwners(module, first);
    for (Operation *owner : owners) {
      StringAttr name = symbolNameOf(owner);
      m_references.noteGraph(owner, addGraph(owner->getRegion(0),
                                             name ? name.str() : "module", -1));
    }
    for (uint32_t graph = 0; graph < owners.size(); ++graph) {
      int position = 0;
      m_spelling.emplace(owners[graph], m_descriptions);
      fillGraph(graph, position);
      m_out.opCount += position;
    }
    m_references.finish();
    return std::move(m_capture);
  }

private:
  /// The graph being filled. Edges never leave it.
  struct Scope {
    explicit Scope(uint32_t graph) : graph(graph) {}

    uint32_t graph;
    DenseMap<Value, uint32_t> values;
    std::vector<uint32_t> inputs, ops, outputs;
    /// What it reads from outside, and the values that stand for that.
    std::vector<std::pair<Value, uint32_t>> fromOutside;
    /// Empty when there is only one.
    DenseMap<Block *, uint32_t> blocks;
    wire::Effect effect = wire::Effect::Pure;
  };

  uint32_t addGraph(Region &region, std::string name, int parent) {
    auto &graph = *m_out.graphs.emplace_back(std::make_unique<wire::GraphT>());
    graph.id = graphId(m_lineages.lookup(region.getParentOp()).id,
                       region.getRegionNumber());
    graph.name = std::move(name);
    graph.parent = parent;
    graph.isUnordered = isUnordered(region);
    m_capture.graphs.push_back(&region);
    return m_out.graphs.size() - 1;
  }

  uint32_t addValue(Value from, wire::ValueKind kind) {
    auto &value = *m_out.values.emplace_back(std::make_unique<wire::ValueT>());
    value.name = tensorName(from);
    value.kind = kind;
    value.type = m_tables.type(m_descriptions.typeOf(from));
    m_capture.values.push_back(from);
    return m_out.values.size() - 1;
  }

  wire::OpT &addOp(const Scope &scope, std::vector<uint32_t> &list,
                   Operation *from, const wire::OpKindT &kind) {
    list.push_back(m_out.ops.size());
    auto &op = *m_out.ops.emplace_back(std::make_unique<wire::OpT>());
    op.kind = m_tables.kind(kind);
    op.graph = scope.graph;
    m_capture.ops.push_back(from);
    return op;
  }

  /// Gives the op that was added last a result.
  uint32_t addResult(Scope &scope, Value from) {
    uint32_t index = addValue(from, wire::ValueKind::Computed);
    wire::OpT &op = *m_out.ops.back();
    wire::ValueT &value = *m_out.values[index];
    value.producer = m_out.ops.size() - 1;
    value.port = op.results.size();
    if (op.results.empty())
      op.name = value.name;
    op.results.push_back(index);
    return scope.values[from] = index;
  }

  wire::OpT &addBoundary(Scope &scope, Boundary boundary, size_t index,
                         bool isInner = false) {
    using wire::Family;
    static const wire::OpKindT kinds[] = {
        {.name = "input", .title = "Input", .family = Family::Input},
        {.name = "input", .title = "From outside", .family = Family::Input},
        {.name = "output", .title = "Output", .family = Family::Output}};
    // Passed by a branch, and not by whoever calls the function.
    static const wire::OpKindT inner{.name = "block argument",
                                     .title = "Block argument",
                                     .family = Family::Input};
    wire::OpT &op =
        addOp(scope, boundary == Result ? scope.outputs : scope.inputs, nullptr,
              isInner ? inner : kinds[boundary]);
    op.id = boundaryId(m_out.graphs[scope.graph]->id, boundary, index);
    return op;
  }

  uint32_t addInput(Scope &scope, Value from, Boundary boundary, size_t index) {
    bool isInner =
        boundary == Argument && !from.getParentBlock()->isEntryBlock();
    wire::OpT &op = addBoundary(scope, boundary, index, isInner);
    uint32_t value = addResult(scope, from);
    op.block = scope.blocks.lookup(from.getParentBlock());
    op.label = op.name;
    Operation *owner = m_capture.graphs[scope.graph]->getParentOp();
    if (op.label.empty() &&
        (isInner || (!isFunctionOrModule(owner) && !isModelOp(owner))))
      op.label = spell(value);
    if (op.label.empty() && boundary == Argument)
      op.label = "arg" + std::to_string(index);
    return value;
  }

  /// Gives a value its label.
  const std::string &spell(uint32_t value) {
    std::string &label = m_out.values[value]->label;
    if (label.empty())
      label = m_spelling->nameOf(m_capture.values[value]);
    return label;
  }

  void addBlocks(Scope &scope, Region &region) {
    static const wire::OpKindT kind{
        .name = "block", .title = "Block", .family = wire::Family::Input};
    wire::GraphT &graph = *m_out.graphs[scope.graph];
    for (auto [index, block] : llvm::enumerate(region)) {
      wire::OpT &op = addOp(scope, scope.inputs, nullptr, kind);
      op.id = boundaryId(graph.id, BlockStart, index);
      op.block = index;
      op.label = "^bb" + std::to_string(index);
      if (!block.empty() && isExit(block.back()))
        op.detail = block.back().getName().stripDialect();
      graph.blocks.push_back(scope.inputs.back());
    }
  }

  uint32_t constant(Value from) {
    if (auto found = m_constants.find(from); found != m_constants.end())
      return found->second;
    bool absent = isAbsent(from);
    uint32_t index = addValue(from, absent ? wire::ValueKind::Absent
                                           : wire::ValueKind::Constant);
    Attribute data = constantAttr(from);
    if (!data && isForeignConstant(from.getDefiningOp()))
      data = allAttributes(from.getDefiningOp()).get("value");
    if (!data)
      data = foldedConstant(from);
    if (!absent && data) {
      const Descriptions::Text &described = m_descriptions.attribute(data);
      wire::ValueT &value = *m_out.values[index];
      value.preview = described.text;
      value.fingerprint = described.fingerprint;
      value.isState = isVariableTensor(from.getDefiningOp());
      value.storedBytes = irregularSize(from, data, *m_out.types[value.type]);
    }
    return m_constants[from] = index;
  }

  /// A SavedModel's variable is shown as a weight of the ops that take it.
  uint32_t variable(Value from, ElementsAttr saved) {
    auto [entry, isNew] = m_constants.try_emplace(from, m_out.values.size());
    if (isNew) {
      wire::ValueT &value =
          *m_out.values[addValue(from, wire::ValueKind::Constant)];
      value.name = saved_model::boundSymbol(from).getValue();
      value.type = m_tables.type(m_descriptions.type(saved.getType()));
      value.preview = m_descriptions.attribute(saved).text;
      value.fingerprint = m_descriptions.attribute(saved).fingerprint;
    }
    return entry->second;
  }

  uint32_t operand(Scope &scope, Value from) {
    from = drawnSourceOf(from);
    if (auto found = scope.values.find(from); found != scope.values.end())
      return found->second;
    if (Operation *op = from.getDefiningOp(); op && isConstantOp(op))
      return constant(from);
    if (ElementsAttr saved = saved_model::boundValue(from, m_symbols))
      return variable(from, saved);
    uint32_t value = addInput(scope, from, Outside, scope.fromOutside.size());
    scope.fromOutside.emplace_back(from, value);
    return value;
  }

  void addSuccessors(Scope &scope, wire::OpT &op, Operation *from) {
    for (auto [index, block] : llvm::enumerate(from->getSuccessors())) {
      auto &successor =
          *op.successors.emplace_back(std::make_unique<wire::SuccessorT>());
      successor.block = scope.blocks.lookup(block);
      successor.label = successorLabel(from, index);
      for (Value value : passedTo(from, index)) {
        successor.passed.push_back(value ? int(operand(scope, value)) : -1);
        if (value)
          spell(successor.passed.back());
      }
    }
  }

  /// What is shown only of ops that are not a model's.
  void addProgramFacts(Scope &scope, wire::OpT &op, Operation *from,
                       wire::Effect inside) {
    for (uint32_t result : op.results)
      spell(result);
    if (op.label.empty() && !op.results.empty())
      op.label = StringRef(spell(op.results[0])).split('#').first;
    op.detail = m_spelling->detailOf(from);
    op.effect = effectOf(from, inside);
    scope.effect = std::max(scope.effect, op.effect);
    addSuccessors(scope, op, from);
    // The address of a global is a constant, and has no card of its own.
    for (Value value : from->getOperands())
      if (Operation *maker = value.getDefiningOp(); isConstantOp(maker))
        for (NamedAttribute named : maker->getAttrDictionary())
          m_references.add(op, maker,
                           dyn_cast<SymbolRefAttr>(named.getValue()));
  }

  void connect(Scope &scope, uint32_t index, int &position) {
    wire::OpT &op = *m_out.ops[index];
    Operation *from = m_capture.ops[index];
    if (isCounted(from))
      op.position = position++;
    for (Value value : from->getOperands())
      if (!executor::isControl(value))
        op.operands.push_back(operand(scope, value));
    wire::Effect inside = wire::Effect::Pure;
    for (Region &region : from->getRegions()) {
      if (Operation *call = wrappedCall(region)) {
        m_references.addCallee(op, call,
                               call->getAttrOfType<SymbolRefAttr>("callee"));
      } else if (!region.empty()) {
        op.subgraphs.push_back(addGraph(region, regionName(region), index));
        Scope inner = fillGraph(op.subgraphs.back(), position);
        inside = std::max(inside, inner.effect);
        op.captured += inner.fromOutside.size();
        for (auto [value, standIn] : inner.fromOutside) {
          op.operands.push_back(operand(scope, value));
          m_out.values[standIn]->outer = op.operands.back();
        }
      }
    }
    DictionaryAttr attributes = allAttributes(from);
    m_references.addAll(op, from, attributes);
    op.attributes = m_tables.attributes(attributes);
    if (isModelOp(from))
      return;
    if (symbolNameOf(from))
      m_references.noteOp(from, index);
    addProgramFacts(scope, op, from, inside);
  }

  void addOutputs(Scope &scope, Operation &exit) {
    for (OpOperand &use : exit.getOpOperands()) {
      uint32_t value = operand(scope, use.get());
      size_t index = scope.outputs.size();
      wire::OpT &op = addBoundary(scope, Result, index);
      op.operands = {value};
      op.block = scope.blocks.lookup(exit.getBlock());
      if (isa<FunctionOpInterface>(exit.getParentOp()))
        op.name = outputName(exit.getParentOp(), use.getOperandNumber());
      op.label = op.name.empty() ? "result" + std::to_string(index) : op.name;
      if (!isModelOp(&exit) && !isFunctionOrModule(exit.getParentOp()))
        op.label = exitLabel(use);
    }
  }

  Scope fillGraph(uint32_t graph, int &position) {
    Scope scope(graph);
    Region &region = *m_capture.graphs[graph];
    int start = position;
    if (!region.hasOneBlock())
      for (auto [index, block] : llvm::enumerate(region))
        scope.blocks[&block] = index;
    for (Block &block : region)
      for (Value argument : block.getArguments())
        if (!saved_model::boundValue(argument, m_symbols))
          addInput(scope, argument, Argument, scope.inputs.size());
    if (!scope.blocks.empty())
      addBlocks(scope, region);
    // All results first: in some regions a use may precede its definition.
    forEachDrawn(region, [&](Operation &from) {
      wire::OpT &op =
          addOp(scope, scope.ops, &from, m_descriptions.kindOf(&from));
      const Lineage &lineage = m_lineages.at(&from);
      op.id = lineage.id;
      op.sources = lineage.sources;
      op.label = labelOf(&from);
      op.activation = activationTitle(&from);
      op.callStack = m_tables.callStack(from.getLoc());
      op.block = scope.blocks.lookup(from.getBlock());
      for (Value result : from.getResults())
        if (!executor::isControl(result))
          addResult(scope, result);
    });
    for (uint32_t index : scope.ops)
      connect(scope, index, position);
    for (Operation &from : region.getOps()) {
      if (isExit(from)) {
        addOutputs(scope, from);
      } else if (std::optional<Range> range = statsRange(&from)) {
        wire::ValueT &value = *m_out.values[operand(scope, from.getOperand(0))];
        value.hasRange = true;
        value.rangeMin = range->min;
        value.rangeMax = range->max;
      }
    }
    for (const auto *list : {&scope.inputs, &scope.ops, &scope.outputs})
      llvm::append_range(m_out.graphs[graph]->ops, *list);
    m_out.graphs[graph]->opCount = position - start;
    return scope;
  }

  const Lineages &m_lineages;
  Descriptions &m_descriptions;
  Capture m_capture;
  wire::SnapshotT &m_out = m_capture.snapshot;
  SymbolTableCollection m_symbols;
  SharedTables m_tables{m_out, m_descriptions};
  References m_references{m_descriptions};
  /// Of the function being filled.
  std::optional<Spelling> m_spelling;
  DenseMap<Value, uint32_t> m_constants;
};

} // namespace

Capture captureModule(ModuleOp module, const Lineages &lineages,
                      Descriptions &descriptions, Operation *first) {
  return Capturer(lineages, descriptions).run(module, first);
}

} // namespace irscope
