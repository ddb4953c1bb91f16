#include "model/dialect/tf/Window.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace irscope::tf {
namespace {

/// Nothing has checked the attributes of an op that is not registered.
std::optional<int64_t> integerOf(mlir::Attribute attr) {
  auto integer = llvm::dyn_cast_if_present<mlir::IntegerAttr>(attr);
  return integer ? integer.getValue().trySExtValue() : std::nullopt;
}

llvm::StringRef layoutOf(mlir::Operation *op) {
  auto layout = op->getAttrOfType<mlir::StringAttr>("data_format");
  return layout ? layout.getValue() : "NHWC";
}

/// Picks the height and width out of one number for each of four axes.
llvm::Error readPair(llvm::ArrayRef<int64_t> values, llvm::StringRef name,
                     int64_t neutral, bool channelsFirst, Window::Pair &pair) {
  if (values.size() != 4 || llvm::any_of(values, [&](int64_t value) {
        return value < neutral || !llvm::isInt<32>(value);
      }))
    return llvm::createStringError("its " + name + " attribute is malformed");
  if (values[0] != neutral || values[channelsFirst ? 1 : 3] != neutral)
    return llvm::createStringError(
        "its " + name +
        " attribute covers the batch or the channels, and TFLite's windows "
        "cover only height and width");
  int height = channelsFirst ? 2 : 1;
  pair = {values[height], values[height + 1]};
  return llvm::Error::success();
}

} // namespace

bool isChannelsFirst(mlir::Operation *op) {
  return layoutOf(op).starts_with("NC");
}

int64_t integerAttr(mlir::Operation *op, llvm::StringRef name) {
  return integerOf(op->getAttr(name)).value_or(0);
}

llvm::SmallVector<int64_t> integerList(mlir::Operation *op,
                                       llvm::StringRef name) {
  llvm::SmallVector<int64_t> values;
  if (auto list = op->getAttrOfType<mlir::ArrayAttr>(name))
    for (mlir::Attribute item : list) {
      std::optional<int64_t> value = integerOf(item);
      if (!value)
        return {};
      values.push_back(*value);
    }
  return values;
}

llvm::Expected<Window> windowOf(mlir::Operation *op) {
  if (layoutOf(op) != "NHWC" && layoutOf(op) != "NCHW")
    return llvm::createStringError("its layout is " + layoutOf(op) +
                                   ", not NHWC or NCHW");
  Window window;
  window.channelsFirst = isChannelsFirst(op);
  for (auto [name, pair] : {std::pair{"ksize", &window.size},
                            {"strides", &window.strides},
                            {"dilations", &window.dilations}})
    if (op->hasAttr(name))
      if (auto error = readPair(integerList(op, name), name, 1,
                                window.channelsFirst, *pair))
        return error;

  window.padding = op->getAttrOfType<mlir::StringAttr>("padding").getValue();
  if (window.padding == "SAME" || window.padding == "VALID")
    return window;
  if (window.padding != "EXPLICIT")
    return llvm::createStringError("its padding is " + window.padding +
                                   ", not SAME, VALID or EXPLICIT");
  llvm::SmallVector<int64_t> sides[2];
  for (auto [i, amount] : llvm::enumerate(integerList(op, "explicit_paddings")))
    sides[i % 2].push_back(amount);
  for (int side : {0, 1})
    if (auto error =
            readPair(sides[side], "explicit_paddings", 0, window.channelsFirst,
                     side ? window.padAfter : window.padBefore))
      return error;
  return window;
}

} // namespace irscope::tf
