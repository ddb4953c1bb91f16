#include "model/dialect/common/Names.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace irscope {
namespace {

/// "conv_2d" or "CONV_2D" as "Conv2D".
std::string camelCase(StringRef snake) {
  std::string title;
  for (StringRef word : llvm::split(snake, '_')) {
    StringRef spelt = llvm::StringSwitch<StringRef>(word)
                          .CaseLower("2d", "2D")
                          .CaseLower("3d", "3D")
                          .Case("conv2d", "Conv2D")
                          .Case("conv3d", "Conv3D")
                          .CaseLower("lstm", "LSTM")
                          .CaseLower("matmul", "MatMul")
                          .CaseLower("nd", "ND")
                          .CaseLower("padv2", "PadV2")
                          .CaseLower("prelu", "PRelu")
                          .CaseLower("pseudo", "")
                          .CaseLower("qconst", "QConst")
                          .CaseLower("rfft2d", "RFFT2D")
                          .CaseLower("rnn", "RNN")
                          .CaseLower("svdf", "SVDF")
                          .CaseLower("topk", "TopK")
                          .Case("NumericVerify", "NumericVerify")
                          .Default("?");
    if (spelt != "?")
      title += spelt;
    else if (!word.empty())
      title += llvm::toUpper(word.front()) + word.drop_front().lower();
  }
  return title;
}

/// How the source frameworks name an op that is a layer in its own right.
struct Layer {
  StringLiteral titlePrefix;
  StringLiteral leaves;
};

constexpr Layer kLayers[] = {
    {"Conv2DBackprop", "conv2d_transpose Conv2DBackpropInput"},
    {"Conv", "Conv2D convolution Conv3D conv1d Conv2d Conv1d"},
    {"Depthwise", "depthwise DepthwiseConv2dNative"},
    {"TransposeConv", "conv2d_transpose conv_transpose Conv2DBackpropInput"},
    {"FullyConnected", "MatMul Einsum Tensordot Linear"},
    {"MatMul", "MatMul"},
    {"BatchMatMul", "MatMul BatchMatMulV Einsum"},
    {"Einsum", "Einsum"},
    {"AveragePool", "AvgPool"},
    {"AvgPool", "AvgPool"},
    {"MaxPool", "MaxPool MaxPool2d"},
    {"Resize", "ResizeBilinear ResizeNearestNeighbor"}};

bool isListed(StringRef words, StringRef word) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

/// The converter makes a name unique by appending digits.
bool isListedBarDigits(StringRef words, StringRef word) {
  return llvm::any_of(llvm::split(words, ' '), [&](StringRef listed) {
    return word.starts_with(listed) &&
           llvm::all_of(word.drop_front(listed.size()), llvm::isDigit);
  });
}

/// Whether this is no scope at all, or one that Keras gives a whole model.
bool isWholeModel(StringRef scope) {
  return scope.empty() ||
         isListed("model sequential functional", scope.rtrim("_0123456789"));
}

/// Splits "a/b/c" into "a/b" and "c".
std::pair<StringRef, StringRef> splitLeaf(StringRef path) {
  size_t slash = path.rfind('/');
  if (slash == StringRef::npos)
    return {"", path};
  return {path.take_front(slash), path.drop_front(slash + 1)};
}

/// "Linear_1" for PyTorch's "torch.nn.modules.linear.Linear_1".
StringRef withoutModule(StringRef segment) {
  StringRef name = segment.rsplit('.').second;
  return !name.empty() && llvm::isUpper(name.front()) ? name : segment;
}

/// Drops the last segments of `path` while they are among `words`.
StringRef withoutTrailing(StringRef path, StringRef words) {
  for (;;) {
    auto [scope, leaf] = splitLeaf(path);
    if (scope.empty() || !isListedBarDigits(words, leaf))
      return path;
    path = scope;
  }
}

/// Of a fused op's names, the last that is of its own kind, else the first.
/// The converter lists the ops that only lent it a constant before the op.
StringRef ownPart(StringRef name, StringRef title, const Layer *layer) {
  StringRef first;
  StringRef own;
  for (StringRef part : llvm::split(name, ';')) {
    if (part.empty())
      continue;
    if (first.empty())
      first = part;
    StringRef leaf = splitLeaf(part).second;
    if (layer ? isListedBarDigits(layer->leaves, leaf)
              : leaf.starts_with_insensitive(title))
      own = part;
  }
  return own.empty() ? first : own;
}

/// Whether the scope alone says what an op with this leaf is.
bool scopeSuffices(StringRef scope, StringRef leaf, const Layer *layer) {
  if (leaf.starts_with("FusedBatchNorm"))
    return true;
  if (layer)
    return isListedBarDigits(layer->leaves, leaf) ||
           isListedBarDigits("BiasAdd Relu add add_ add_fold Add", leaf);
  if (leaf.contains('_'))
    return false;
  if (scope.starts_with("activation"))
    return true;
  std::string letters;
  for (char c : scope)
    if (llvm::isAlpha(c))
      letters += c;
  return StringRef(letters).contains_insensitive(leaf.rtrim("0123456789V"));
}

/// Empty unless `op` is a tf.PartitionedCall.
StringRef calleeOf(Operation *op) {
  auto callee = op->getName().getStringRef() == "tf.PartitionedCall"
                    ? op->getAttrOfType<FlatSymbolRefAttr>("f")
                    : nullptr;
  return callee ? callee.getValue() : "";
}

/// What a function of TensorFlow's quantizer does: "conv2d" for
/// quantized_conv2d_with_bias_fn_0. Empty for any other name.
StringRef jobOf(StringRef function) {
  if (function == "quantize_i8" || function == "dequantize_i8")
    return function.split('_').first;
  if (!function.contains("_fn") || !(function.consume_front("composite_") ||
                                     function.consume_front("quantized_")))
    return "";
  for (StringRef rest : {"_with_", "_float_output", "_fn"})
    function = function.split(rest).first;
  return function;
}

} // namespace

