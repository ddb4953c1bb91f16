#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/ArrayOps.h"
#include "model/dialect/tfl/LayerOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Rewrites.h"

using namespace mlir;

namespace irscope {
namespace {

struct Axis {
  StringRef name, stride, dilation;
};
/// The innermost spatial axis is last; a 2-D convolution has the last two.
constexpr Axis kAxes[] = {{"depth", "stride_d", "dilation_d_factor"},
                          {"height", "stride_h", "dilation_h_factor"},
                          {"width", "stride_w", "dilation_w_factor"}};

/// conv(pad(x)) {VALID}  ->  conv(x) {SAME}
Outcome fuseInto(Operation *pad, Operation *conv, RewriterBase &rewriter) {
  if (!isa<tfl::Conv2DOp, tfl::DepthwiseConv2DOp, tfl::Conv3DOp>(conv) ||
      conv->getOperand(0) != pad->getResult(0))
    return NoMatch();
  std::string name = mention(conv);
  if (conv->getAttrOfType<StringAttr>("padding") != "VALID")
    return refuse(conv, name + " adds padding of its own as well", false,
                  "Pad once, by the whole amount, and give " + name +
                      " VALID padding.");

  bool volume = isa<tfl::Conv3DOp>(conv);
  size_t rank = volume ? 5 : 4;
  std::vector<int64_t> amounts = readIntegers(pad->getOperand(1));
  ArrayRef<int64_t> input = shapeOf(pad->getOperand(0));
  ArrayRef<int64_t> filter = shapeOf(conv->getOperand(1));
  std::string useSame = "Remove it, and give " + name + " SAME padding.";
  if (amounts.size() != 2 * rank)
    return refuse(pad, "the amounts that it pads are not constant");
  if (amounts[0] || amounts[1] || amounts[2 * rank - 2] || amounts.back())
    return refuse(pad, "it pads the batch or the channels, which a convolution "
                       "cannot");
  if (isa<tfl::MirrorPadOp>(pad) ||
      (isa<tfl::PadV2Op>(pad) && readUniform(pad->getOperand(2)) != 0.0f))
    return refuse(pad, "it does not pad with zeros", true, useSame);

  for (auto [index, axis] :
       llvm::enumerate(ArrayRef(kAxes).take_back(rank - 2))) {
    int64_t stride = conv->getAttrOfType<IntegerAttr>(axis.stride).getInt();
    int64_t dilation = conv->getAttrOfType<IntegerAttr>(axis.dilation).getInt();
    int64_t size = input.size() == rank ? input[index + 1] : -1;
    int64_t window = filter.size() == rank ? filter[index + !volume] : -1;
    if (stride < 1 || window < 1 || (size < 0 && stride > 1))
      return refuse(conv,
                    "SAME padding depends on the " + axis.name +
                        ", which is not fixed",
                    false, "Convert the model with a fixed input shape.");
    // How far the last window's start lies from the input's end.
    int64_t covered =
        stride == 1 || size % stride == 0 ? stride : size % stride;
    int64_t total = std::max<int64_t>((window - 1) * dilation + 1 - covered, 0);
    int64_t before = amounts[2 * index + 2], after = amounts[2 * index + 3];
    if (before != total / 2 || after != total - total / 2)
      return refuse(pad,
                    llvm::formatv("it pads the {0} by {1} and {2}, where {3}'s "
                                  "SAME padding would add {4} and {5}",
                                  axis.name, before, after, name, total / 2,
                                  total - total / 2),
                    true, useSame);
  }
  if (auto refusal = refuseIfRescales(pad))
    return *refusal;

  rewriter.modifyOpInPlace(
      conv, [&] { conv->setAttr("padding", rewriter.getStringAttr("SAME")); });
  absorbProducer(rewriter, conv->getOpOperand(0), pad->getOperand(0));
  return applied(conv, "Fused " + mention(pad) + " into " + name + ".",
                 "SAME padding adds the same zeros, without a padded copy.");
}

} // namespace

Rewrite fusePad() {
  return Rewrite{"fuse-pad", "Turn a Pad into a convolution's SAME padding"}
      .on<tfl::PadOp, tfl::PadV2Op, tfl::MirrorPadOp>(
          [](Operation *pad, RewriterBase &rewriter) {
            return tryReaders(pad->getResult(0), [&](Operation *reader) {
              return fuseInto(pad, reader, rewriter);
            });
          });
}

} // namespace irscope
