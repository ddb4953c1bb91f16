#include "model/dialect/common/Foreign.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "passes/freeze/Handles.h"
#include "passes/freeze/Phases.h"
#include "passes/freeze/State.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using irscope::saved_model::GlobalTensorOp;

namespace irscope::freeze {
namespace {

constexpr StringLiteral kCopyFunction = "copy-shared-function";
constexpr StringLiteral kMarkReadOnly = "mark-read-only";
constexpr StringLiteral kFreeze = "freeze-variable";
constexpr StringLiteral kKeep = "keep-variable";
constexpr StringLiteral kRemoveFrozen = "remove-frozen-variables";

std::string countOf(size_t variables) {
  return std::to_string(variables) +
         (variables == 1 ? " variable" : " variables");
}

/// A global tensor, and the arguments that are bound to it.
struct Variable {
  GlobalTensorOp global;
  SmallVector<Value, 1> handles;

  std::string name() { return global.getSymName().str(); }
};

std::vector<Variable> variablesOf(ModuleOp module) {
  std::vector<Variable> variables;
  DenseMap<Attribute, size_t> positions;
  for (auto global : module.getOps<GlobalTensorOp>()) {
    positions[global.getSymNameAttr()] = variables.size();
    variables.push_back({global});
  }
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal())
      for (Value argument : function.getArguments())
        if (FlatSymbolRefAttr bound = saved_model::boundSymbol(argument);
            bound && positions.contains(bound.getAttr()))
          variables[positions[bound.getAttr()]].handles.push_back(argument);
  return variables;
}

void refuseAt(Recorder &recorder, StringRef rewrite, Operation *obstacle,
              const std::string &variable, StringRef deed) {
  recorder.step(rewrite, obstacle, [&](RewriterBase &) {
    return refuse(obstacle, "the variable " + variable + " is not constant: " +
                                mention(obstacle) + " " + deed);
  });
}

Outcome dropInitializer(saved_model::SessionInitializerOp op,
                        RewriterBase &rewriter) {
  auto module = op->getParentOfType<ModuleOp>();
  tf::Library library(module);
  llvm::SetVector<Operation *> functions;
  for (Attribute name : op.getInitializers()) {
    func::FuncOp function = library.find(name);
    if (!function || !llvm::hasSingleElement(function.front()))
      return NoMatch();
    functions.insert(function);
  }
  library.erase(rewriter, op);
  for (Operation *function : functions) {
    SymbolTable::setSymbolVisibility(function,
                                     SymbolTable::Visibility::Private);
    if (library.isUnused(cast<func::FuncOp>(function)))
      library.erase(rewriter, function);
  }
  return applied(nullptr, "Removed the model's initializer.",
                 "It does nothing.");
}

/// Gives `op` a copy of the function for one of its mentions of it.
Outcome giveCopy(Operation *op, func::FuncOp shared, tf::Library &library,
                 RewriterBase &rewriter) {
  auto name = FlatSymbolRefAttr::get(library.copy(rewriter, shared));
  auto renamed = [&, old = FlatSymbolRefAttr::get(shared),
                  done = false](Attribute each) mutable {
    return each == old && !std::exchange(done, true) ? name : each;
  };
  library.count(op, -1);
  rewriter.modifyOpInPlace(op, [&] {
    for (NamedAttribute named : allAttributes(op))
      if (auto list = dyn_cast<ArrayAttr>(named.getValue()))
        op->setAttr(named.getName(), rewriter.getArrayAttr(llvm::map_to_vector(
                                         list, std::ref(renamed))));
      else
        op->setAttr(named.getName(), renamed(named.getValue()));
  });
  library.count(op, 1);
  return applied(
      op, "Gave " + mention(op) + " its own copy of " + shared.getName() + ".",
      "Each caller may pass it different variables.");
}

LogicalResult copyFunctions(ModuleOp module, Recorder &recorder) {
  if (module.getOps<GlobalTensorOp>().empty())
    return success();
  tf::Library library(module);
  llvm::SetVector<Operation *> reached;
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isPrivate() && !library.isTooLargeToExpand(function))
      reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](Operation *op) {
      if (llvm::none_of(op->getOperands(), tf::isHandle))
        return;
      for (size_t index = 0; index < functionsRunBy(op).size(); ++index) {
        func::FuncOp callee = library.find(functionsRunBy(op)[index]);
        if (callee && library.isShared(callee))
          recorder.step(kCopyFunction, op, [&](RewriterBase &rewriter) {
            return giveCopy(op, callee, library, rewriter);
          });
      }
      for (Attribute name : functionsRunBy(op))
        if (func::FuncOp callee = library.find(name))
          reached.insert(callee);
    });
  return success();
}

