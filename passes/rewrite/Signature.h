#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// Makes the type of a function of one block agree with what that block takes
/// and returns.
inline void updateSignature(mlir::RewriterBase &rewriter,
                            mlir::func::FuncOp function) {
  mlir::Block &body = function.front();
  rewriter.modifyOpInPlace(function, [&] {
    function.setType(rewriter.getFunctionType(body.getArgumentTypes(),
                                              body.back().getOperandTypes()));
  });
}

} // namespace irscope
