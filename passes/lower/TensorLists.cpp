#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/ShapeRules.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tf/Window.h"
#include "model/dialect/tfl/CoreOps.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallSet.h"

using namespace mlir;

namespace irscope::lower {
namespace {

using tf::shapes::Dims;
using tf::shapes::kUnknown;
using tf::shapes::MaybeDims;

enum class Kind {
  Other,
  Reserve,
  Empty,
  FromTensor,
  Set,
  Push,
  Scatter,
  Get,
  Gather,
  Concat,
  Stack,
  Length,
  Identity
};

Kind kindOf(Operation *op) {
  struct Form {
    StringLiteral name;
    unsigned operands;
    Kind kind;
    unsigned results = 1;
  };
  static constexpr Form forms[] = {
      {"tf.TensorListReserve", 2, Kind::Reserve},
      {"tf.TensorListFromTensor", 2, Kind::FromTensor},
      {"tf.TensorListSetItem", 3, Kind::Set},
      {"tf.EmptyTensorList", 2, Kind::Empty},
      {"tf.TensorListPushBack", 2, Kind::Push},
      {"tf.TensorListScatterIntoExistingList", 3, Kind::Scatter},
      {"tf.TensorListGather", 3, Kind::Gather},
      {"tf.TensorListConcatV2", 3, Kind::Concat, 2},
      {"tf.TensorListGetItem", 3, Kind::Get},
      {"tf.TensorListStack", 2, Kind::Stack},
      {"tf.TensorListLength", 1, Kind::Length},
      {"tf.Identity", 1, Kind::Identity}};
  for (const Form &form : forms)
    if (op->getName().getStringRef() == form.name &&
        hasTensors(op, form.operands, form.results) &&
        op->getResults().drop_front().use_empty())
      return form.kind;
  return Kind::Other;
}

bool writes(Kind kind) {
  return kind == Kind::Set || kind == Kind::Push || kind == Kind::Scatter;
}

bool mayLengthen(Operation *op) {
  return writes(kindOf(op)) &&
         (kindOf(op) != Kind::Set ||
          tf::integerAttr(op, "resize_if_index_out_of_bounds"));
}

/// A list in all of its states, which loops and branches hand on.
struct Family {
  explicit Family(Operation *first) {
    values.insert(first->getResult(0));
    for (size_t next = 0; next < values.size() && !stranger; ++next)
      visit(values[next]);
  }

  SetVector<Value> values;
  SetVector<Operation *> ops;
  /// An op that makes or reads the list and cannot be lowered.
  Operation *stranger = nullptr;

private:
  void visit(Value value) {
    if (auto argument = dyn_cast<BlockArgument>(value))
      visit(argument.getOwner()->getParentOp(), argument.getArgNumber());
    else
      visit(value.getDefiningOp(), cast<OpResult>(value).getResultNumber());
    for (OpOperand &use : value.getUses()) {
      Operation *reader = use.getOwner();
      visit(isa<tfl::YieldOp>(reader) ? reader->getParentOp() : reader,
            use.getOperandNumber());
    }
  }

  void visit(Operation *op, unsigned index) {
    if (isa<tfl::WhileOp, tfl::IfOp>(op))
      return visitControlFlow(op, index);
    Kind kind = kindOf(op);
    if (kind == Kind::Other || index != 0) {
      stranger = op;
      return;
    }
    ops.insert(op);
    if (writes(kind) || kind == Kind::Identity)
      values.insert_range(ValueRange{op->getOperand(0), op->getResult(0)});
  }

  void visitControlFlow(Operation *op, unsigned index) {
    SmallVector<ValueRange> places = {op->getResults()};
    auto loop = dyn_cast<tfl::WhileOp>(op);
    if (loop)
      places.append({loop.getOperands(), loop.getCond().getArguments(),
                     loop.getBody().getArguments()});
    for (Region &region : op->getRegions().drop_front(loop ? 1 : 0))
      if (!region.empty())
        places.push_back(region.front().back().getOperands());
    for (ValueRange place : places)
      if (index < place.size())
        values.insert(place[index]);
      else
        stranger = op;
  }
};

/// What a family's ops say of the tensor that is to hold it.
struct Rows {
  Type element;
  MaybeDims shape;
  std::optional<int64_t> count;
  bool differ = false;

