#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Visit.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Bodies.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

using namespace mlir;

/// Replaces quantized types with plain integers, and calls that are given their
/// scales.
namespace irscope::tfquant {
namespace {

constexpr StringLiteral kAddCastFunctions = "add-cast-functions";
constexpr StringLiteral kStoreConstant = "store-constant";
constexpr StringLiteral kCastToCall = "cast-to-call";
constexpr StringLiteral kIntegerFunction = "call-integer-function";
constexpr StringLiteral kWeightOnlyFunction = "call-weight-only-function";

template <class Op> std::vector<Op> opsOf(ModuleOp module) {
  std::vector<Op> ops;
  module.walk([&](Op op) { ops.push_back(op); });
  return ops;
}

class Writer {
public:
  explicit Writer(ModuleOp module)
      : m_module(module), m_library(module), m_names(module) {}

  /// quantize_i8 or dequantize_i8, which is added when first needed.
  func::FuncOp castFunction(OpBuilder &builder, bool quantizes) {
    func::FuncOp &function = quantizes ? m_quantize : m_dequantize;
    std::string name = quantizes ? "quantize_i8" : "dequantize_i8";
    if (!function)
      function =
          m_library.find(FlatSymbolRefAttr::get(builder.getContext(), name));
    if (function && function->hasAttr(kQuantizedOps))
      return function;
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(m_module.getBody());
    function = (quantizes ? createQuantizeFunction : createDequantizeFunction)(
        builder, m_names.plain(name));
    return function;
  }

  /// The names of the calls' new functions. TensorFlow numbers them from the
  /// last call up.
  std::vector<std::string> namesFor(ArrayRef<tf::PartitionedCallOp> calls,
                                    StringRef variant = "") {
    std::vector<std::string> names(calls.size());
    for (auto [call, name] : llvm::reverse(llvm::zip_equal(calls, names))) {
      StringRef layer = calleeText(call).split('_').second.split("_fn").first;
      name =
          m_names.numbered(("quantized_" + layer + variant + "_fn").str(), 0);
    }
    return names;
  }

  Outcome storeConstant(QCast cast, RewriterBase &rewriter) {
    Scale scale = scaleOf(cast);
    if (!scale || !constantAttr(cast.getArg()))
      return NoMatch();
    std::optional<Tensor> data = readConstant(cast.getArg());
    std::optional<DType> storage = dtypeOf(scale);
    Quantization numbers = *quantizationOf(scale);
    if (!data || data->dtype() != DType::F32 || !scale.isSigned() || !storage ||
        byteWidth(*storage) * 8 != scale.getStorageTypeIntegralWidth() ||
        data->shape() != Shape(shapeOf(cast)) ||
        (numbers.axis >= 0 &&
         (numbers.axis >= data->rank() ||
          data->shape()[numbers.axis] != int64_t(numbers.scales.size()))))
      return refuse(cast, "its values cannot be stored with that scale");
    std::string caption =
        "Stored " + mentionValue(cast) + " as " + storageText(scale) + ".";
    Operation *reader = cast->hasOneUse() ? *cast->user_begin() : nullptr;
    DenseElementsAttr stored =
        attrOf(cast.getContext(), quantize(*data, *storage, numbers));
    replaceWithStored(rewriter, cast,
                      tf::ConstOp::create(rewriter, cast.getArg().getLoc(),
                                          stored.getType(), stored));
    return applied(reader, caption,
                   "Each value is divided by its scale, and rounded.");
  }

  Outcome castToCall(Operation *cast, RewriterBase &rewriter) {
    bool quantizes = isa<QCast>(cast);
    Value input = cast->getOperand(0), result = cast->getResult(0);
    Scale scale = scaleOf(quantizes ? result : input);
    if (!scale || !isFloatTensor(quantizes ? input : result))
      return NoMatch();
    if (!isPlainInt8(scale) || (quantizes && storageOf(scale).narrow))
      return refuse(cast, "its values are not int8 with one scale");
    std::string name = mentionValue(input);
    SmallVector<Value> operands = {storedIntegers(rewriter, input)};
    appendGrid(rewriter, operands, *quantizationOf(scale));
    auto call = createCall(rewriter, cast->getLoc(),
                           castFunction(rewriter, quantizes), operands,
                           quantizes ? withElement(result, rewriter.getI8Type())
                                     : result.getType());
    if (quantizes)
      replaceWithStored(rewriter, cast, call.getResult(0));
    else
      rewriter.replaceOp(cast, call);
    return applied(call, "Called " + calleeText(call) + " on " + name + ".",
                   "It is given " + scaleText(scale) + ".");
  }

