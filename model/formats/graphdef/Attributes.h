#pragma once

#include "model/formats/graphdef/Graph.pb.h"

#include "mlir/IR/Builders.h"

/// These throw Error, with a clause that the caller adds a node's name to.
namespace irscope::graphdef {

using Values = google::protobuf::RepeatedPtrField<NamedValue>;

/// Null when there is none.
const Value *findValue(const Values &values, llvm::StringRef key);

mlir::Type elementType(mlir::Builder builder, int dtype);
mlir::TensorType tensorType(const Sizes &sizes, mlir::Type element);
mlir::TensorType tensorType(llvm::ArrayRef<int64_t> sizes, mlir::Type element);

/// Keeps `owner` in place of a copy when the bytes are many. Null unless the
/// elements are plain numbers.
mlir::ElementsAttr numbersAttr(mlir::ShapedType type, llvm::StringRef bytes,
                               std::shared_ptr<const void> owner);
/// Takes a large array's data out of it, in place of a copy.
mlir::ElementsAttr takeArray(mlir::Builder builder, Array &array);
/// Null for a value that holds nothing.
mlir::Attribute takeValue(mlir::Builder builder, Value &value);

/// A library function's symbol, which is never the graph's own.
std::string symbolOf(llvm::StringRef function);
constexpr llvm::StringLiteral kGraphSymbol = "main";

/// An element's bytes; 0 unless it is a plain number.
size_t widthOf(mlir::Type element);

} // namespace irscope::graphdef
