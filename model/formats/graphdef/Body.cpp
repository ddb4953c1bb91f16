#include "model/formats/graphdef/Body.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/formats/Limits.h"
#include "model/formats/graphdef/Messages.h"
#include "model/formats/graphdef/Routing.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope::graphdef {
namespace {

/// Whether it speaks of the graph's edges or placement, which the IR replaces.
bool isBookkeeping(llvm::StringRef key) {
  return key == kResultNames ||
         llvm::is_contained(
             {"", "_class", "_collective_manager_ids", "_handle_dtypes",
              "_handle_shapes", "_has_manual_control_dependencies",
              "_output_shapes", "_read_only_resource_inputs", "config_proto"},
             key);
}

/// Whether it only repeats the types or the number of operands and results.
bool isDerived(const NamedValue &entry) {
  return entry.value().has_type() || entry.value().list().type_size() > 0 ||
         llvm::is_contained({"N", "num", "num_split"}, entry.key());
}

bool runsFunctions(const Node &node) {
  return llvm::any_of(node.attr(), [](const NamedValue &entry) {
    return entry.value().has_func() || entry.value().list().func_size() > 0;
  });
}

/// "If" for If and StatelessIf, and so for While and Case; else empty.
llvm::StringRef structuredKind(llvm::StringRef op) {
  op.consume_front("Stateless");
  return llvm::is_contained({"Case", "If", "While"}, op) ? op : "";
}

const Sizes *listedShape(const Node &node, llvm::StringRef key, size_t index) {
  const Value *shapes = findValue(node.attr(), key);
  return shapes && index < shapes->list().shape_size()
             ? &shapes->list().shape(int(index))
             : nullptr;
}

std::string keyOf(const Edge &edge) {
  return edge.node.str() + ":" + std::to_string(edge.index);
}

} // namespace

Body::Body(Nodes &nodes, const Topology &topology, mlir::func::FuncOp function,
           const Facts &facts, llvm::StringRef source)
    : m_nodes(nodes), m_topology(topology), m_function(function),
      m_facts(facts), m_source(source),
      m_builder(mlir::OpBuilder::atBlockEnd(&function.front())),
      m_made(nodes.size()) {}

void Body::feed(llvm::StringRef text, mlir::Value value) {
  if (!m_source.empty()) {
    m_fed[text] = value;
    return;
  }
  Edge edge = Edge::parse(text);
  m_fed[keyOf(edge)] = value;
  Made &made = m_made[m_topology.positionOf(edge)];
  made.isFed = true;
  made.isNeeded = false;
}

mlir::Value Body::fedValue(llvm::StringRef text) const {
  if (!m_source.empty())
    return m_fed.lookup(text.ltrim('^'));
  Edge edge = Edge::parse(text);
  return m_made[m_topology.positionOf(edge)].isFed ? m_fed.lookup(keyOf(edge))
                                                   : nullptr;
}

void Body::need(llvm::StringRef wanted) {
  for (std::vector<llvm::StringRef> pending{wanted}; !pending.empty();) {
    llvm::StringRef text = pending.back();
    pending.pop_back();
    if (fedValue(text))
      continue;
    Edge edge = Edge::parse(text);
    int position = m_topology.positionOf(edge);
    Made &made = m_made[position];
    if (!edge.result.empty() &&
        !llvm::is_contained(made.namesRead, edge.result))
      made.namesRead.push_back(edge.result);
    if (!edge.isControl)
      made.resultsRead = std::max(made.resultsRead, size_t(edge.index) + 1);
    else if (text.data() == wanted.data())
      m_awaited.push_back(position);
    if (!std::exchange(made.isNeeded, true))
      llvm::append_range(pending, m_nodes[position].input());
  }
}

void Body::createOps() {
  if (llvm::any_of(m_topology.order, [&](int position) {
        return isNeeded(position) && !routingKind(m_nodes[position]).empty();
      })) {
    m_graph = std::make_unique<mlir::Region>();
    m_builder.setInsertionPointToEnd(&m_graph->emplaceBlock());
  }
  for (int position : m_topology.order)
    if (const Node &node = m_nodes[position];
        isNeeded(position) && (m_graph || node.op() != "NoOp"))
      blame(
          "node '" + llvm::Twine(node.name()) + "'",
          [&] { createOp(position); },
          m_facts.origins.locationOf(node.name(), m_source));
}

