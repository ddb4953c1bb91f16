#pragma once

#include "model/dialect/tf/TfOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

/// The layers that TensorFlow's quantizer knows, and the calls that stand for
/// them.
namespace irscope::tfquant {

/// On a call that is to be quantized.
constexpr llvm::StringLiteral kTrait = "_tfl_quant_trait";
/// On a layer in a composite function: the attributes that its integer twin
/// takes over.
constexpr llvm::StringLiteral kAttrMap = "attr_map";
/// On a function that holds a float layer.
constexpr llvm::StringLiteral kComposite = "tf_quant.composite_function";
/// On a function that works on integers: the ops that it stands for.
constexpr llvm::StringLiteral kQuantizedOps = "tf_quant.quantized_ops";

enum class OpSet : uint8_t { Tf, Xla, UniformQuantized };

struct LayerKind {
  llvm::StringLiteral op;
  /// As it appears in functions' names.
  llvm::StringLiteral name;
  /// Those of attr_map, separated by spaces.
  llvm::StringLiteral attributes;

  bool is(llvm::StringRef other) const { return name == other; }
  bool isConvolution() const { return name.contains("conv"); }
  unsigned weightsIndex() const { return is("gather") ? 0 : 1; }
  /// The axis of the weights along which the output channels lie; -1 when the
  /// layer takes only one scale.
  int channelAxis(mlir::Value weights) const;
};

/// Null for any other op.
const LayerKind *kindOfLayer(mlir::Operation *op);
/// Null unless `op` calls a composite function and is to be quantized.
const LayerKind *kindOfCall(mlir::Operation *op);
/// Those calls, in program order.
std::vector<tf::PartitionedCallOp> quantizableCalls(mlir::ModuleOp module);
/// Empty unless `op` is a call.
llvm::StringRef calleeText(mlir::Operation *op);
/// The bias of such a call, or null.
mlir::OpOperand *biasOf(mlir::Operation *call);

/// A composite function's layer, and then its Reshape, BiasAdd and activation,
/// if any. Empty when it computes anything else, or is null.
llvm::SmallVector<mlir::Operation *> stagesOf(mlir::func::FuncOp composite,
                                              const LayerKind &kind);

tf::PartitionedCallOp createCall(mlir::OpBuilder &builder, mlir::Location loc,
                                 mlir::func::FuncOp callee,
                                 mlir::ValueRange operands, mlir::Type result);

/// Hands out names that no symbol of a module has.
class FunctionNames {
public:
  explicit FunctionNames(mlir::ModuleOp module);
  /// `stem`, an underscore and the first free number from `first` on.
  std::string numbered(const std::string &stem, unsigned first);
  /// `name` itself if that is free.
  std::string plain(const std::string &name);

private:
  llvm::StringSet<> m_taken;
  llvm::StringMap<unsigned> m_next;
};

} // namespace irscope::tfquant