LogicalResult markVariables(ModuleOp module, Recorder &recorder) {
  std::vector<Variable> variables = variablesOf(module);
  if (variables.empty())
    return success();
  tf::Library library(module);
  std::vector<GlobalTensorOp> unwritten;
  for (Variable &variable : variables) {
    if (!variable.global.getIsMutable())
      continue;
    HandleFlow flow = followHandles(variable.handles, library);
    if (flow.obstacle)
      refuseAt(recorder, kMarkReadOnly, flow.obstacle, variable.name(),
               flow.deed);
    else
      unwritten.push_back(variable.global);
  }
  if (!unwritten.empty())
    recorder.step(kMarkReadOnly, module, [&](RewriterBase &rewriter) {
      for (GlobalTensorOp global : unwritten)
        rewriter.modifyOpInPlace(global, [&] { global.setIsMutable(false); });
      return applied(nullptr,
                     "Marked " + countOf(unwritten.size()) + " as read-only.",
                     "The model never writes to them.");
    });
  return success();
}

Value constantOf(RewriterBase &rewriter, Location loc, ElementsAttr value) {
  return tf::ConstOp::create(rewriter, loc, value.getType(), value);
}

template <class T> ElementsAttr scalar(Type element, T value) {
  return DenseElementsAttr::get(RankedTensorType::get({}, element), value);
}

/// Returns an op that now reads the variable's `value`, or null.
Operation *replaceRead(Operation *read, Value value, RewriterBase &rewriter) {
  auto compute = [&](StringRef kind, ValueRange operands,
                     ArrayRef<NamedAttribute> attributes = {}) {
    return rewriter
        .create(read->getLoc(), rewriter.getStringAttr(kind), operands,
                read->getResultTypes(), attributes)
        ->getResult(0);
  };
  StringRef kind = read->getName().stripDialect();
  if (kind == "ResourceGather") {
    auto batch = read->getAttrOfType<IntegerAttr>("batch_dims");
    int32_t axes = batch ? int32_t(batch.getValue().getSExtValue()) : 0;
    Value axis = constantOf(rewriter, rewriter.getUnknownLoc(),
                            scalar(rewriter.getI32Type(), axes));
    value = compute("tf.GatherV2", {value, read->getOperand(1), axis},
                    {{"batch_dims", rewriter.getI64IntegerAttr(axes)}});
  } else if (kind == "ResourceGatherNd") {
    value = compute("tf.GatherNd", {value, read->getOperand(1)});
  } else if (kind == "VariableShape") {
    value = compute("tf.Shape", value);
  } else if (kind == "VarIsInitializedOp") {
    value = constantOf(rewriter, read->getLoc(),
                       scalar(rewriter.getI1Type(), true));
  }
  tf::replaceKeepingTypes(rewriter, read->getResult(0), value);
  rewriter.eraseOp(read);
  if (kind != "ReadVariableOp")
    return value.getDefiningOp();
  return value.use_empty() ||
                 value.user_begin()->hasTrait<OpTrait::IsTerminator>()
             ? nullptr
             : *value.user_begin();
}

Outcome freeze(Variable &variable, const HandleFlow &flow,
               RewriterBase &rewriter) {
  if (variable.global.getIsMutable())
    return refuse(flow.reads.front(),
                  variable.name() +
                      " is not marked as read-only, which "
                      "tf-saved-model-optimize-global-tensors does");
  if (!variable.global.getValue())
    return refuse(flow.reads.front(), variable.name() + " has no value");
  Operation *reader = nullptr;
  for (Operation *read : flow.reads) {
    rewriter.setInsertionPoint(read);
    Location name = locationOfNames(rewriter.getContext(), {variable.name()});
    reader = replaceRead(
        read, constantOf(rewriter, name, *variable.global.getValue()),
        rewriter);
  }
  return applied(reader, "Froze " + variable.name() + " into a constant.",
                 "The model only reads it.");
}

