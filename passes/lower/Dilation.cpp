#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/Window.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Parts.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace irscope::lower {
namespace {

constexpr StringLiteral kHeight = "dilation_h_factor",
                        kWidth = "dilation_w_factor";
constexpr StringLiteral kWhy =
    "The SpaceToBatchND and BatchToSpaceND around it did the same job.";

/// Top, bottom, left and right.
using Margins = std::array<int64_t, 4>;

/// What SAME padding adds for this filter at these dilations.
std::optional<Margins> sameMargins(TensorType filter, int heightAxis,
                                   ArrayRef<int64_t> dilations) {
  if (!filter.hasStaticShape() || filter.getRank() != 4)
    return std::nullopt;
  int64_t height = (filter.getDimSize(heightAxis) - 1) * dilations[0];
  int64_t width = (filter.getDimSize(heightAxis + 1) - 1) * dilations[1];
  return Margins{height / 2, height - height / 2, width / 2, width - width / 2};
}

/// Steps from `value` to the first operand of the op that made it, if that is
/// an `Op`.
template <class Op> Op skip(Value &value) {
  auto op = value.getDefiningOp<Op>();
  if (op)
    value = op->getOperand(0);
  return op;
}

/// The axis of the image that is added before the convolution and dropped after
/// it.
std::optional<int64_t> borrowedAxis(tf::ExpandDimsOp expand,
                                    tf::SqueezeOp squeeze) {
  auto added = tf::allIntegers(expand.getDim());
  SmallVector<int64_t> dropped = tf::integerList(squeeze, "squeeze_dims");
  if (!added || added->size() != 1 || dropped.size() != 1)
    return std::nullopt;
  int64_t axis = llvm::mod(added->front(), 4);
  return axis != 0 && axis == llvm::mod(dropped.front(), 4)
             ? std::optional(axis)
             : std::nullopt;
}

/// The ops that spell out a dilated convolution, in either dialect.
struct Spelling {
  Operation *toBatch, *conv, *toSpace;
  /// Between the last two; null where one is absent.
  SmallVector<Operation *> after;
  std::optional<int64_t> borrowedAxis;
  /// Whether the convolution has no stride, dilation, padding or layout.
  bool isPlain;
};

struct Dilation {
  SmallVector<int64_t> block;
  Margins margins;
};

/// The ops that work out the paddings and crops from a tensor's shape.
std::vector<Operation *> shapeArithmetic(const Spelling &ops) {
  constexpr size_t kMost = 200;
  llvm::SetVector<Operation *> found;
  auto add = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (op && !isConstantOp(op) && found.size() < kMost &&
        getElementTypeOrSelf(value).isInteger())
      found.insert(op);
  };
  add(ops.toBatch->getOperand(2));
  add(ops.toSpace->getOperand(2));
  for (size_t next = 0; next < found.size(); ++next)
    if (!isa<tf::ShapeOp, tfl::ShapeOp>(found[next]))
      llvm::for_each(found[next]->getOperands(), add);
  return {found.begin(), found.end()};
}

/// Fills in `dilation`, or gives the reason why the ops are none.
std::optional<Outcome> measure(const Spelling &ops, Dilation &dilation) {
  for (Operation *op :
       llvm::concat<Operation *const>(ArrayRef(ops.conv), ops.after))
    if (op && !op->hasOneUse())
      return refuse(op,
                    "the result of " + mention(op) + " is also read elsewhere");
  if (!ops.isPlain)
    return refuse(ops.conv,
                  mention(ops.conv) +
                      " has a stride, dilation, padding or layout of its own");
  auto block = tf::allIntegers(ops.toBatch->getOperand(1));
  size_t axes = ops.borrowedAxis.value_or(3) == 3 ? 2 : 1;
  if (!block || block->size() != axes ||
      block != tf::allIntegers(ops.toSpace->getOperand(1)))
    return refuse(ops.toSpace,
                  "the two blocks are not the same constant height and width");

  auto refuseIfOpen = [&](const std::string &why, const char *what) {
    Refused refused{
        ops.toBatch,
        "it and " + mention(ops.toBatch) + " only give the convolution " +
            mention(ops.conv) +
            " a dilation, but the converter merges the three only " + why,
        false, std::string("Convert the model with a fixed ") + what + ".",
        shapeArithmetic(ops)};
    if (size_t count = refused.stranded.size(); count > 1)
      refused.reason += ", by " + std::to_string(count) + " more ops";
    refused.stranded.push_back(ops.toBatch);
    return refused;
  };
  auto pads = tf::allIntegers(ops.toBatch->getOperand(2)),
       crops = tf::allIntegers(ops.toSpace->getOperand(2));
  TensorType image = typeOf(ops.toBatch->getOperand(0));
  if (!pads || !crops || pads->size() != 2 * axes || crops->size() != 2 * axes)
    return refuseIfOpen(
        "if the padding is constant. The size of the " +
            (image.hasRank() ? shapeText(image.getShape()) + " " : "") +
            "input is open, so the padding is computed at run time",
        "input shape");

  if (axes == 1) {
    int64_t place = *ops.borrowedAxis - 1;
    block->insert(block->begin() + place, 1);
    pads->insert(pads->begin() + 2 * place, 2, 0);
    crops->insert(crops->begin() + 2 * place, 2, 0);
  }
  dilation.block = *block;
  // What is padded and then cropped only made the image a multiple of the
  // block.
  for (auto [margin, pad, crop] : llvm::zip(dilation.margins, *pads, *crops)) {
    if (crop < 0 || pad < crop)
      return refuse(ops.toSpace, "it crops more than was padded");
    margin = pad - crop;
  }
  if (!image.hasRank() || image.getRank() == 0 || image.isDynamicDim(0))
    return refuseIfOpen("with a fixed batch size, and the batch size is open",
                        "batch size");
  return std::nullopt;
}

