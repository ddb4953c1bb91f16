#include "passes/jit/Lowering.h"

#include "passes/timeline/UpstreamPass.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace irscope::jit {
namespace {

/// What a module with values of these types has, beside its dialects.
constexpr StringLiteral kSparse = "sparse tensors", kTensors = "tensors";

struct Stage {
  /// It runs when the module has this by then; or always, if empty.
  StringRef need;
  StringRef passes;
};

constexpr Stage kStages[] = {
    {"tosa", "func.func(tosa-to-scf,tosa-optional-decompositions,"
             "tosa-to-linalg-named,tosa-to-linalg),"
             "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor"},
    {"quant", "func.func(lower-quant-ops),strip-func-quant-types,canonicalize"},
    {"shape", "shape-to-shape-lowering,convert-shape-constraints,"
              "convert-shape-to-std"},
    {kTensors, "convert-elementwise-to-linalg"},
    {kSparse, "linalg-generalize-named-ops,linalg-fuse-elementwise-ops,"
              "sparsification-and-bufferization"},
    {"sparse_tensor", "sparse-buffer-rewrite,sparse-storage-specifier-to-llvm"},
    {kTensors, "empty-tensor-to-alloc-tensor,"
               "one-shot-bufferize{bufferize-function-boundaries "
               "allow-return-allocs-from-loops "
               "function-boundary-type-conversion=identity-layout-map}"},
    {"bufferization", "canonicalize,bufferization-lower-deallocations,"
                      "convert-bufferization-to-memref"},
    {"linalg", "convert-linalg-to-loops"},
    {"async", "async-func-to-async-runtime,async-to-async-runtime,"
              "async-runtime-ref-counting,convert-async-to-llvm"},
    {"vector", "func.func(lower-vector-mask,lower-vector-multi-reduction),"
               "convert-vector-to-scf"},
    {"memref", "expand-realloc,memref-expand,expand-strided-metadata"},
    {"affine", "lower-affine"},
    {"scf", "convert-scf-to-cf"},
    {"vector", "convert-vector-to-llvm"},
    {"complex", "convert-complex-to-standard,convert-complex-to-libm"},
    {"math", "convert-math-to-funcs,convert-scf-to-cf,convert-math-to-llvm,"
             "convert-math-to-libm"},
    {"arith", "arith-expand"},
    {"vector", "convert-vector-to-llvm"},
    {"", "convert-to-llvm,reconcile-unrealized-casts"},
};

llvm::StringSet<> contentsOf(ModuleOp module) {
  llvm::StringSet<> contents{""};
  auto note = [&](TypeRange types) {
    for (Type type : types)
      if (isa<TensorType>(type))
        contents.insert(
            sparse_tensor::getSparseTensorEncoding(type) ? kSparse : kTensors);
  };
  module.walk([&](Operation *op) {
    contents.insert(op->getName().getDialectNamespace());
    note(op->getResultTypes());
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      note(function.getArgumentTypes());
  });
  return contents;
}

/// Scripts of the transform dialect, and options for a linker, are about the
/// program and no part of it.
void dropInstructions(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (op.hasAttr("transform.with_named_sequence") ||
        op.getName().getDialectNamespace() == "transform" ||
        op.getName().getStringRef() == "llvm.linker_options")
      op.erase();
}

/// MLIR has no pass for these. An op that fails here is named at the end.
void decomposeLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      (void)linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      (void)linalg::lowerUnPack(rewriter, unpack);
    } else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
               softmax && softmax.hasPureTensorSemantics()) {
      if (auto results = softmax.decomposeOperation(rewriter);
          succeeded(results))
        rewriter.replaceOp(op, *results);
    }
  });
}

LogicalResult refuseAny(ModuleOp module,
                        function_ref<bool(Operation *)> isInTheWay) {
  Operation *culprit = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // A cast is there because of some other op.
    if (isInTheWay(op) &&
        (!culprit || isa<UnrealizedConversionCastOp>(culprit)))
      culprit = op;
  });
  if (!culprit)
    return success();
  return emitError(culprit->getLoc())
         << "the program cannot be run: irscope has no way to lower "
         << culprit->getName() << " to LLVM";
}

} // namespace

LogicalResult lowerToLlvm(ModuleOp module) {
  dropInstructions(module);
  if (failed(
          refuseAny(module, [](Operation *op) { return !op->isRegistered(); })))
    return failure();
  decomposeLinalg(module);
  llvm::StringSet<> contents = contentsOf(module);
  for (const Stage &stage : kStages) {
    if (!contents.contains(stage.need))
      continue;
    for (const PassText &pass : llvm::cantFail(splitPipeline(stage.passes)))
      if (failed(runRegistered(pass, module)))
        return emitError(UnknownLoc::get(module.getContext()))
               << "the program cannot be run: " << pass.name
               << " failed on its way to LLVM";
    contents = contentsOf(module);
  }
  auto isLeft = [](Operation *op) {
    return op->getName().getDialectNamespace() != "llvm";
  };
  return failure(failed(refuseAny(module, isLeft)) || failed(verify(module)));
}

} // namespace irscope::jit
