#include "passes/fusion/Edits.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/CoreOps.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace irscope {
namespace {

bool comesBefore(Operation *a, Operation *b) {
  if (a->getBlock() == b->getBlock())
    return a->isBeforeInBlock(b);
  for (Operation *outer = a; outer; outer = outer->getParentOp())
    if (Block *block = outer->getBlock())
      if (Operation *peer = block->findAncestorOpInBlock(*b))
        return outer == peer ? outer == a : outer->isBeforeInBlock(peer);
  return false;
}

} // namespace

SmallVector<Operation *> readersOf(Value value) {
  SmallVector<Operation *> readers(value.getUsers());
  llvm::sort(readers, comesBefore);
  readers.erase(llvm::unique(readers), readers.end());
  return readers;
}

Outcome tryReaders(Value value, function_ref<Outcome(Operation *)> attempt) {
  Outcome first = NoMatch();
  for (Operation *reader : readersOf(value)) {
    Outcome outcome = attempt(reader);
    if (std::holds_alternative<Applied>(outcome))
      return outcome;
    if (std::holds_alternative<NoMatch>(first))
      first = outcome;
  }
  return first;
}

StringRef activationOf(Operation *op) {
  auto fusable = dyn_cast<tfl::FusedActivationOpInterface>(op);
  return fusable ? fusable.getFusedActivationFunction() : "NONE";
}

StringRef activationTitle(StringRef activation) {
  return llvm::StringSwitch<StringRef>(activation)
      .Case("RELU", "ReLU")
      .Case("RELU6", "ReLU6")
      .Case("RELU_N1_TO_1", "a clamp from -1 to 1")
      .Default(activation);
}

ArrayRef<int64_t> shapeOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getShape() : ArrayRef<int64_t>();
}

bool hasFixedShape(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape();
}

bool isF32(Value value) { return getElementTypeOrSelf(value).isF32(); }

std::string mentionWithKind(Operation *op) {
  std::string name = mention(op), title = titleOf(op);
  return StringRef(name).contains_insensitive(title)
             ? name
             : name + " (" + title + ")";
}

std::optional<Outcome> refuseIfShared(Operation *producer, Operation *reader) {
  Operation *other = nullptr;
  for (Operation *user : producer->getUsers())
    if (user != reader && (!other || comesBefore(user, other)))
      other = user;
  if (!other)
    return std::nullopt;
  if (other->hasTrait<OpTrait::IsTerminator>())
    return refuse(producer, mention(producer) + "'s result is also an output",
                  true, "Take that output after " + mention(reader) + ".");
  return refuse(other,
                mention(producer) + "'s result is also read by " +
                    mentionWithKind(other),
                true,
                "Let " + mention(other) + " read " + mention(reader) +
                    "'s result instead.");
}

std::optional<Outcome> refuseIfRescales(Operation *op) {
  if (getElementTypeOrSelf(op->getOperand(0)) ==
      getElementTypeOrSelf(op->getResult(0)))
    return std::nullopt;
  return refuse(op, mention(op) + " also changes the tensor's scale or type",
                false, "Fuse it in the float model, before quantizing.");
}

void addName(RewriterBase &rewriter, Operation *survivor, Operation *other) {
  rewriter.modifyOpInPlace(survivor, [&] {
    survivor->setLoc(
        rewriter.getFusedLoc({survivor->getLoc(), other->getLoc()}));
  });
}

void absorbReader(RewriterBase &rewriter, Operation *survivor,
                  Operation *reader) {
  addName(rewriter, survivor, reader);
  rewriter.modifyOpInPlace(survivor, [&] {
    survivor->getResult(0).setType(reader->getResult(0).getType());
    if (activationOf(reader) != "NONE")
      llvm::cast<tfl::FusedActivationOpInterface>(survivor)
          .setFusedActivationFunction(activationOf(reader));
  });
  rewriter.replaceOp(reader, survivor->getResult(0));
}

void absorbProducer(RewriterBase &rewriter, OpOperand &use, Value source) {
  Operation *producer = use.get().getDefiningOp();
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(source); });
  if (producer->use_empty())
    addName(rewriter, use.getOwner(), producer);
}

void setConstant(RewriterBase &rewriter, OpOperand &use, const Tensor &data,
                 Location loc, bool asTfl) {
  OpBuilder::InsertionGuard guard(rewriter);
  Operation *old = use.get().getDefiningOp();
  bool replaces = constantAttr(use.get()) && use.get().hasOneUse();
  rewriter.setInsertionPoint(replaces ? old : use.getOwner());
  Value constant = asTfl ? tfl::ConstOp::create(rewriter, loc,
                                                attrOf(loc.getContext(), data))
                         : createConstant(rewriter, loc, data);
  if (replaces)
    rewriter.replaceOp(old, constant);
  else
    rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(constant); });
}

Tensor indexVector(ArrayRef<int64_t> values) {
  Tensor vector = Tensor::allocate(DType::I32, {int64_t(values.size())});
  llvm::transform(values, vector.mutableValues<int32_t>().begin(),
                  [](int64_t value) { return std::max<int64_t>(value, -1); });
  return vector;
}

} // namespace irscope