std::string captionOf(Operation *conv, const Dilation &dilation) {
  return llvm::formatv("Gave {0} a dilation of {1}×{2}.", mention(conv),
                       dilation.block[0], dilation.block[1]);
}

/// BatchToSpace(conv(SpaceToBatch(x)))  ->  conv(x) {dilations}
///
/// An ExpandDims and a Squeeze may enclose the convolution, and a BiasAdd may
/// follow it.
Outcome dilate(tf::BatchToSpaceNDOp toSpace, RewriterBase &rewriter) {
  Value value = toSpace.getInput();
  auto biasAdd = skip<tf::BiasAddOp>(value);
  auto padOp = skip<tf::PadOp>(value);
  auto squeeze = skip<tf::SqueezeOp>(value);
  Operation *conv = value.getDefiningOp();
  if (!isa_and_present<tf::Conv2DOp, tf::DepthwiseConv2dNativeOp>(conv))
    return NoMatch();
  value = conv->getOperand(0);
  auto expand = skip<tf::ExpandDimsOp>(value);
  auto toBatch = skip<tf::SpaceToBatchNDOp>(value);
  auto window = llvm::expectedToOptional(tf::windowOf(conv));
  if (!toBatch || !window || bool(expand) != bool(squeeze))
    return NoMatch();

  if (padOp)
    return refuse(padOp, mention(padOp) +
                             " pads the convolution's result, "
                             "which no padding of its input equals");
  std::optional<int64_t> borrowed =
      expand ? borrowedAxis(expand, squeeze) : std::nullopt;
  if (expand && !borrowed)
    return refuse(squeeze, "the axis that is dropped after the convolution is "
                           "not the one that was added before it");
  if (biasAdd && (borrowed == 3 || tf::isChannelsFirst(biasAdd)))
    return refuse(biasAdd, mention(biasAdd) +
                               " adds its bias along an axis that the blocks "
                               "rearrange");
  constexpr tf::Window::Pair ones = {1, 1};
  Dilation dilation;
  if (auto refusal =
          measure({toBatch,
                   conv,
                   toSpace,
                   {squeeze, biasAdd},
                   borrowed,
                   !window->channelsFirst && window->padding == "VALID" &&
                       window->strides == ones && window->dilations == ones},
                  dilation))
    return *refusal;
  const auto &[block, margins] = dilation;

  Draft draft(toSpace);
  draft.nameAfter(conv);
  NamedAttrList attributes(conv->getAttrDictionary());
  attributes.set("dilations",
                 rewriter.getI64ArrayAttr({1, block[0], block[1], 1}));
  if (margins == sameMargins(typeOf(conv->getOperand(1)), 0, block)) {
    attributes.set("padding", rewriter.getStringAttr("SAME"));
  } else if (margins != Margins{}) {
    attributes.set("padding", rewriter.getStringAttr("EXPLICIT"));
    attributes.set("explicit_paddings",
                   rewriter.getI64ArrayAttr({0, 0, margins[0], margins[1],
                                             margins[2], margins[3], 0, 0}));
  }
  if (expand)
    value = draft.helper("tf.ExpandDims", {value, expand.getDim()},
                         expand->getAttrDictionary().getValue());
  TensorType result = toSpace.getType();
  Type convolved = result;
  if (squeeze && result.hasRank()) {
    SmallVector<int64_t> shape(result.getShape());
    if (shape.size() != 3)
      return NoMatch();
    shape.insert(shape.begin() + *borrowed, 1);
    convolved = result.clone(shape);
  }
  value = draft
              .main(conv->getName().getStringRef(),
                    {value, conv->getOperand(1)}, attributes, convolved)
              ->getResult(0);
  if (squeeze)
    value = draft.helper("tf.Squeeze", value,
                         squeeze->getAttrDictionary().getValue(), result);
  if (biasAdd)
    draft.helper("tf.BiasAdd", {value, biasAdd.getBias()},
                 biasAdd->getAttrDictionary().getValue(), result);
  return draft.commit(rewriter, captionOf(conv, dilation), kWhy);
}

