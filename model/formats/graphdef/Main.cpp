#include "model/formats/graphdef/Main.h"

#include "model/dialect/common/Entry.h"
#include "model/formats/Limits.h"
#include "model/formats/graphdef/Endpoints.h"
#include "model/formats/graphdef/Functions.h"
#include "model/formats/graphdef/Import.h"
#include "model/formats/graphdef/Messages.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope::graphdef {
namespace {

class GraphReader {
public:
  GraphReader(mlir::ModuleOp module, Graph &graph, Facts &facts, Cut cut)
      : m_graph(graph), m_facts(facts), m_cut(std::move(cut)),
        m_builder(module), m_topology(graph.node(), {}),
        m_function(startFunction(module, kGraphSymbol)),
        m_body(*graph.mutable_node(), m_topology, m_function, facts) {}

  mlir::func::FuncOp read(Supplier supply) {
    std::vector<int> chosen;
    for (const Input &input : m_cut.inputs) {
      chosen.push_back(positionOf(input.name, "input"));
      addInput(input, chosen.back());
    }
    bool infers = m_cut.outputs.empty();
    if (infers)
      for (int position : inferOutputs(m_graph.node(), m_topology, chosen))
        m_cut.outputs.push_back(m_graph.node(position).name());
    for (const std::string &name : m_cut.outputs) {
      m_body.lookThrough(positionOf(name, "output"));
      m_body.need(name);
    }
    for (auto [position, node] : llvm::enumerate(m_graph.node()))
      if (isPlaceholder(node) &&
          (m_body.isNeeded(int(position)) ||
           (infers && chosen.empty() && isIdleInput(int(position)))))
        addInput({node.name()}, int(position));
    for (llvm::StringRef name : m_cut.shapes.keys())
      if (!m_shaped.contains(name))
        throw Error(
            "a shape was given for '" + name.str() +
            "', but the graph's inputs are: " + llvm::join(m_inputNames, ", "));
    if (supply)
      supply(m_body, m_topology, m_function);
    m_body.createOps();
    finish(infers);
    return m_function;
  }

private:
  /// An input that the model ignores is still one, unless freezing made it up.
  bool isIdleInput(int position) const {
    return !m_topology.readers[position].isRead &&
           !m_graph.node(position).name().starts_with(
               "unused_control_flow_input");
  }

  int positionOf(llvm::StringRef name, llvm::StringRef role) const {
    Edge edge = Edge::parse(name);
    auto found = m_topology.positions.find(edge.node);
    if (found != m_topology.positions.end() && !edge.isControl)
      return found->second;
    std::string message =
        ("the " + role + " '" + name + "' is not in the graph").str();
    std::vector<llvm::StringRef> similar;
    for (const Node &node : m_graph.node())
      if (similar.size() < 5 &&
          llvm::StringRef(node.name()).contains_insensitive(edge.node))
        similar.push_back(node.name());
    throw Error(similar.empty()
                    ? message
                    : message + ", which has " + llvm::join(similar, ", "));
  }

  mlir::TensorType placeholderType(const Node &node) {
    const Value *dtype =
        findValue(node.attr(), node.op() == "_Arg" ? "T" : "dtype");
    if (!dtype)
      throw Error("lacks the attribute dtype");
    mlir::Type element = elementType(m_builder, dtype->type());
    // Up to version 21, an unknown shape was written as a scalar's.
    const Value *shape = findValue(node.attr(), "shape");
    if (!shape ||
        (shape->shape().dim().empty() && m_graph.versions().producer() <= 21 &&
         node.op() != "PlaceholderWithDefault"))
      return mlir::UnrankedTensorType::get(element);
    return tensorType(shape->shape(), element);
  }

  /// The type that a tensor has when the graph is not cut there.
  mlir::TensorType typeInWholeGraph(const std::string &name) {
    mlir::OwningOpRef scratch = mlir::ModuleOp::create(m_function.getLoc());
    Graph copy = m_graph;
    mlir::func::FuncOp whole =
        GraphReader(*scratch, copy, m_facts, {.outputs = {name}}).read({});
    mlir::ScopedDiagnosticHandler quiet(m_builder.getContext(),
                                        [](mlir::Diagnostic &) {});
    (void)verifyAndInferShapes(*scratch);
    return llvm::cast<mlir::TensorType>(whole.getResultTypes().front());
  }

