#pragma once

#include "model/tensor/Tensor.h"
#include "passes/rewrite/Rewrite.h"

namespace irscope::lower {

/// The ops that are to replace `source`, built aside. They enter the function
/// only if all are valid and TFLite has kernels for them.
class Draft {
public:
  using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

  explicit Draft(mlir::Operation *source);
  /// Names the new ops after this op in place of the source.
  void nameAfter(mlir::Operation *op) { m_namesake = op; }

  /// Makes its constants tfl.pseudo_const, where the converter's are.
  void useLiteConstants() { m_liteConstants = true; }

  /// The op that stands for the source, with its name and, unless others are
  /// given, its result types.
  mlir::Operation *main(llvm::StringRef kind, mlir::ValueRange operands,
                        Attributes attributes = {}, mlir::TypeRange types = {});
  /// Makes a helper with one result the op that stands for the source.
  void promote(mlir::Operation *helper);
  /// An op that helps it, named after it. Without a `type`, a tf op's is
  /// inferred, and a tfl op has its first operand's.
  mlir::Value helper(llvm::StringRef kind, mlir::ValueRange operands,
                     Attributes attributes = {}, mlir::Type type = {});

  /// A tf op that helps it, and gives elements of this type.
  mlir::Value giving(mlir::Type element, llvm::StringRef kind,
                     mlir::ValueRange operands, Attributes attributes = {});
  /// The sizes of `value`, as a vector of integers of this width.
  mlir::Value shapeOf(mlir::Value value, unsigned bits = 32);

  /// A scalar of the type of `like`'s elements.
  mlir::Value number(double value, mlir::Value like);
  /// Named after the source and its `role`.
  mlir::Value constant(const Tensor &data, llvm::StringRef role);
  /// They take no room however many they are.
  mlir::Value zeros(mlir::ShapedType type, llvm::StringRef role);
  /// Named as `original` is.
  mlir::Value constantFor(mlir::Value original, const Tensor &data);
  /// Of i32; a vector unless a shape is given. An unknown size becomes -1.
  mlir::Value integers(llvm::ArrayRef<int64_t> values, llvm::StringRef role,
                       std::optional<Shape> shape = {});
  /// TFLite takes axes and sizes only as i32.
  mlir::Value asInt32(mlir::Value value);
  /// A new constant when `value` is one, else an op of this kind.
  mlir::Value transposed(llvm::StringRef kind, mlir::Value value,
                         llvm::ArrayRef<int64_t> order);
  /// Likewise, with a tf.Reshape.
  mlir::Value reshaped(mlir::Value value, llvm::ArrayRef<int64_t> shape);
  /// An optional operand that is left out.
  mlir::Value absent();

  mlir::NamedAttribute integer(llvm::StringRef name, int64_t value);
  /// As tf ops have them.
  mlir::NamedAttribute wideInteger(llvm::StringRef name, int64_t value);
  mlir::NamedAttribute flag(llvm::StringRef name, bool value);
  mlir::NamedAttribute text(llvm::StringRef name, llvm::StringRef value);
  mlir::NamedAttribute noActivation();

  /// Why the ops cannot enter the function; empty when they can.
  std::string fault();
  /// What takes the place of the source's results, if not the last op's.
  void setResults(llvm::ArrayRef<mlir::Value> results) {
    m_results.assign(results.begin(), results.end());
  }
  /// Replaces the source with the last op's results, or refuses.
  Outcome commit(mlir::RewriterBase &rewriter, const llvm::Twine &caption,
                 const llvm::Twine &detail = "");
  /// With the caption "Lowered conv1 to TFLite's Conv2D."
  Outcome commitLowering(mlir::RewriterBase &rewriter,
                         const llvm::Twine &detail = "");

private:
  mlir::Location locationFor(llvm::StringRef role);
  mlir::Value constantAt(mlir::Location loc, mlir::DenseElementsAttr data);

  mlir::Operation *m_source;
  mlir::Operation *m_namesake;
  mlir::Operation *m_main = nullptr;
  mlir::Block m_ops;
  mlir::OpBuilder m_builder;
  llvm::StringMap<int> m_roles;
  llvm::SmallVector<mlir::Value> m_results;
  bool m_liteConstants = false;
};

/// The orders of a Transpose from NCHW to NHWC, and back.
constexpr std::array<int64_t, 4> kToChannelsLast = {0, 2, 3, 1};
constexpr std::array<int64_t, 4> kToChannelsFirst = {0, 3, 1, 2};

mlir::TensorType typeOf(mlir::Value value);
/// The tensor type of unknown rank with the same elements.
mlir::Type openType(mlir::Value value);
/// Whether `value` is a constant that holds nothing but this number.
bool isAll(mlir::Value value, double number);
/// Whether an op that need not be registered has so many operands and results,
/// all of them tensors.
bool hasTensors(mlir::Operation *op, unsigned operands, unsigned results);
/// The type of `value` with its axes in this order.
mlir::Type transposedType(mlir::Value value, llvm::ArrayRef<int64_t> order);
/// A refusal unless `value`, which `op` reads, holds 32-bit floats.
std::optional<Outcome> refuseUnlessFloat(mlir::Operation *op,
                                         mlir::Value value);
Outcome refuseChannelsFirst(mlir::Operation *op);
/// Whether `op` stays valid when an operand's shape is stated more or less
/// exactly.
bool acceptsAnyShape(mlir::Operation *op);

} // namespace irscope::lower
