#include "passes/extract/Extract.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Kept.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace mlir;

namespace irscope {
namespace {

using Ops = llvm::SetVector<Operation *>;

bool isCalled(Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}
bool isRange(Operation *op) { return isCalled(op, "quantfork.stats"); }
bool isHandle(Operation *op) {
  return isCalled(op, "tfl.var_handle") || isCalled(op, "tfl.hashtable");
}

/// In program order, and with the ranges of their results.
llvm::Expected<Ops> findOps(const Capture &capture, ArrayRef<uint64_t> ids) {
  std::set<uint64_t> wanted(ids.begin(), ids.end());
  DenseSet<Operation *> chosen;
  Block *block = nullptr;
  for (auto [described, op] : llvm::zip(capture.snapshot.ops, capture.ops)) {
    if (!op || !wanted.contains(described->id))
      continue;
    if (std::exchange(block, op->getBlock()) != block && !chosen.empty())
      return llvm::createStringError("the ops are not all in the same graph");
    if (op->getNumSuccessors())
      return llvm::createStringError("a branch cannot leave its function");
    chosen.insert(op);
  }
  if (!block)
    return llvm::createStringError(
        "choose an op of this step; inputs and outputs are not ops");
  Ops ordered;
  for (Operation &op : *block)
    if (chosen.contains(&op) ||
        (isRange(&op) && ordered.contains(op.getOperand(0).getDefiningOp())))
      ordered.insert(&op);
  return ordered;
}

class Extractor {
public:
  explicit Extractor(const Ops &ops)
      : m_ops(ops), m_builder(ops.front()->getContext()),
        m_module(ModuleOp::create(m_builder.getUnknownLoc())) {
    m_builder.setInsertionPointToEnd(m_module->getBody());
    m_function = func::FuncOp::create(m_builder, m_builder.getUnknownLoc(), "",
                                      m_builder.getFunctionType({}, {}));
    m_builder.setInsertionPointToEnd(m_function.addEntryBlock());
  }

  OwningOpRef<ModuleOp> run() {
    for (Operation *op : m_ops)
      copy(op);
    SmallVector<Value> outputs = findOutputs();
    func::ReturnOp::create(m_builder, m_builder.getUnknownLoc(), outputs);
    m_function.setType(m_builder.getFunctionType(
        m_function.front().getArgumentTypes(), ValueRange(outputs)));
    for (auto [original, input] :
         llvm::zip(m_inputs, m_function.getArguments()))
      if (DictionaryAttr facts = keptFacts(original); !facts.empty())
        keepFacts(input, facts.getValue());
    nameEnds(outputs);
    if (m_hasState)
      copyInitializers();
    copyCallees();
    return std::move(m_module);
  }

private:
  void copy(Operation *op) {
    llvm::SetVector<Value> read(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), read);
    for (Value value : read)
      provide(value);
    m_hasState |= isHandle(op);
    m_builder.clone(*op, m_copies);
  }

  void provide(Value value) {
    if (m_copies.contains(value))
      return;
    Operation *op = value.getDefiningOp();
    if (op && !m_ops.contains(op) &&
        (isRange(op) || isHandle(op) || comesFromConstants(value)))
      return copy(op);
    m_inputs.push_back(value);
    m_copies.map(value,
                 m_function.front().addArgument(
                     value.getType(),
                     locationOfNames(value.getContext(), {tensorName(value)})));
  }

  /// What other ops read, and the results of an op that nothing reads.
  SmallVector<Value> findOutputs() {
    Block *block = m_ops.front()->getBlock();
    auto isOutside = [&](Operation *user) {
      return !m_ops.contains(block->findAncestorOpInBlock(*user));
    };
    SmallVector<Value> outputs;
    for (Operation *op : m_ops)
      for (Value result : op->getResults())
        if (!isHandle(op) &&
            (op->use_empty() || llvm::any_of(result.getUsers(), isOutside)))
          outputs.push_back(m_copies.lookup(result));
    return outputs;
  }

  void nameEnds(ValueRange outputs) {
    auto list = [this](StringRef key, ValueRange values) {
      SmallVector<std::string> names;
      for (Value value : values) {
        while (value.getDefiningOp() && isRange(value.getDefiningOp()))
          value = value.getDefiningOp()->getOperand(0);
        // A name that the list cannot hold still comes from its location.
        std::string name = tensorName(value);
        bool fits =
            !StringRef(name).contains(',') && StringRef(name).trim() == name;
        names.push_back(fits ? name : "");
      }
      return m_builder.getNamedAttr(
          key, m_builder.getStringAttr(llvm::join(names, ",")));
    };
    m_function->setAttr(
        kEntryFunction,
        m_builder.getDictionaryAttr({list("inputs", m_function.getArguments()),
                                     list("outputs", outputs)}));
  }

  /// Variables and tables get their first values from tfl.call_once.
  void copyInitializers() {
    m_builder.setInsertionPointToStart(&m_function.front());
    for (Operation &op : *m_ops.front()->getBlock())
      if (isCalled(&op, "tfl.call_once") && !m_ops.contains(&op))
        m_builder.clone(op);
  }

  void copyCallees() {
    // getNearestSymbolTable() gives up at any unknown op that has a region.
    SymbolTable originals(
        m_ops.front()->getParentWithTrait<OpTrait::SymbolTable>());
    m_builder.setInsertionPointToEnd(m_module->getBody());
    Ops callees;
    auto want = [&](StringAttr name) {
      if (Operation *callee = originals.lookup(name))
        callees.insert(callee);
    };
    auto scan = [&](Operation *op) {
      op->getAttrDictionary().walk(
          [&](SymbolRefAttr symbol) { want(symbol.getRootReference()); });
      if (auto name = op->getAttrOfType<StringAttr>("session_init_function"))
        want(name);
    };
    m_function->walk(scan);
    Operation *otherMain = nullptr;
    for (size_t i = 0; i < callees.size(); ++i) {
      Operation *callee = m_builder.clone(*callees[i]);
      SymbolTable::setSymbolVisibility(callee,
                                       SymbolTable::Visibility::Private);
      callee->removeAttr(kExportedNames);
      callee->walk(scan);
      if (SymbolTable::getSymbolName(callee) == "main")
        otherMain = callee;
    }
    m_function.setName("main.extracted");
    if (otherMain)
      (void)SymbolTable(*m_module).renameToUnique(otherMain, {&originals});
    m_function.setName("main");
  }

  const Ops &m_ops;
  OpBuilder m_builder;
  OwningOpRef<ModuleOp> m_module;
  func::FuncOp m_function;
  IRMapping m_copies;
  /// The original of each argument.
  SmallVector<Value> m_inputs;
  bool m_hasState = false;
};

} // namespace

llvm::Expected<OwningOpRef<ModuleOp>> extractOps(const Capture &capture,
                                                 ArrayRef<uint64_t> ids) {
  llvm::Expected<Ops> ops = findOps(capture, ids);
  if (!ops)
    return ops.takeError();
  ops->front()->getContext()->loadDialect<func::FuncDialect>();
  return Extractor(*ops).run();
}

} // namespace irscope