void Body::startBackEdge(int position) {
  const Node &node = m_nodes[position];
  Made &made = m_made[position];
  if (routingKind(node) != "NextIteration" || made.control)
    return;
  auto source = createBackEdge(
      m_builder, m_facts.origins.locationOf(node.name(), m_source), node);
  made.values = {source.getOutput()};
  made.control = source.getControl();
}

mlir::Value Body::valueOf(llvm::StringRef text) {
  if (mlir::Value fed = fedValue(text))
    return fed;
  Edge edge = Edge::parse(text);
  int position = m_topology.positionOf(edge);
  startBackEdge(position);
  const Made &made = m_made[position];
  size_t index = edge.index;
  if (!edge.result.empty() && !made.results.empty() &&
      !made.results.front().name.empty())
    index += llvm::find_if(
                 made.results,
                 [&](auto &result) { return result.name == edge.result; }) -
             made.results.begin();
  if (index >= made.values.size())
    throw Error("reads '" + text.str() + "', but that node has no such result");
  return made.values[index];
}

mlir::NamedAttrList Body::takeAttributes(Node &node, mlir::OperationName kind) {
  mlir::NamedAttrList attributes;
  bool derives = kind.isRegistered() || runsFunctions(node);
  for (NamedValue &entry : *node.mutable_attr()) {
    const std::string &key = entry.key();
    if (isBookkeeping(key) ||
        (derives && isDerived(entry) &&
         !llvm::is_contained(kind.getAttributeNames(), llvm::StringRef(key))))
      continue;
    mlir::Attribute value = takeValue(m_builder, *entry.mutable_value());
    if (auto callee = llvm::dyn_cast_if_present<tf::FuncAttr>(value)) {
      value = callee.getName();
      for (mlir::NamedAttribute inner : callee.getAttrs())
        attributes.set(key + "." + inner.getName().str(), inner.getValue());
    }
    if (value)
      attributes.set(key, value);
  }
  if (!structuredKind(node.op()).empty()) {
    attributes.erase("output_shapes");
    attributes.set("is_stateless",
                   m_builder.getBoolAttr(node.op().starts_with("Stateless")));
  }
  if (!node.device().empty())
    attributes.set("device", m_builder.getStringAttr(node.device()));
  return attributes;
}

mlir::Type Body::resultType(const Node &node, mlir::OperationName kind,
                            size_t index, mlir::Type element) const {
  element = withContents(m_builder, node, element);
  const Sizes *sizes = nullptr;
  if (!structuredKind(node.op()).empty())
    sizes = listedShape(node, "output_shapes", index);
  // Tools that edit a GraphDef leave these stale, so there they serve only
  // where nothing better is to be had.
  if (!sizes && (!kind.isRegistered() || runsFunctions(node) ||
                 (index == 0 && !m_facts.kinds.empty())))
    sizes = listedShape(node, "_output_shapes", index);
  if (sizes && m_facts.shapesHold)
    return tensorType(*sizes, element);
  return mlir::UnrankedTensorType::get(element);
}

void Body::nameUnknownResults(const Node &node, Made &made,
                              mlir::Location loc) {
  if (made.namesRead.size() < 2 || made.results.empty() ||
      !made.results.front().name.empty())
    return;
  mlir::emitWarning(loc) << "the file does not say in which order a "
                         << node.op()
                         << " gives its results; they are shown as "
                         << llvm::join(made.namesRead, ", ");
  mlir::Type element = made.results.front().element;
  size_t each = made.resultsRead;
  if (made.results.size() < each || each * made.namesRead.size() > kMostOps)
    throw Error("has fewer results than are read");
  made.results.clear();
  for (llvm::StringRef name : made.namesRead)
    made.results.append(each, {name, element});
}