/// The same in a converted model. A convolution of rows lies between two ops
/// that add and drop an axis.
Outcome dilateLite(tfl::BatchToSpaceNdOp toSpace, RewriterBase &rewriter) {
  Value value = toSpace->getOperand(0);
  auto skipReshape = [&]() -> Operation * {
    Operation *op =
        madeBy<tfl::ReshapeOp, tfl::ExpandDimsOp, tfl::SqueezeOp>(value);
    if (op)
      value = op->getOperand(0);
    return op;
  };
  Operation *squeeze = skipReshape(), *conv = value.getDefiningOp();
  if (!isa_and_present<tfl::Conv2DOp, tfl::DepthwiseConv2DOp>(conv))
    return NoMatch();
  value = conv->getOperand(0);
  Operation *expand = skipReshape();
  auto toBatch = skip<tfl::SpaceToBatchNdOp>(value);
  ArrayRef<int64_t> filter = shapeOf(conv->getOperand(1));
  if (!toBatch || bool(expand) != bool(squeeze) || filter.size() != 4)
    return NoMatch();

  bool isPlain =
      conv->getAttrOfType<StringAttr>("padding") == "VALID" &&
      llvm::all_of(ArrayRef<StringRef>{"stride_h", "stride_w", kHeight, kWidth},
                   [&](StringRef name) {
                     return conv->getAttrOfType<IntegerAttr>(name).getInt() ==
                            1;
                   });
  std::optional<int64_t> borrowed;
  if (expand)
    borrowed = filter[1] == 1 ? 1 : 2;
  Dilation dilation;
  if (auto refusal = measure(
          {toBatch, conv, toSpace, {squeeze}, borrowed, isPlain}, dilation))
    return *refusal;
  if (expand)
    return refuse(expand, "the model is already converted, and reshapes the "
                          "blocks around " +
                              mention(conv));
  for (Operation *op : {toBatch.getOperation(), toSpace.getOperation()})
    if (auto refusal = refuseIfRescales(op))
      return *refusal;

  const auto &[block, margins] = dilation;
  bool isSame = margins == sameMargins(typeOf(conv->getOperand(1)), 1, block);
  rewriter.setInsertionPoint(conv);
  if (!isSame && margins != Margins{}) {
    Shape padded = shapeOf(value);
    for (int axis : {1, 2})
      if (padded.size() == 4 && padded[axis] >= 0)
        padded[axis] += margins[2 * axis - 2] + margins[2 * axis - 1];
    Tensor amounts = indexVector(
        {0, 0, margins[0], margins[1], margins[2], margins[3], 0, 0});
    value = make(rewriter, "pad", toBatch.getLoc(), withShape(value, padded),
                 {value, createConstant(rewriter, rewriter.getUnknownLoc(),
                                        amounts.reshaped({4, 2}))});
  }
  Outcome done = applied(conv, captionOf(conv, dilation), kWhy);
  rewriter.modifyOpInPlace(conv, [&] {
    conv->setOperand(0, value);
    conv->setAttr(kHeight, rewriter.getI32IntegerAttr(int32_t(block[0])));
    conv->setAttr(kWidth, rewriter.getI32IntegerAttr(int32_t(block[1])));
    if (isSame)
      conv->setAttr("padding", rewriter.getStringAttr("SAME"));
  });
  absorbReader(rewriter, conv, toSpace);
  return done;
}

} // namespace

Rewrite findDilatedConv() {
  return Rewrite{"find-dilated-conv",
                 "Turn a convolution between SpaceToBatchND and BatchToSpaceND "
                 "into a dilated one"}
      .on<tf::BatchToSpaceNDOp>(dilate)
      .on<tfl::BatchToSpaceNdOp>(dilateLite);
}

} // namespace irscope::lower