Outcome keep(Variable &variable, const HandleFlow &flow, State &state,
             RewriterBase &rewriter) {
  if (!State::canHold(variable.global))
    return refuse(flow.writes.front(),
                  variable.name() +
                      " has no value of a type that TFLite's variables hold");
  state.initialize(rewriter, variable.global, variable.handles);
  // Writes come first, since they may take what a read gives.
  Operation *writer = nullptr;
  for (Operation *write : flow.writes)
    writer = state.replaceWrite(rewriter, variable.global, write);
  for (Operation *read : flow.reads)
    replaceRead(read, state.read(rewriter, variable.global, read), rewriter);
  return applied(writer, "Made " + variable.name() + " a variable of TFLite.",
                 "The model writes to it. It starts from its saved value, and "
                 "carries over from one run to the next.");
}

Outcome removeUnread(std::vector<Variable> &variables,
                     const tf::Library &library, RewriterBase &rewriter) {
  llvm::SetVector<Value> handles;
  std::vector<Operation *> globals;
  for (Variable &variable : variables) {
    HandleFlow flow = followHandles(variable.handles, library);
    // A function that is called cannot lose an argument on its own.
    bool isCalled = llvm::any_of(variable.handles, [&](Value handle) {
      return library.isNamed(
          handle.getParentRegion()->getParentOfType<func::FuncOp>());
    });
    if (flow.obstacle || !flow.reads.empty() || isCalled)
      continue;
    handles.insert_range(flow.handles);
    globals.push_back(variable.global);
  }
  if (globals.empty())
    return NoMatch();
  removeHandles(rewriter, handles);
  for (Operation *global : globals)
    rewriter.eraseOp(global);
  return applied(
      nullptr, "Removed " + countOf(globals.size()) + ".",
      "Their handles were passed along, but nothing reads them now.");
}

/// A variable that is an op of the graph has no global tensor to take a value
/// from.
void refuseUnbound(ModuleOp module, Recorder &recorder) {
  module.walk([&](Operation *op) {
    if (!tf::isOneOf(op, {"tf.VarHandleOp", "tf.Variable", "tf.VariableV2"}))
      return;
    for (Operation *reader : op->getUsers())
      if (tf::writesReference(reader->getName().stripDialect()))
        return refuseAt(recorder, kFreeze, reader, mention(op), "writes to it");
    recorder.step(kFreeze, op, [&](RewriterBase &) {
      return refuse(op, "the file gives it no fixed value; open a SavedModel "
                        "that only reads it, or freeze the graph");
    });
  });
}

LogicalResult freezeAll(ModuleOp module, Recorder &recorder) {
  refuseUnbound(module, recorder);
  std::vector<Variable> variables = variablesOf(module);
  if (variables.empty())
    return success();
  tf::Library library(module);
  State state(library);
  for (Variable &variable : variables) {
    HandleFlow flow =
        followHandles(variable.handles, library, /*allowsWrites=*/true);
    if (flow.obstacle)
      refuseAt(recorder, kFreeze, flow.obstacle, variable.name(), flow.deed);
    else if (!flow.writes.empty())
      recorder.step(kKeep, flow.writes.front(), [&](RewriterBase &rewriter) {
        return keep(variable, flow, state, rewriter);
      });
    else if (!flow.reads.empty())
      recorder.step(kFreeze, flow.reads.front(), [&](RewriterBase &rewriter) {
        return freeze(variable, flow, rewriter);
      });
  }
  recorder.step(kRemoveFrozen, module, [&](RewriterBase &rewriter) {
    return removeUnread(variables, library, rewriter);
  });
  return success();
}

} // namespace

Rewrite removeEmptyInitializer() {
  return Rewrite{"remove-empty-initializer",
                 "Remove a SavedModel's initializer if it does nothing"}
      .on<saved_model::SessionInitializerOp>(dropInitializer);
}

Phase copySharedFunctions() {
  return {{{kCopyFunction.str(),
            "Give each caller that passes variables its own function"}},
          copyFunctions};
}

Phase markReadOnly() {
  return {
      {{kMarkReadOnly.str(), "Mark the variables that are never written to"}},
      markVariables};
}

Phase freezeVariables() {
  return {{{kFreeze.str(), "Replace the reads of a variable with its value"},
           {kKeep.str(),
            "Make a variable that the model writes to one of TFLite's"},
           {kRemoveFrozen.str(), "Remove the variables that nothing reads"}},
          freezeAll};
}

} // namespace irscope::freeze
