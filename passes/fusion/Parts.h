#pragma once

#include "model/dialect/common/Names.h"
#include "passes/fusion/ByConstant.h"
#include "passes/fusion/Edits.h"

namespace irscope {

/// The number that every element of an unquantized constant equals.
std::optional<double> numberIn(mlir::Value value);
/// The elements of a constant axes operand, counted from the front; empty if
/// one lies outside `input`.
Shape axesOf(mlir::Value axes, mlir::Value input);
/// Empty unless `op` is a Transpose by a constant permutation of its axes.
Shape permutationOf(mlir::Operation *op);
/// The permutation that swaps the last two of `rank` axes.
Shape lastTwoSwapped(size_t rank);
bool isRanked(mlir::Value value);
bool isQuantizedValue(mlir::Value value);
/// Whether the attribute is there, and true.
bool flagOf(mlir::Operation *op, llvm::StringRef name);
/// NumPy's rule, with open sizes; nothing if the shapes do not go together.
std::optional<Shape> broadcastOf(llvm::ArrayRef<int64_t> a,
                                 llvm::ArrayRef<int64_t> b);
/// The elements of `value`, in another shape.
mlir::Type withShape(mlir::Value value, llvm::ArrayRef<int64_t> shape);

/// The op that makes `value`, if it is one of `Ops` with no fused activation.
template <class... Ops> mlir::Operation *madeBy(mlir::Value value) {
  mlir::Operation *op = value ? value.getDefiningOp() : nullptr;
  return llvm::isa_and_nonnull<Ops...>(op) && activationOf(op) == "NONE"
             ? op
             : nullptr;
}
/// The first operand of that op; else null.
template <class... Ops> mlir::Value inputOf(mlir::Value value) {
  mlir::Operation *op = madeBy<Ops...>(value);
  return op ? op->getOperand(0) : mlir::Value();
}
/// The x of `op(x, number)`, in either order if the op commutes. Null for
/// anything else, or if the constant stretches x.
mlir::Value operandBeside(mlir::Operation *op, double number);

/// An op of one result. One that needs a fused activation gets NONE.
mlir::Value make(mlir::OpBuilder &builder, llvm::StringRef kind,
                 mlir::Location loc, mlir::Type type, mlir::ValueRange operands,
                 llvm::ArrayRef<mlir::NamedAttribute> attributes = {});
mlir::Value makeIndices(mlir::OpBuilder &builder,
                        llvm::ArrayRef<int64_t> values);
/// `value` itself if it has that shape.
mlir::Value makeReshape(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Value value, llvm::ArrayRef<int64_t> shape);
/// `value` itself if no axis moves. Scales along an axis follow it.
mlir::Value makeTranspose(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Value value, llvm::ArrayRef<int64_t> axes);

/// Lets the readers of `op` read `value`, which is made to take its place.
Outcome replaceBy(mlir::RewriterBase &rewriter, mlir::Operation *op,
                  mlir::Value value, const llvm::Twine &why);
/// The same for a new op of this kind, with the result type and name of `op`.
Outcome replaceBy(mlir::RewriterBase &rewriter, mlir::Operation *op,
                  llvm::StringRef kind, mlir::ValueRange operands,
                  const llvm::Twine &why,
                  llvm::ArrayRef<mlir::NamedAttribute> attributes = {});
/// Lets the readers of `op` read a value that is already there. No match
/// unless that has the type of its result.
Outcome bypass(mlir::Operation *op, mlir::Value value,
               mlir::RewriterBase &rewriter, const llvm::Twine &why);
/// A refusal of what the converter would do (`deed`), since it changes results.
inline Outcome refuseToFollowConverter(mlir::Operation *op,
                                       const llvm::Twine &deed,
                                       const llvm::Twine &harm) {
  return refuse(op, "the converter would " + deed + ", which " + harm);
}
/// op(earlier(x))  ->  earlier(op(x)), where `op` now reads `operands` and
/// gives `between`. `setting`, if any, is the new second operand of `earlier`.
Outcome moveAhead(mlir::RewriterBase &rewriter, mlir::Operation *op,
                  mlir::Operation *earlier, mlir::ValueRange operands,
                  mlir::Type between, const llvm::Twine &why,
                  mlir::Value setting = {});

} // namespace irscope
