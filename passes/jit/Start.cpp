#include "passes/jit/Start.h"

#include "passes/jit/Protocol.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using vector::PrintPunctuation;

namespace irscope::jit {
namespace {

bool isPrintable(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return isPrintable(complex.getElementType());
  if (isa<RankedTensorType, MemRefType, VectorType>(type))
    return isPrintable(cast<ShapedType>(type).getElementType());
  return type.isIndex() ||
         isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (type.isInteger() && type.getIntOrFloatBitWidth() <= 64);
}

/// Builds code that prints values as vector.print does.
struct Printer {
  ImplicitLocOpBuilder &builder;

  void print(Value value) {
    Type type = value.getType();
    if (!isPrintable(type)) {
      std::string text;
      llvm::raw_string_ostream(text) << "a value of type " << type;
      vector::PrintOp::create(builder, text);
    } else if (sparse_tensor::getSparseTensorEncoding(type)) {
      sparse_tensor::PrintOp::create(builder, value);
    } else if (isa<TensorType, MemRefType>(type)) {
      printElements(value, {});
    } else if (isa<ComplexType>(type)) {
      mark(PrintPunctuation::Open);
      print(complex::ReOp::create(builder, value));
      mark(PrintPunctuation::Comma);
      print(complex::ImOp::create(builder, value));
      mark(PrintPunctuation::Close);
    } else {
      vector::PrintOp::create(builder, value, PrintPunctuation::NoPunctuation);
    }
  }

private:
  void mark(PrintPunctuation punctuation) {
    vector::PrintOp::create(builder, punctuation);
  }

  void printElements(Value array, SmallVector<Value> at) {
    bool isTensor = isa<TensorType>(array.getType());
    int64_t axis = int64_t(at.size());
    if (axis == cast<ShapedType>(array.getType()).getRank())
      return print(isTensor
                       ? Value(tensor::ExtractOp::create(builder, array, at))
                       : Value(memref::LoadOp::create(builder, array, at)));
    Value zero = arith::ConstantOp::create(builder, builder.getIndexAttr(0));
    Value one = arith::ConstantOp::create(builder, builder.getIndexAttr(1));
    Value size = isTensor ? Value(tensor::DimOp::create(builder, array, axis))
                          : Value(memref::DimOp::create(builder, array, axis));
    mark(PrintPunctuation::Open);
    auto loop = scf::ForOp::create(builder, zero, size, one);
    builder.setInsertionPointToStart(loop.getBody());
    at.push_back(loop.getInductionVar());
    auto ifLater = scf::IfOp::create(
        builder, arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                       at.back(), zero));
    builder.setInsertionPointToStart(ifLater.thenBlock());
    mark(PrintPunctuation::Comma);
    builder.setInsertionPointAfter(ifLater);
    printElements(array, at);
    builder.setInsertionPointAfter(loop);
    mark(PrintPunctuation::Close);
  }
};

} // namespace

LogicalResult addStart(ModuleOp module, StringRef entry) {
  MLIRContext *context = module.getContext();
  Operation *function = module.lookupSymbol(entry);
  Location nowhere = UnknownLoc::get(context);
  if (!isa_and_present<func::FuncOp, LLVM::LLVMFuncOp>(function) ||
      function->getRegion(0).empty())
    return emitError(nowhere) << "there is no function @" << entry << " to run";
  if (function->getRegion(0).getNumArguments())
    return emitError(nowhere)
           << "@" << entry << " takes arguments, so it cannot start a program";

  context->loadDialect<arith::ArithDialect, complex::ComplexDialect,
                       memref::MemRefDialect, scf::SCFDialect,
                       vector::VectorDialect>();
  auto builder = ImplicitLocOpBuilder::atBlockEnd(nowhere, module.getBody());
  FunctionType plain = builder.getFunctionType({}, {});
  auto beginResult = func::FuncOp::create(builder, kBeginResult, plain);
  beginResult.setPrivate();
  builder.setInsertionPointToStart(
      func::FuncOp::create(builder, kStart, plain).addEntryBlock());
  Operation *call =
      isa<func::FuncOp>(function)
          ? func::CallOp::create(builder, cast<func::FuncOp>(function))
                .getOperation()
          : LLVM::CallOp::create(builder, cast<LLVM::LLVMFuncOp>(function),
                                 ValueRange());
  for (Value result : call->getResults()) {
    func::CallOp::create(builder, beginResult);
    Printer{builder}.print(result);
  }
  func::ReturnOp::create(builder);
  return success();
}

} // namespace irscope::jit