std::string titleOf(Operation *op) {
  StringRef full = op->getName().getStringRef();
  if (StringRef job = jobOf(calleeOf(op)); !job.empty())
    return camelCase(job) + " call";
  auto [dialect, name] = full.split('.');
  if (dialect == "tf" || dialect == "tf_executor")
    return name.str();
  if (dialect != "tfl")
    return full.str();
  if (name == "custom")
    if (auto code = op->getAttrOfType<StringAttr>("custom_code"))
      return code.str();
  if (name == "builtin")
    if (auto code = op->getAttrOfType<StringAttr>("builtin_code"))
      return camelCase(code);
  return camelCase(name);
}

std::vector<std::string> callOperandNames(Operation *op) {
  StringRef function = calleeOf(op), job = jobOf(function);
  if (job.empty())
    return {};
  if (job.ends_with("quantize"))
    return {"input", "scale", "zero_point"};
  std::vector<std::string> names = {"input", "weights"};
  if (function.contains("_bias"))
    names.emplace_back("bias");
  std::vector<std::string> scaled = names;
  scaled.emplace_back("result");
  if (function.contains("_reshape"))
    names.emplace_back("shape");
  if (job == "gather")
    names = {"weights", "indices", "axis"};
  if (op->getNumOperands() == names.size() + 2)
    scaled = {"weights"};
  if (op->getNumOperands() > names.size())
    for (const std::string &name : scaled)
      llvm::append_values(names, name + "_scale", name + "_zero_point");
  return names;
}

std::string labelOf(Operation *op) {
  std::string name;
  if (op->getNumResults() > 0)
    name = tensorName(op->getResult(0));
  else if (auto named = dyn_cast<NameLoc>(op->getLoc()))
    name = named.getName().str();
  if (name.empty())
    return name;

  std::string title = titleOf(op);
  const Layer *layer = llvm::find_if(kLayers, [&](const Layer &candidate) {
    return StringRef(title).starts_with(candidate.titlePrefix);
  });
  if (layer == std::end(kLayers))
    layer = nullptr;

  // A function's nodes are named "node@function".
  StringRef path = ownPart(name, title, layer).split('@').first.rtrim('/');
  if (path.contains('/'))
    path.consume_back(":0");
  path = withoutTrailing(path, "ReadVariableOp resource read");
  auto [scopes, leaf] = splitLeaf(path);
  if (StringRef module = withoutModule(leaf); module != leaf)
    return module.str();
  // Scopes that library functions open say nothing about the model.
  scopes =
      withoutTrailing(scopes, "BatchNorm batchnorm moments einsum einsum_ Gelu "
                              "Tensordot resize");
  auto [outerScopes, innermost] = splitLeaf(scopes);
  StringRef scope = withoutModule(innermost);
  if (isWholeModel(scope))
    return leaf.str();
  if (!scopeSuffices(scope, leaf, layer))
    return (scope + "/" + leaf).str();
  // These names recur in every block of a model, so the block is named too.
  StringRef block = withoutModule(splitLeaf(outerScopes).second);
  if (!isWholeModel(block) &&
      isListed("conv Conv depthwise pointwise sepconv expand project maxpool",
               scope))
    return (block + "/" + scope).str();
  return scope.str();
}

} // namespace irscope