  /// Either name may be empty. The float one is for the dcasts that read the
  /// call.
  Outcome callIntegerFunction(Operation *call, StringRef name,
                              StringRef floatName, RewriterBase &rewriter) {
    Value result = call->getResult(0);
    func::FuncOp composite = m_library.find(tf::calleeName(call));
    if (std::string obstacle =
            obstacleToIntegers(call, composite, call->getOperands(), result);
        !obstacle.empty())
      return refuse(call, obstacle);
    auto operands =
        llvm::map_to_vector(call->getOperands(), [&](Value operand) {
          return storedIntegers(rewriter, operand);
        });
    for (Value value :
         llvm::concat<Value>(call->getOperands(), call->getResults()))
      if (Scale scale = scaleOf(value))
        appendGrid(rewriter, operands, *quantizationOf(scale));
    auto callGiving = [&](StringRef function, Type element) {
      return callNew(rewriter, createLayerFunction, function, call, operands,
                     withElement(result, element));
    };

    Operation *twin = nullptr;
    if (!floatName.empty()) {
      twin = callGiving(floatName, rewriter.getF32Type());
      for (Operation *reader : readersOf(result))
        if (isa<DCast>(reader)) {
          tf::replaceKeepingTypes(rewriter, reader->getResult(0),
                                  twin->getResult(0));
          rewriter.eraseOp(reader);
        }
    }
    if (!name.empty())
      twin = callGiving(name, scaleOf(result) ? Type(rewriter.getI8Type())
                                              : rewriter.getF32Type());
    std::string caption =
        "Made " + mention(call) + " call " + calleeText(twin).str() + ".";
    bool sums = !kindOfCall(call)->is("gather");
    m_library.count(call, -1);
    if (name.empty())
      rewriter.eraseOp(call);
    else if (scaleOf(result))
      replaceWithStored(rewriter, call, twin->getResult(0));
    else
      rewriter.replaceOp(call, twin);
    eraseIfUnused(rewriter, composite);
    return applied(twin, caption,
                   sums ? "It sums the products of the integers in int32, and "
                          "then rescales each sum once."
                        : "It dequantizes only the rows that it picks.");
  }

  Outcome callWeightOnlyFunction(Operation *call, StringRef name,
                                 bool perChannel, RewriterBase &rewriter) {
    const LayerKind &kind = *kindOfCall(call);
    func::FuncOp composite = m_library.find(tf::calleeName(call));
    if (stagesOf(composite, kind).empty() ||
        composite.getNumArguments() != call->getNumOperands())
      return refuse(call, "its function is not just a layer");
    std::optional<Tensor> data =
        readConstant(call->getOperand(kind.weightsIndex()));
    if (!data || data->dtype() != DType::F32 || data->size() == 0)
      return refuse(call, "its weights are not constant floats");
    int64_t channels = 1;
    bool hasChannels = perChannel && kind.isConvolution() && data->rank() >= 4;
    if (hasChannels)
      channels = elementCount(
          std::span(data->shape()).last(kind.is("depthwise_conv2d") ? 2 : 1));
    Tensor columns = data->reshaped({data->size() / channels, channels});
    int axis = hasChannels ? 1 : -1;
    std::optional<std::vector<Range>> ranges = rangesAlong(columns, axis);
    if (!ranges)
      return refuse(call, "its weights hold a NaN or an infinity");
    Scale scale = scaleCovering(call->getContext(), {.narrow = true}, *ranges,
                                true, axis);

    auto operands = llvm::to_vector(call->getOperands());
    Quantization numbers = *quantizationOf(scale);
    operands[kind.weightsIndex()] =
        constant(rewriter, quantize(columns, DType::I8, numbers)
                               .withQuantization(nullptr)
                               .reshaped(data->shape()));
    appendGrid(rewriter, operands, numbers);
    Operation *twin = callNew(rewriter, createWeightOnlyFunction, name, call,
                              operands, call->getResult(0).getType());
    m_library.count(call, -1);
    rewriter.replaceOp(call, twin);
    eraseIfUnused(rewriter, composite);
    return applied(twin,
                   "Stored " + mention(twin) + "'s weights as int8, with " +
                       scaleText(scale) + ".",
                   name +
                       " turns them back into floats, and computes in float.");
  }

private:
  /// Equal constants are one op, at the top of their block.
  Value constant(OpBuilder &builder, const Tensor &data) {
    DenseElementsAttr value = attrOf(builder.getContext(), data);
    Block *block = builder.getInsertionBlock();
    Value &known = m_constants[{block, value}];
    if (!known) {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToStart(block);
      known = tf::ConstOp::create(builder, builder.getUnknownLoc(),
                                  value.getType(), value);
    }
    return known;
  }

  void appendGrid(OpBuilder &builder, SmallVectorImpl<Value> &operands,
                  const Quantization &numbers) {
    Shape shape(numbers.axis < 0 ? 0 : 1, int64_t(numbers.scales.size()));
    operands.push_back(
        constant(builder, cast(tensorFrom(numbers.scales, shape), DType::F32)));
    operands.push_back(constant(
        builder, cast(tensorFrom(numbers.zeroPoints, shape), DType::I32)));
  }

