#include "model/dialect/tf/TfOps.h"

#include "model/dialect/common/Constants.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

#include "model/dialect/tf/TfDialect.cpp.inc"

#define GET_OP_CLASSES
#include "model/dialect/tf/TfOps.cpp.inc"

namespace irscope::tf {

void TfDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "model/dialect/tf/TfOps.cpp.inc"
      >();
  allowUnknownOperations();
}

mlir::Operation *TfDialect::materializeConstant(mlir::OpBuilder &builder,
                                                mlir::Attribute value,
                                                mlir::Type type,
                                                mlir::Location loc) {
  auto elements = llvm::dyn_cast<mlir::ElementsAttr>(value);
  return elements ? ConstOp::create(builder, loc, type, elements) : nullptr;
}

// This is how MLIR's matchers read a constant.
mlir::OpFoldResult ConstOp::fold(FoldAdaptor) {
  return constantAttr(getResult());
}

void ConstOp::getAsmResultNames(mlir::OpAsmSetValueNameFn setName) {
  setName(getResult(), "cst");
}

mlir::LogicalResult ConstOp::verify() {
  // One value may stand for all elements.
  if (failed(mlir::verifyCompatibleShape(constantAttr(getResult()).getType(),
                                         getType())))
    return emitOpError("holds a ")
           << getValue().getType() << ", but gives a " << getType();
  return mlir::success();
}

} // namespace irscope::tf
