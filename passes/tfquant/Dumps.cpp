#include "model/dialect/common/Names.h"
#include "model/dialect/tfgraph/Calls.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

#include <google/protobuf/unknown_field_set.h>

using namespace mlir;

namespace irscope::tfquant {
namespace {

constexpr StringLiteral kAddDump = "add-dump";
constexpr StringLiteral kRemoveDump = "remove-dump";
/// TensorFlow's default. It is only text here.
constexpr StringLiteral kFolder = "/tmp/dumps/";
constexpr StringLiteral kFloatFile = "unquantized_tensor_data.pb";
constexpr StringLiteral kQuantizedFile = "quantized_tensor_data.pb";

/// Where a layer was in the model before it was lifted.
struct Unit {
  std::string node, function;
};

/// TensorFlow keeps it in a location, as a serialized message.
Unit unitOf(Operation *call) {
  constexpr int kNodeField = 2, kFunctionField = 3;
  Unit unit{StringRef(tensorName(call->getResult(0))).split(';').first.str()};
  if (auto function = call->getParentOfType<func::FuncOp>())
    unit.function = function.getName();
  call->getLoc()->walk([&](Location part) {
    auto named = dyn_cast<NameLoc>(part);
    StringRef text = named ? named.getName().strref() : "";
    google::protobuf::UnknownFieldSet fields;
    if (!text.consume_front("QuantizationUnit(") || !text.consume_back(")") ||
        !fields.ParseFromArray(text.data(), int(text.size())))
      return WalkResult::advance();
    for (int index = 0; index < fields.field_count(); ++index) {
      const google::protobuf::UnknownField &field = fields.field(index);
      if (field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
        continue;
      if (field.number() == kNodeField)
        unit.node = field.length_delimited();
      if (field.number() == kFunctionField)
        unit.function = field.length_delimited();
    }
    return WalkResult::interrupt();
  });
  return unit;
}

class Dumper {
public:
  Dumper(ModuleOp module, Debugger debugger)
      : m_module(module), m_debugger(debugger), m_library(module),
        m_names(module) {}

  Outcome add(Operation *call, RewriterBase &rewriter) {
    Value result = call->getResult(0);
    // A second reader would keep the layer from taking its trained scale.
    if (QCast cast = castAfter(result);
        cast && cast->hasOneUse() && isa<DCast>(*cast->user_begin()))
      result = cast->user_begin()->getResult(0);
    if (llvm::any_of(result.getUsers(), llvm::IsaPred<tf::DumpTensorOp>))
      return NoMatch();
    bool perLayer = m_debugger == Debugger::IntPerLayer ||
                    m_debugger == Debugger::FloatPerLayer;
    func::FuncOp composite = m_library.find(tf::calleeName(call));
    if (perLayer && !composite)
      return refuse(call, "the model has no body for its function");

    rewriter.setInsertionPointAfterValue(result);
    Operation *dump = createDump(
        rewriter, call, result,
        m_debugger == Debugger::WholeModel ? kFloatFile : kQuantizedFile);
    std::string caption = "Added a dump of " + mentionValue(result);
    if (!perLayer)
      return applied(dump, caption + ".",
                     "Select it to see the values. No file is written.");

    Value twin = createFloatTwin(rewriter, call, composite);
    createDump(rewriter, call, twin, kFloatFile);
    bool goesOnInFloat = m_debugger == Debugger::FloatPerLayer;
    if (goesOnInFloat)
      rewriter.replaceAllUsesExcept(result, twin, dump);
    return applied(dump, caption + ", and of a twin that stays in float.",
                   goesOnInFloat
                       ? "The model goes on from the twin, so each pair of "
                         "dumps shows one layer's own error."
                       : "The model goes on from the quantized layer, so each "
                         "pair of dumps starts from the same rounded input.");
  }

private:
  static Operation *createDump(OpBuilder &builder, Operation *call, Value value,
                               StringRef file) {
    Unit unit = unitOf(call);
    return tf::DumpTensorOp::create(
        builder, namedAfter(value, "Dump"), value,
        builder.getStringAttr(kFolder + calleeText(call)),
        builder.getStringAttr(file), builder.getBoolAttr(true),
        builder.getStringAttr(unit.function), builder.getStringAttr(unit.node));
  }

  Value createFloatTwin(OpBuilder &builder, Operation *call,
                        func::FuncOp composite) {
    func::FuncOp copy;
    {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToEnd(m_module.getBody());
      copy = llvm::cast<func::FuncOp>(builder.clone(*composite));
      copy.setName(m_names.numbered(composite.getName().str(), 0));
    }
    Value result = call->getResult(0);
    return createCall(builder, namedAfter(result, "Float"), copy,
                      call->getOperands(), result.getType())
        .getResult(0);
  }

  ModuleOp m_module;
  Debugger m_debugger;
  tf::Library m_library;
  FunctionNames m_names;
};

/// Erases `op`, and the quantizer's calls that were there only for it.
void eraseWithSources(RewriterBase &rewriter, const tf::Library &library,
                      Operation *op) {
  for (llvm::SetVector<Operation *> unused(&op, &op + 1); !unused.empty();) {
    Operation *next = unused.pop_back_val();
    auto sources = llvm::to_vector(next->getOperands());
    rewriter.eraseOp(next);
    for (Value source : sources)
      if (auto call = source.getDefiningOp<tf::PartitionedCallOp>();
          call && call->use_empty())
        if (func::FuncOp callee = library.find(tf::calleeName(call));
            callee &&
            (callee->hasAttr(kComposite) || callee->hasAttr(kQuantizedOps)))
          unused.insert(call);
  }
}

} // namespace

Phase addDumps(Debugger debugger) {
  return {{{kAddDump.str(), "Add a tf.DumpTensor after a lifted layer"}},
          [debugger](ModuleOp module, Recorder &recorder) {
            Dumper dumper(module, debugger);
            for (Operation *call : quantizableCalls(module))
              recorder.step(kAddDump, call, [&](RewriterBase &rewriter) {
                return dumper.add(call, rewriter);
              });
            return success();
          }};
}

Phase removeDumps() {
  return {
      {{kRemoveDump.str(), "Remove a tf.DumpTensor and what only it reads"}},
      [](ModuleOp module, Recorder &recorder) {
        tf::Library library(module);
        std::vector<Operation *> dumps;
        module.walk([&](tf::DumpTensorOp dump) { dumps.push_back(dump); });
        for (Operation *dump : dumps)
          recorder.step(kRemoveDump, dump, [&](RewriterBase &rewriter) {
            std::string name = mention(dump);
            eraseWithSources(rewriter, library, dump);
            return applied(nullptr, "Removed " + name + ".",
                           "The model's outputs do not depend on it.");
          });
        return success();
      }};
}

} // namespace irscope::tfquant