  /// Calls a function that `create` puts beside that of the `old` call.
  Operation *callNew(OpBuilder &builder, decltype(createLayerFunction) create,
                     StringRef name, Operation *old, ValueRange operands,
                     Type result) {
    func::FuncOp composite = m_library.find(tf::calleeName(old));
    builder.setInsertionPoint(composite);
    func::FuncOp function =
        create(builder, name, builder.getFunctionType(operands, result), old,
               composite);
    builder.setInsertionPoint(old);
    return createCall(builder, old->getLoc(), function, operands, result);
  }

  void eraseIfUnused(RewriterBase &rewriter, func::FuncOp function) {
    if (m_library.isUnused(function))
      m_library.erase(rewriter, function);
  }

  ModuleOp m_module;
  tf::Library m_library;
  FunctionNames m_names;
  func::FuncOp m_quantize, m_dequantize;
  DenseMap<std::pair<Block *, Attribute>, Value> m_constants;
};

void warnOfFloatLayers(ModuleOp module, size_t total) {
  auto left =
      llvm::filter_to_vector(quantizableCalls(module), [](Operation *call) {
        return !scaleOf(call->getOperand(0));
      });
  if (!left.empty())
    emitWarning(left.front().getLoc())
        << left.size() << " of " << total << " layers stay in float, first "
        << mention(left.front());
}

LogicalResult writeAll(OpSet opSet, ModuleOp module, Recorder &recorder) {
  Writer writer(module);
  auto castsToCalls = [&](const auto &casts) {
    for (Operation *cast : casts)
      recorder.step(kCastToCall, cast, [&](RewriterBase &rewriter) {
        return writer.castToCall(cast, rewriter);
      });
  };
  castsToCalls(llvm::filter_to_vector(opsOf<QCast>(module), [](QCast cast) {
    return !constantAttr(cast.getArg());
  }));
  auto store = [&](QCast cast) {
    recorder.step(kStoreConstant, cast, [&](RewriterBase &rewriter) {
      return writer.storeConstant(cast, rewriter);
    });
  };

  std::vector<tf::PartitionedCallOp> calls = quantizableCalls(module);
  size_t total = calls.size();
  std::erase_if(calls,
                [](Operation *call) { return !scaleOf(call->getOperand(0)); });
  // For XLA, a float reader gets the rescaled sums without their rounding.
  auto takesFloats = [&](Operation *reader) {
    return opSet == OpSet::Xla && isa<DCast>(reader);
  };
  std::vector<std::string> names = writer.namesFor(calls),
                           floatNames = writer.namesFor(calls, "_float_output");
  for (auto [call, name, floatName] : llvm::zip(calls, names, floatNames)) {
    if (llvm::none_of(call->getUsers(), takesFloats))
      floatName.clear();
    else if (llvm::all_of(call->getUsers(), takesFloats))
      name.clear();
    for (unsigned index = 0; index < call->getNumOperands(); ++index)
      if (auto cast = call->getOperand(index).getDefiningOp<QCast>())
        store(cast);
    recorder.step(kIntegerFunction, call, [&](RewriterBase &rewriter) {
      return writer.callIntegerFunction(call, name, floatName, rewriter);
    });
  }
  llvm::for_each(opsOf<QCast>(module), store);
  castsToCalls(opsOf<DCast>(module));
  if (!recorder.finished())
    warnOfFloatLayers(module, total);
  return success();
}

} // namespace

Phase insertCastFunctions() {
  return {{{kAddCastFunctions.str(), "Add quantize_i8 and dequantize_i8"}},
          [](ModuleOp module, Recorder &recorder) {
            recorder.step(
                kAddCastFunctions, module, [&](RewriterBase &rewriter) {
                  Writer writer(module);
                  writer.castFunction(rewriter, true);
                  writer.castFunction(rewriter, false);
                  return applied(nullptr,
                                 "Added the functions that quantize and "
                                 "dequantize.",
                                 "Each layer's function is written when the "
                                 "layer is quantized.");
                });
            return success();
          }};
}

Phase writeIntegerFunctions(OpSet opSet) {
  return {{{kCastToCall.str(), "Replace a qcast or a dcast with a call"},
           {kStoreConstant.str(), "Round a constant to its stored integers"},
           {kIntegerFunction.str(),
            "Replace a layer's float function with one that sums in int32"}},
          std::bind_front(writeAll, opSet)};
}

Phase writeWeightOnlyFunctions(bool perChannel) {
  return {{{kWeightOnlyFunction.str(),
            "Store a layer's weights as int8, for its function to dequantize"}},
          [perChannel](ModuleOp module, Recorder &recorder) {
            Writer writer(module);
            std::vector<tf::PartitionedCallOp> calls = quantizableCalls(module);
            std::vector<std::string> names = writer.namesFor(calls);
            for (auto [call, name] : llvm::zip(calls, names))
              recorder.step(kWeightOnlyFunction, call,
                            [&](RewriterBase &rewriter) {
                              return writer.callWeightOnlyFunction(
                                  call, name, perChannel, rewriter);
                            });
            return success();
          }};
}

} // namespace irscope::tfquant
