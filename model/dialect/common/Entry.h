#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace irscope {

/// On a function: the names of its inputs and outputs.
constexpr llvm::StringLiteral kEntryFunction = "tf.entry_function";
/// On a function: the keys of the signatures that run it.
constexpr llvm::StringLiteral kExportedNames = "tf_saved_model.exported_names";

/// The function that is the model: main, else the first with
/// tf.entry_function, else the first public one with a body; or null.
mlir::func::FuncOp entryFunction(mlir::ModuleOp module);

/// The function with this signature key or name, or null.
mlir::Operation *findSignature(mlir::ModuleOp module, llvm::StringRef name);
/// The same if it has a body that can be run; for no name, the entry function.
mlir::func::FuncOp chosenFunction(mlir::ModuleOp module, llvm::StringRef name);
/// The signature keys of a function; none if it is no signature.
llvm::SmallVector<llvm::StringRef> signatureKeys(mlir::func::FuncOp function);
/// Says that there is no such signature, and which ones there are.
std::string noSuchSignature(mlir::ModuleOp module, llvm::StringRef name);

} // namespace irscope