  /// "x" and "x:0" are one tensor.
  const std::vector<int64_t> *givenShape(llvm::StringRef name) {
    Edge wanted = Edge::parse(name);
    for (const auto &[key, shape] : m_cut.shapes)
      if (Edge edge = Edge::parse(key);
          edge.node == wanted.node && edge.index == wanted.index) {
        m_shaped.insert(key);
        return &shape;
      }
    return nullptr;
  }

  void addInput(Input input, int position) {
    const Node &node = m_graph.node(position);
    mlir::Location loc = m_facts.origins.locationOf(node.name(), "");
    if (!input.type && !isPlaceholder(node) &&
        node.op() != "PlaceholderWithDefault")
      input.type = typeInWholeGraph(input.name);
    blame(
        "node '" + llvm::Twine(node.name()) + "'",
        [&] {
          if (!input.type)
            input.type = placeholderType(node);
          if (const std::vector<int64_t> *shape = givenShape(input.name)) {
            mlir::TensorType given =
                tensorType(*shape, input.type.getElementType());
            m_facts.shapesHold &= refines(given, input.type);
            input.type = given;
          }
        },
        loc);
    m_body.feed(input.name, m_function.front().addArgument(input.type, loc));
    m_inputNames.push_back(input.name);
  }

  static bool refines(mlir::TensorType given, mlir::TensorType declared) {
    return !declared.hasRank() ||
           llvm::equal(given.getShape(), declared.getShape(),
                       [](int64_t is, int64_t was) {
                         return is == was || mlir::ShapedType::isDynamic(was);
                       });
  }

  /// An inferred output stands for all of its node's results.
  void finish(bool infers) {
    llvm::SmallVector<mlir::Value> results;
    std::vector<std::string> names;
    for (const std::string &name : m_cut.outputs) {
      int position = positionOf(name, "output");
      const Node &node = m_graph.node(position);
      // The other results of these serve only training.
      bool isSingle = !infers || node.op().starts_with("FusedBatchNorm") ||
                      routingKind(node) == "Merge";
      size_t count = isSingle ? 1 : m_body.resultCount(position);
      for (size_t index = 0; index < count; ++index) {
        names.push_back(name + (index ? ":" + llvm::utostr(index) : ""));
        blame("an output",
              [&] { results.push_back(m_body.valueOf(names.back())); });
      }
    }
    m_body.finish(results);
    auto list = [&](llvm::StringRef key, llvm::ArrayRef<std::string> items) {
      return m_builder.getNamedAttr(
          key, m_builder.getStringAttr(llvm::join(items, ",")));
    };
    m_function->setAttr(kEntryFunction, m_builder.getDictionaryAttr(
                                            {list("control_outputs", {}),
                                             list("inputs", m_inputNames),
                                             list("outputs", names)}));
  }

  Graph &m_graph;
  Facts &m_facts;
  Cut m_cut;
  mlir::Builder m_builder;
  Topology m_topology;
  mlir::func::FuncOp m_function;
  Body m_body;
  std::vector<std::string> m_inputNames;
  /// The keys of the cut's shapes that named an input.
  llvm::StringSet<> m_shaped;
};

} // namespace

mlir::func::FuncOp addGraph(mlir::ModuleOp module, Graph &graph, Facts &facts,
                            Cut cut, Supplier supply) {
  if (graph.node().empty())
    throw Error("the graph has no nodes");
  auto computes = [](const Node &node) { return node.op() != "Const"; };
  size_t ops = llvm::count_if(graph.node(), computes);
  for (const Function &function : graph.library().function())
    ops += llvm::count_if(function.node_def(), computes);
  if (ops > kMostOps)
    throw Error(tooManyOps());
  mlir::Builder builder(module);
  const Versions &versions = graph.versions();
  module->setAttr(
      "tf.versions",
      builder.getDictionaryAttr(
          {{"bad_consumers",
            builder.getI32ArrayAttr(llvm::to_vector(versions.bad_consumers()))},
           {"min_consumer", builder.getI32IntegerAttr(versions.min_consumer())},
           {"producer", builder.getI32IntegerAttr(versions.producer())}}));
  spellOutCalls(graph);
  mlir::func::FuncOp entry =
      GraphReader(module, graph, facts, std::move(cut)).read(supply);
  addLibrary(entry, *graph.mutable_library(), facts);
  return entry;
}

} // namespace irscope::graphdef