void Body::createPlainOp(int position, mlir::OperationState &state,
                         mlir::ValueRange controls) {
  Node &node = m_nodes[position];
  Made &made = m_made[position];
  for (auto [index, result] : llvm::enumerate(made.results))
    state.addTypes(resultType(node, state.name, index, result.element));
  state.attributes = takeAttributes(node, state.name);
  if (node.op() == "Const") {
    auto value = llvm::dyn_cast_if_present<mlir::ElementsAttr>(
        state.attributes.get("value"));
    if (!value)
      throw Error("is a constant without a value");
    state.types = {value.getType()};
  }

  mlir::Operation *op = nullptr;
  if (m_graph) {
    auto island = executor::createIsland(m_builder, state, controls);
    op = &island.getBody()->front();
    made.values = llvm::to_vector_of<mlir::Value, 1>(island.getOutputs());
    made.control = island.getControl();
  } else {
    op = m_builder.create(state);
    made.values.assign(op->result_begin(), op->result_end());
  }
  // MLIR drops a declared attribute of the wrong kind, leaving its default.
  for (mlir::NamedAttribute attribute : state.attributes)
    if (!op->getAttr(attribute.getName()))
      throw Error("has the wrong kind of value for " +
                  attribute.getName().str());
}

void Body::createOp(int position) {
  Node &node = m_nodes[position];
  Made &made = m_made[position];
  llvm::StringRef structured = structuredKind(node.op());
  mlir::OperationState state(
      m_facts.origins.locationOf(node.name(), m_source),
      "tf." + (structured.empty() ? node.op() : structured.str()));
  llvm::SmallVector<mlir::Value> controls;
  for (llvm::StringRef input : node.input())
    if (!input.starts_with("^"))
      state.addOperands(valueOf(input));
    else if (mlir::Value control =
                 fedValue(input)
                     ? nullptr
                     : m_made[m_topology.positionOf(Edge::parse(input))]
                           .control)
      controls.push_back(control);

  // Freezing leaves an Identity wherever a variable was read.
  bool isSkipped = state.operands.size() == 1 &&
                   (node.op() == "_Retval" ||
                    (node.op() == "Identity" && controls.empty() &&
                     ((made.isTransparent && !m_graph) ||
                      constantAttr(executor::unwrapped(state.operands[0])))));
  if (isSkipped) {
    made.values = {state.operands[0]};
    if (auto island = made.values[0].getDefiningOp<executor::IslandOp>())
      made.control = island.getControl();
    return;
  }

  made.results = resultsOf(m_builder, node, m_facts.kinds.lookup(node.op()),
                           state.operands, made.resultsRead);
  nameUnknownResults(node, made, state.location);
  m_facts.resultCount += made.results.size();
  if (m_facts.resultCount > 2 * kMostOps)
    throw Error("takes the graph over " + std::to_string(2 * kMostOps) +
                " tensors, which is the limit");
  if (routingKind(node).empty())
    return createPlainOp(position, state, controls);

  startBackEdge(position);
  if (made.control)
    state.operands.insert(
        state.operands.begin(),
        made.control.getDefiningOp<executor::SourceOp>().getToken());
  mlir::Operation *op = createRoutingOp(m_builder, state.location, node,
                                        state.operands, controls);
  if (!made.control) {
    made.values.assign(op->result_begin(), op->result_end());
    made.control = made.values.pop_back_val();
  }
}

void Body::finish(mlir::ValueRange values) {
  mlir::Location nowhere = m_builder.getUnknownLoc();
  mlir::Block &block = m_function.front();
  llvm::SmallVector<mlir::Value> results = values;
  if (m_graph) {
    llvm::SmallVector<mlir::Value> fetched = results;
    for (int position : m_awaited)
      if (mlir::Value control = m_made[position].control)
        fetched.push_back(control);
    executor::FetchOp::create(m_builder, nowhere, fetched);
    m_builder.setInsertionPointToEnd(&block);
    auto graph =
        executor::GraphOp::create(m_builder, nowhere, mlir::TypeRange(values));
    graph.getContent().takeBody(*m_graph);
    results = llvm::to_vector_of<mlir::Value>(graph->getResults());
  }
  mlir::func::ReturnOp::create(m_builder, nowhere, results);
  m_function.setType(m_builder.getFunctionType(block.getArgumentTypes(),
                                               mlir::ValueRange(results)));
  for (mlir::Operation &op : llvm::make_early_inc_range(block))
    if (op.use_empty() && isConstantOp(&op))
      op.erase();
}

} // namespace irscope::graphdef
