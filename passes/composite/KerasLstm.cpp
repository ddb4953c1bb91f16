// The function in which Keras 2 runs an LSTM layer over a whole sequence.

#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "passes/composite/Fusions.h"
#include "passes/fold/ConstantValues.h"
#include "passes/lower/Draft.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::composite {
namespace {

enum Argument : uint8_t {
  Input,
  OutputState,
  CellState,
  Kernel,
  RecurrentKernel,
  Bias,
  ArgumentCount
};
/// The final states follow, and then a number that tells the device.
enum Result : uint8_t { LastOutput, Sequence, FirstDropped, ResultCount = 5 };
constexpr int64_t kGates = 4;
/// The converter's limit on the cell state. Keras has none.
constexpr float kConverterClip = 10;

/// An IndyLSTM has one recurrent weight for each unit and gate.
bool isDiagonal(const Composite &composite) {
  return composite.name.starts_with("indy_");
}

Verdict checkUsers(const Composite &composite) {
  if (composite.function->hasAttr(kEntryFunction))
    return Obstacle{"its final states are outputs of the model, and TFLite's "
                    "LSTM does not give them"};
  for (Operation *user : composite.users()) {
    if (!tf::calleeName(user) || user->getNumResults() != ResultCount)
      return Obstacle{mention(user) + " does not call it as a Keras LSTM", "",
                      user};
    for (Value dropped : user->getResults().drop_front(FirstDropped))
      if (!dropped.use_empty()) {
        Operation *reader = *dropped.user_begin();
        return Obstacle{"its final state is " +
                            (isa<func::ReturnOp>(reader)
                                 ? "returned"
                                 : "read by " + mention(reader)) +
                            ", and TFLite's LSTM gives only its outputs",
                        "", reader};
      }
  }
  return {};
}

Verdict checkSignature(const Composite &composite, Body &body) {
  if (body.block.getNumArguments() > ArgumentCount)
    return Obstacle{"it has a mask, and TFLite's LSTM cannot skip steps"};
  if (Verdict wrong =
          checkCounts(composite, "a Keras LSTM", ArgumentCount, ResultCount))
    return wrong;
  if (Verdict wrong = checkLstmRanks(body, ArgumentCount))
    return wrong;
  auto shape = [&](Argument index) { return shapeOf(body.argument(index)); };
  auto isOpen = [&](Argument index) {
    return !ShapedType::isStaticShape(shape(index));
  };
  StringRef start = "we cannot fuse this lstm func because ";
  if (isOpen(OutputState) || isOpen(CellState))
    return wrongSignature(
        "its batch size is not fixed, and TFLite's LSTM keeps a state of one "
        "size; give the model's input a shape",
        start + "the batch size is not fixed, please consider setting fixed "
                "batch size");
  if (isOpen(Kernel) || isOpen(RecurrentKernel) || isOpen(Bias))
    return wrongSignature("the sizes of its weights are not fixed",
                          start + "the weight & bias are not fixed");

  auto misfit = [&](StringRef reason) {
    return wrongSignature(reason, start + reason);
  };
  if (shape(Input).size() != 3 || shape(Kernel).size() != 2 ||
      shape(RecurrentKernel).size() != 2)
    return misfit("its input is no batch of sequences, or a kernel no matrix");
  int64_t units = shape(RecurrentKernel)[0], columns = kGates * units;
  if (shape(Kernel)[1] != columns || shape(Bias) != ArrayRef(columns) ||
      shape(RecurrentKernel)[1] != (isDiagonal(composite) ? kGates : columns) ||
      columns > INT32_MAX)
    return misfit("its kernels and bias are not those of four equal gates");
  if (!composite.function->hasAttrOfType<BoolAttr>("tf.time_major"))
    return misfit("it does not say which axis is time");
  for (Type type : composite.function.getResultTypes())
    if (!isa<TensorType>(type) || !getElementTypeOrSelf(type).isF32())
      return Obstacle{"it does not compute in float32, as TFLite's LSTM does"};
  return {};
}

/// TFLite holds the states in variables, which are zero after a reset.
Verdict checkStates(const Composite &composite) {
  for (Operation *call : composite.users())
    for (Argument state : {OutputState, CellState})
      if (state >= call->getNumOperands() ||
          readUniform(call->getOperand(state)) != 0.0F)
        return Obstacle{"it has an initial state, and TFLite's LSTM can only "
                        "start from zeros",
                        "", call};
  if (Operation *loop = composite.functions.loopAround(composite.function))
    return Obstacle{"it runs in a loop, and TFLite's LSTM would carry its "
                    "state from one turn to the next",
                    "", loop};
  return {};
}

/// Keras and TFLite have the gates in the same order.
SmallVector<Value> splitGates(Body &body, StringRef name, Value whole) {
  SmallVector<int64_t> shape(shapeOf(whole));
  shape[0] /= kGates;
  Builder &builder = body.builder;
  Value sizes = body.tfConstant(builder.getI32TensorAttr(
      SmallVector<int32_t>(kGates, int32_t(shape[0]))));
  Value axis = body.tfConstant(
      builder.getZeroAttr(RankedTensorType::get({}, builder.getI32Type())));
  SmallVector<Type> types(kGates,
                          cast<TensorType>(whole.getType()).clone(shape));
  return body.add("tf.SplitV", name, {whole, sizes, axis}, types)->getResults();
}

Value lastStep(Body &body, Value sequence, unsigned timeAxis) {
  Builder &builder = body.builder;
  SmallVector<int32_t> begin(3);
  begin[timeAxis] = -1;
  auto vector = [&](ArrayRef<int32_t> values) {
    return body.constant(builder.getI32TensorAttr(values));
  };
  int64_t time = 1 << timeAxis, others = 0b111 & ~time;
  Body::Sizes shape = shapeOf(sequence);
  return body.derive(
      "tf.StridedSlice", "last_output",
      {sequence, vector(begin), vector({0, 0, 0}), vector({1, 1, 1})},
      {shape[1 - timeAxis], shape[2]},
      {{"begin_mask", builder.getI64IntegerAttr(others)},
       {"end_mask", builder.getI64IntegerAttr(others)},
       {"ellipsis_mask", builder.getI64IntegerAttr(0)},
       {"new_axis_mask", builder.getI64IntegerAttr(0)},
       {"shrink_axis_mask", builder.getI64IntegerAttr(time)}});
}

void build(const Composite &composite, Body &body) {
  Builder &builder = body.builder;
  auto isSet = [&](StringRef name) {
    return composite.function->getAttr(name) == builder.getBoolAttr(true);
  };
  int32_t timeAxis = isSet("tf.time_major") ? 0 : 1;
  Value input = body.argument(Input);
  Body::Sizes shape = shapeOf(input);
  if (isSet("tf.go_backwards"))
    input = body.derive(
        "tf.ReverseV2", "backwards",
        {input, body.constant(builder.getI32TensorAttr(timeAxis))}, shape);

  int64_t units = shapeOf(body.argument(RecurrentKernel))[0];
  Value kernel = body.transposed(body.argument(Kernel), "kernel");
  Value recurrent =
      body.transposed(body.argument(RecurrentKernel), "recurrent_kernel");
  SmallVector<Value> weights = splitGates(body, "kernel", kernel);
  SmallVector<Value> feedback = splitGates(body, "recurrent_kernel", recurrent);
  if (isDiagonal(composite))
    for (Value &gate : feedback)
      gate = body.derive("tf.Reshape", "diagonal",
                         {gate, body.tfConstant(builder.getI32TensorAttr(-1))},
                         units);
  SmallVector<Value> biases = splitGates(body, "bias", body.argument(Bias));

  Value none = body.absent();
  SmallVector<Value> operands = {input};
  operands.append(weights);
  operands.append(feedback);
  operands.append(3, none);
  operands.append(biases);
  operands.append(
      {none, none, body.argument(OutputState), body.argument(CellState)});
  operands.append(kGates, none);
  body.fuse(
      "tfl.unidirectional_sequence_lstm", operands,
      cast<TensorType>(input.getType()).clone({shape[0], shape[1], units}),
      {{"fused_activation_function", builder.getStringAttr("TANH")},
       {"cell_clip",
        builder.getF32FloatAttr(composite.keepsResults ? 0 : kConverterClip)},
       {"proj_clip", builder.getF32FloatAttr(0)},
       {"time_major", builder.getBoolAttr(timeAxis == 0)},
       {"diagonal_recurrent_tensors",
        builder.getBoolAttr(isDiagonal(composite))}});

  Value sequence = body.results.front();
  body.results = {lastStep(body, sequence, timeAxis), sequence};
  // Nothing reads these.
  for (Type type : composite.function.getResultTypes().drop_front(FirstDropped))
    body.results.push_back(body.tfConstant(
        builder.getZeroAttr(RankedTensorType::get(1, builder.getF32Type())),
        cast<TensorType>(type).hasStaticShape() ? type : nullptr));
}

Outcome inferBatch(Operation *call, RewriterBase &rewriter) {
  FlatSymbolRefAttr name = tf::calleeName(call);
  if (!name || isa<func::CallOp>(call) ||
      call->getNumOperands() < ArgumentCount ||
      call->getNumResults() != ResultCount)
    return NoMatch();
  Operation *callee = SymbolTable::lookupNearestSymbolFrom(call, name);
  auto timeMajor =
      callee ? callee->getAttrOfType<BoolAttr>("tf.time_major") : nullptr;
  Body::Sizes input = shapeOf(call->getOperand(Input));
  auto api =
      callee ? callee->getAttrOfType<StringAttr>("tf.api_implements") : nullptr;
  if (!timeMajor || !api || !api.getValue().contains("lstm_") ||
      input.size() != 3)
    return NoMatch();
  unsigned batchAxis = timeMajor.getValue();
  bool changed = false;
  // An open size is the input's: Keras fixes a sequence of one step itself.
  auto settle = [&](Value result, Body::Sizes leading) {
    SmallVector<int64_t> shape(shapeOf(result));
    if (shape.size() != leading.size() + 1 ||
        !llvm::all_of(result.getUsers(), lower::acceptsAnyShape))
      return;
    for (auto [size, known] : llvm::zip(shape, leading))
      size = ShapedType::isDynamic(size) ? known : size;
    Type type = cast<TensorType>(result.getType()).clone(shape);
    if (type == result.getType())
      return;
    rewriter.modifyOpInPlace(call, [&] { result.setType(type); });
    changed = true;
  };
  settle(call->getResult(LastOutput), input[batchAxis]);
  settle(call->getResult(Sequence), input.take_front(2));
  if (!changed)
    return NoMatch();
  return applied(call, "Gave the outputs of " + mention(call) +
                           " the sizes of its input.");
}

} // namespace

Rewrite inferLstmShapes() {
  return Rewrite{"infer-lstm-shape",
                 "Work out the shapes of a Keras LSTM's outputs"}
      .onAnyOp(inferBatch);
}

Verdict fuseKerasLstm(const Composite &composite, Body &body) {
  if (Verdict wrong = checkUsers(composite))
    return wrong;
  if (Verdict wrong = checkSignature(composite, body))
    return wrong;
  if (Verdict wrong =
          composite.keepsResults ? checkStates(composite) : Verdict())
    return wrong;
  build(composite, body);
  // Without return_sequences, the function's sequence is only its last step.
  for (Operation *call : composite.users())
    if (Value sequence = call->getResult(Sequence);
        !sequence.use_empty() &&
        failed(verifyCompatibleShape(sequence.getType(),
                                     body.results[Sequence].getType())))
      return Obstacle{"its sequence of outputs is read, and does not have the "
                      "input's number of steps",
                      "", *sequence.user_begin()};
  return {};
}

} // namespace irscope::composite
