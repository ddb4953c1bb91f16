#include "passes/quant/Boundary.h"

#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Scales.h"
#include "passes/rewrite/Recorder.h"
#include "passes/rewrite/Signature.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kIntegerInput = "integer-input";
constexpr StringLiteral kIntegerOutput = "integer-output";

/// `scale` as the wanted type, or null if no shift of its integers gives that.
quant::QuantizedType storedAs(quant::QuantizedType scale, StringRef wanted) {
  if (wanted.empty() || wanted == storageText(scale))
    return scale;
  quant::QuantizedType other = withOtherSign(scale);
  return wanted == storageText(other) ? other : nullptr;
}

Outcome cannotStore(Operation *cast, quant::QuantizedType scale,
                    StringRef wanted) {
  return refuse(cast, "the model computes in " + storageText(scale) +
                          " there, which cannot be passed as " + wanted);
}

Outcome takeIntegers(RewriterBase &rewriter, func::FuncOp function,
                     BlockArgument input, tfl::QuantizeOp quantize,
                     StringRef wanted) {
  std::string name = mentionTensor(input);
  for (Operation *reader : readersOf(input))
    if (reader != quantize)
      return refuse(reader, name + " is also read in float");
  quant::QuantizedType inside = scaleOf(quantize.getOutput());
  quant::QuantizedType scale = storedAs(inside, wanted);
  if (!scale)
    return cannotStore(quantize, inside, wanted);

  rewriter.modifyOpInPlace(function, [&] {
    input.setType(quantize.getType().cloneWith({}, scale));
  });
  updateSignature(rewriter, function);
  if (scale == inside)
    rewriter.replaceOp(quantize, input);
  return applied(nullptr, "Made " + name + " " + storageText(scale) + ".",
                 "The caller now quantizes it, with " + scaleText(scale) + ".");
}

Outcome giveIntegers(RewriterBase &rewriter, func::FuncOp function,
                     OpOperand &output, StringRef wanted) {
  Value integers = integersRead(output.get());
  quant::QuantizedType scale = storedAs(scaleOf(integers), wanted);
  if (!scale)
    return cannotStore(output.get().getDefiningOp(), scaleOf(integers), wanted);
  rewriter.setInsertionPoint(output.getOwner());
  if (scale != scaleOf(integers))
    integers = createQuantize(rewriter, integers, scale);
  rewriter.modifyOpInPlace(output.getOwner(), [&] { output.set(integers); });
  updateSignature(rewriter, function);
  std::string name = outputName(function, output.getOperandNumber());
  return applied(
      nullptr,
      "Made output " +
          (name.empty() ? std::to_string(output.getOperandNumber()) : name) +
          " " + storageText(scale) + ".",
      "The caller now dequantizes it, with " + scaleText(scale) + ".");
}

/// A caller who asked for integers must not get floats unawares.
void warnOfFloats(func::FuncOp function, TypeRange types, StringRef side,
                  StringRef wanted) {
  if (wanted != "float32" && llvm::any_of(types, [](Type type) {
        return getElementTypeOrSelf(type).isF32();
      }))
    emitWarning(function.getLoc())
        << "an " << side << " of " << function.getName() << " stays float32: "
        << "the model does not compute in " << wanted << " there";
}

bool isEntry(func::FuncOp function) {
  auto names = function->getAttrOfType<DictionaryAttr>(kEntryFunction);
  return function.getName() == "main" || (names && !names.empty());
}

void changeBoundary(func::FuncOp function, Recorder &recorder,
                    StringRef inputType, StringRef outputType) {
  for (BlockArgument input : function.getArguments()) {
    SmallVector<Operation *> readers = readersOf(input);
    auto *found = llvm::find_if(readers, llvm::IsaPred<tfl::QuantizeOp>);
    if (inputType != "float32" && isFloatTensor(input) &&
        found != readers.end() && scaleOf((*found)->getResult(0)))
      recorder.step(kIntegerInput, *found, [&](RewriterBase &rewriter) {
        return takeIntegers(rewriter, function, input,
                            llvm::cast<tfl::QuantizeOp>(*found), inputType);
      });
  }
  for (OpOperand *output : floatOperands(function.front().getTerminator()))
    // Unless a type is asked for, a Dequantize that has to stay is the output.
    if (outputType != "float32" && integersRead(output->get()) &&
        (!outputType.empty() || output->get().hasOneUse()))
      recorder.step(kIntegerOutput, output->get().getDefiningOp(),
                    [&](RewriterBase &rewriter) {
                      return giveIntegers(rewriter, function, *output,
                                          outputType);
                    });
}

} // namespace

Phase integerBoundary(std::string inputType, std::string outputType,
                      bool entriesOnly) {
  auto treat = [=](func::FuncOp function, Recorder &recorder) {
    if (entriesOnly && !isEntry(function)) {
      if (inputType != "float32" || outputType != "float32")
        emitWarning(function.getLoc())
            << "the inputs and outputs of " << function.getName()
            << " keep their types: it is not called main, and has no "
               "tf.entry_function attribute";
      return;
    }
    changeBoundary(function, recorder, inputType, outputType);
    if (entriesOnly && !recorder.finished()) {
      warnOfFloats(function, function.getArgumentTypes(), "input", inputType);
      warnOfFloats(function, function.getResultTypes(), "output", outputType);
    }
  };
  return {{{kIntegerInput.str(), "Take an input as integers"},
           {kIntegerOutput.str(), "Give an output as integers"}},
          [treat](ModuleOp module, Recorder &recorder) {
            auto uses = SymbolTable::getSymbolUses(&module.getBodyRegion());
            if (!uses)
              return success();
            DenseSet<StringAttr> used;
            for (const SymbolTable::SymbolUse &use : *uses)
              used.insert(use.getSymbolRef().getRootReference());
            for (auto function : module.getOps<func::FuncOp>())
              if (function.isPublic() && function.getBody().hasOneBlock() &&
                  !used.contains(function.getSymNameAttr()))
                treat(function, recorder);
            return success();
          }};
}

PassSpec modifyIoNodes() {
  using Strings = std::vector<std::string>;
  return {
      "tfl-modify-io-nodes",
      "Make the model's inputs and outputs integers",
      {{"test-io-types", Strings{"float32", "float32"},
        "The inputs' type and the outputs': float32, int8, uint8 or int16"}},
      [](const PassOptions &options) {
        const auto &types = options.get<Strings>("test-io-types");
        auto isKnown = [](StringRef type) {
          return llvm::is_contained({"float32", "int8", "uint8", "int16"},
                                    type);
        };
        return std::vector{
            types.size() == 2 && llvm::all_of(types, isKnown)
                ? integerBoundary(types[0], types[1], /*entriesOnly=*/true)
                : failWith("test-io-types wants two of float32, int8, "
                           "uint8 and int16")};
      }};
}

} // namespace irscope
