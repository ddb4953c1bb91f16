#include "passes/catalog/Dialects.h"

#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/canonical/Passes.h"
#include "passes/catalog/Plugins.h"
#include "passes/fold/Fold.h"
#include "passes/lower/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

namespace irscope {

void addOurDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::arith::ArithDialect, mlir::func::FuncDialect,
                  mlir::quant::QuantDialect, mlir::tensor::TensorDialect,
                  quantfork::QuantforkDialect, tf::TfDialect, tf::TfTypeDialect,
                  executor::ExecutorDialect, saved_model::SavedModelDialect,
                  tfl::TflDialect>();
  registerFolding(registry);
  registerInlining(registry);
  registerCanonicalization(registry);
}

void addAllDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  addOurDialects(registry);
  addPluginDialects(registry);
}

} // namespace irscope
