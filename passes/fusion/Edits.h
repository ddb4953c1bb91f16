#pragma once

#include "model/tensor/Tensor.h"
#include "passes/rewrite/Rewrite.h"

namespace irscope {

/// The ops that read `value`, in the program's order. A clone keeps that order,
/// though not the order of a value's uses.
llvm::SmallVector<mlir::Operation *> readersOf(mlir::Value value);
/// Tries `attempt` on each reader of `value` until one applies; if none does,
/// gives the first refusal.
Outcome tryReaders(mlir::Value value,
                   llvm::function_ref<Outcome(mlir::Operation *)> attempt);

/// An op's fused activation; NONE when it cannot have one.
llvm::StringRef activationOf(mlir::Operation *op);
/// "ReLU6" for RELU6.
llvm::StringRef activationTitle(llvm::StringRef activation);
/// Empty when the rank is not known.
llvm::ArrayRef<int64_t> shapeOf(mlir::Value value);
bool hasFixedShape(mlir::Value value);
bool isF32(mlir::Value value);

/// "bn2 (Mul)": mention(), with the kind where the label does not give it.
std::string mentionWithKind(mlir::Operation *op);

/// A refusal if anything but `reader` reads `producer`'s result.
std::optional<Outcome> refuseIfShared(mlir::Operation *producer,
                                      mlir::Operation *reader);
/// A refusal if `op` changes the scale or the element type of its first
/// operand, as well as doing its own job.
std::optional<Outcome> refuseIfRescales(mlir::Operation *op);

/// Adds the names of `other` after those of `survivor`.
void addName(mlir::RewriterBase &rewriter, mlir::Operation *survivor,
             mlir::Operation *other);
/// Makes `survivor` stand for the op that reads its result: it takes over that
/// op's name, result type, activation and readers.
void absorbReader(mlir::RewriterBase &rewriter, mlir::Operation *survivor,
                  mlir::Operation *reader);
/// Makes `use` read past the op that produced its value, to `source`.
void absorbProducer(mlir::RewriterBase &rewriter, mlir::OpOperand &use,
                    mlir::Value source);
/// Makes `use` read a new constant. Other readers of the old one keep it.
/// It is an arith.constant, or with `asTfl` a tfl.pseudo_const.
void setConstant(mlir::RewriterBase &rewriter, mlir::OpOperand &use,
                 const Tensor &data, mlir::Location loc, bool asTfl = false);

/// A vector of i32, such as a shape, in which an open size becomes -1.
Tensor indexVector(llvm::ArrayRef<int64_t> values);

} // namespace irscope