  void noteShape(const MaybeDims &dims) {
    if (!dims)
      return;
    shape = shape ? tf::shapes::merged(*shape, *dims) : dims;
    differ |= !shape;
  }
  void noteCount(int64_t rows) {
    count = !count || count == rows ? rows : kUnknown;
  }
  void noteElements(Value value) {
    Type type = getElementTypeOrSelf(value);
    differ |= element && element != type;
    element = type;
  }
  /// A scalar stands for an unknown rank.
  void noteSpelt(Value value) {
    if (MaybeDims own = tf::shapes::dimsOf(value); own && own->size() == 1)
      noteShape(tf::shapes::dimsSpeltBy(value));
  }
  void noteStack(Value stack) {
    noteElements(stack);
    if (MaybeDims dims = tf::shapes::dimsOf(stack); dims && !dims->empty())
      noteShape(Dims(llvm::drop_begin(*dims)));
  }

  void noteItem(Value item) {
    noteElements(item);
    noteShape(tf::shapes::dimsOf(item));
  }

  void note(Operation *op) {
    if (mayLengthen(op))
      noteCount(kUnknown);
    switch (kindOf(op)) {
    case Kind::Empty:
      noteSpelt(op->getOperand(0));
      return noteCount(0);
    case Kind::Reserve: {
      noteSpelt(op->getOperand(0));
      MaybeDims rows = tf::shapes::dimsSpeltBy(op->getOperand(1));
      return noteCount(rows && rows->size() == 1 ? rows->front() : kUnknown);
    }
    case Kind::FromTensor: {
      noteStack(op->getOperand(0));
      MaybeDims dims = tf::shapes::dimsOf(op->getOperand(0));
      return noteCount(dims && !dims->empty() ? dims->front() : kUnknown);
    }
    case Kind::Stack:
    case Kind::Gather:
      return noteStack(op->getResult(0));
    case Kind::Scatter:
      return noteStack(op->getOperand(1));
    case Kind::Set:
    case Kind::Push:
      return noteItem(op->getOperands().back());
    case Kind::Get:
      return noteItem(op->getResult(0));
    default:
      return;
    }
  }
};

/// Where a row's size is open it starts as 1, and widens at the first write.
void reserve(Draft &draft, Operation *op, const Rows &rows) {
  Dims shape = *rows.shape;
  llvm::replace(shape, kUnknown, int64_t(1));
  Value zero = draft.zeros(RankedTensorType::get({}, rows.element), "zero");
  Value sizes = draft.helper(
      "tf.ConcatV2",
      {kindOf(op) == Kind::Empty ? draft.integers({0}, "count")
                                 : draft.reshaped(op->getOperand(1), {1}),
       draft.integers(shape, "shape"), draft.integers({0}, "axis", Shape{})});
  draft.main("tf.Fill", {sizes, zero});
}

Value lengthOf(Draft &draft, Value list) {
  return draft.helper(
      "tf.Gather", {draft.shapeOf(list), draft.integers({0}, "axis", Shape{})});
}

/// The list, with rows of zeros added until it has one at `index`.
Value reaching(Draft &draft, Value list, Value index) {
  auto number = [&](int64_t value) {
    return draft.integers({value}, "count", Shape{});
  };
  Value missing =
      draft.helper("tf.Sub", {draft.helper("tf.AddV2", {index, number(1)}),
                              lengthOf(draft, list)});
  int64_t rank = typeOf(list).getRank();
  SmallVector<int64_t> atEnd(2 * rank);
  atEnd[1] = 1;
  Value amounts = draft.helper(
      "tf.Mul", {draft.helper("tf.Maximum", {missing, number(0)}),
                 draft.integers(atEnd, "paddings", Shape{rank, 2})});
  return draft.helper("tf.Pad", {list, amounts}, {}, list.getType());
}

void scatterRows(Draft &draft, Operation *op) {
  Value indices = op->getOperand(2);
  Value last = draft.helper("tf.Max", {indices, draft.integers({0}, "axis")});
  draft.main("tf.TensorScatterUpdate",
             {reaching(draft, op->getOperand(0), last),
              draft.reshaped(indices, {-1, 1}), op->getOperand(1)});
}

void setRow(Draft &draft, Operation *op, const Rows &rows, bool widens) {
  Value list = op->getOperand(0), zero = draft.integers({0}, "zero", Shape{});
  Value row = draft.helper("tf.ExpandDims", {op->getOperands().back(), zero});
  bool pushes = kindOf(op) == Kind::Push;
  if (pushes && !widens) {
    draft.main("tf.ConcatV2", {list, row, zero});
    return;
  }
  Value index = pushes ? lengthOf(draft, list) : op->getOperand(1);
  if (mayLengthen(op))
    list = reaching(draft, list, index);
  if (widens)
    list = draft.helper(
        "tf.BroadcastTo",
        {list, draft.helper("tf.BroadcastArgs",
                            {draft.shapeOf(list), draft.shapeOf(row)})},
        {}, list.getType());
  SmallVector<Value> start(rows.shape->size() + 1, zero);
  start[0] = index;
  draft.main("tf.XlaDynamicUpdateSlice",
             {list, row, draft.helper("tf.Pack", start)});
}

void replace(Operation *op, const Rows &rows, bool widens,
             RewriterBase &rewriter) {
  Draft draft(op);
  Value first = op->getOperand(0);
  switch (kindOf(op)) {
  case Kind::Reserve:
  case Kind::Empty:
    reserve(draft, op, rows);
    break;
  case Kind::Set:
  case Kind::Push:
    setRow(draft, op, rows, widens);
    break;
  case Kind::Scatter:
    scatterRows(draft, op);
    break;
  case Kind::Concat: {
    Dims shape = *rows.shape;
    shape[0] = kUnknown;
    draft.main("tf.Reshape", {first, draft.integers(shape, "shape")}, {},
               op->getResult(0).getType());
    break;
  }
  case Kind::Get:
  case Kind::Gather:
    draft.main("tf.Gather", {first, op->getOperand(1)});
    break;
  case Kind::Length:
    draft.promote(lengthOf(draft, first).getDefiningOp());
    break;
  default:
    if (llvm::all_of(op->getUsers(), acceptsAnyShape) ||
        first.getType() == op->getResult(0).getType())
      return rewriter.replaceOp(op, first);
    // TFLite has no Identity, and no pass may find the length that is declared.
    if (TensorType type = typeOf(op->getResult(0)); type.hasStaticShape())
      draft.main("tf.Reshape",
                 {first, draft.integers(type.getShape(), "shape")});
    else
      draft.main("tf.Identity", first);
  }
  draft.commit(rewriter, "");
}

Outcome lowerList(Operation *first, RewriterBase &rewriter) {
  if (kindOf(first) == Kind::Other)
    return NoMatch();
  Family family(first);
  if (family.stranger)
    return refuse(family.stranger, "the list also passes through " +
                                       mention(family.stranger) +
                                       ", which irscope cannot lower");
  Rows rows;
  llvm::SmallSet<Kind, 8> kinds;
  for (Operation *op : family.ops) {
    rows.note(op);
    kinds.insert(kindOf(op));
  }
  if (rows.differ)
    return refuse(first, "the tensors in the list differ in shape or type");
  if (!rows.shape || !rows.element || !rows.element.isIntOrFloat())
    return refuse(first, "the list does not hold numbers of a known rank");
  if (kinds.contains(Kind::Concat) &&
      (rows.shape->empty() ||
       llvm::is_contained(llvm::drop_begin(*rows.shape), kUnknown)))
    return refuse(
        first,
        "its tensors are joined, and a size after their first is not fixed");
  auto hasAny = [&](std::initializer_list<Kind> some) {
    return llvm::any_of(some, [&](Kind kind) { return kinds.contains(kind); });
  };
  bool widens = hasAny({Kind::Reserve, Kind::Empty, Kind::Push}) &&
                llvm::is_contained(*rows.shape, kUnknown);
  if (widens &&
      (hasAny({Kind::Get, Kind::Gather, Kind::Concat, Kind::Scatter}) ||
       !hasAny({Kind::Set, Kind::Push})))
    return refuse(first, "a tensor may be read from the list before its size "
                         "is known; give the model's inputs fixed shapes");

  Dims shape = *rows.shape;
  shape.insert(shape.begin(), rows.count.value_or(kUnknown));
  auto type = RankedTensorType::get(shape, rows.element);
  for (Value value : family.values) {
    Operation *owner = value.getDefiningOp();
    rewriter.modifyOpInPlace(owner ? owner
                                   : value.getParentBlock()->getParentOp(),
                             [&] { value.setType(type); });
  }
  std::string caption = "Turned the list that " + mention(first) +
                        " makes into one tensor of " +
                        tf::shapes::describe(shape) + ".";
  for (Operation *op : family.ops)
    replace(op, rows, widens, rewriter);
  return applied(nullptr, caption,
                 "Each of its tensors is a row, which a Gather reads and a "
                 "DynamicUpdateSlice writes.");
}

} // namespace

Rewrite lowerTensorList() {
  return {"lower-tensor-list",
          "Turn a list of tensors of one shape into one tensor",
          {{"tf.TensorListReserve", lowerList},
           {"tf.EmptyTensorList", lowerList},
           {"tf.TensorListFromTensor", lowerList}}};
}

} // namespace irscope::lower
