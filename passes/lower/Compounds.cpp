// tf ops that are a few simpler tf ops, and that TFLite has no twin for.

#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/ShapeRules.h"
#include "model/dialect/tf/Window.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

#include <limits>

using namespace mlir;

namespace irscope::lower {
namespace {

/// Why an op cannot be spelt out; empty when it has been.
using Obstacle = StringRef;
constexpr Obstacle kOpenRank = "the rank of its input is unknown";

struct Spelling : Draft {
  explicit Spelling(Operation *op) : Draft(op), op(op), x(op->getOperand(0)) {}

  Value operand(unsigned index) { return op->getOperand(index); }
  Value number(double value) { return Draft::number(value, x); }
  Value scalar(int64_t value) { return integers({value}, "axis", Shape{}); }
  Value test(StringRef kind, Value lhs, Value rhs) {
    return giving(Builder(op).getI1Type(), kind, {lhs, rhs});
  }
  Value product(Value lhs, Value rhs) { return helper("tf.Mul", {lhs, rhs}); }
  Value size(Value value, int64_t axis) {
    TensorType type = typeOf(value);
    return type.isDynamicDim(axis)
               ? helper("tf.Gather", {shapeOf(value), scalar(axis)})
               : scalar(type.getDimSize(axis));
  }
  Value countTo(Value end) {
    return helper("tf.Range", {scalar(0), end, scalar(1)});
  }
  Obstacle finish(StringRef kind, ValueRange operands,
                  Attributes attributes = {}) {
    main(kind, operands, attributes);
    return {};
  }
  Obstacle zeroIfZero(Value tested, Value otherwise) {
    Value zero = number(0);
    return finish("tf.SelectV2",
                  {test("tf.Equal", tested, zero), zero, otherwise});
  }
  Obstacle compareWithLargest(StringRef kind) {
    return finish(
        kind, {helper("tf.Abs", x), number(std::numeric_limits<float>::max())});
  }

  Operation *op;
  Value x;
};

Obstacle halfSumOfSquares(Spelling &s) {
  if (!typeOf(s.x).hasRank())
    return kOpenRank;
  Value axes =
      s.integers(llvm::to_vector(llvm::seq(typeOf(s.x).getRank())), "axes");
  return s.finish("tf.Mul", {s.helper("tf.Sum", {s.product(s.x, s.x), axes}),
                             s.number(0.5)});
}

Obstacle biasGradient(Spelling &s) {
  if (!typeOf(s.x).hasRank())
    return kOpenRank;
  int64_t rank = typeOf(s.x).getRank();
  auto axes = llvm::to_vector(llvm::seq(rank));
  llvm::erase(axes, tf::isChannelsFirst(s.op) ? 1 : rank - 1);
  return s.finish("tf.Sum", {s.x, s.integers(axes, "axes")});
}

Obstacle crossEntropy(Spelling &s, Value labels) {
  Value zero = s.number(0);
  Value terms = s.giving(
      typeOf(s.x).getElementType(), "tf.SelectV2",
      {s.test("tf.Equal", labels, zero), zero,
       s.product(s.helper("tf.LogSoftmax", s.x), s.helper("tf.Neg", labels))});
  Operation *loss =
      s.main("tf.Sum", {terms, s.scalar(-1)}, {}, s.op->getResult(0).getType());
  s.setResults({loss->getResult(0),
                s.helper("tf.Sub", {s.helper("tf.Softmax", s.x), labels}, {},
                         s.op->getResult(1).getType())});
  return {};
}

Obstacle sparseCrossEntropy(Spelling &s) {
  if (!typeOf(s.x).hasRank() || typeOf(s.x).getRank() != 2)
    return "its logits are not known to be a matrix";
  return crossEntropy(
      s, s.giving(typeOf(s.x).getElementType(), "tf.OneHot",
                  {s.operand(1), s.size(s.x, 1), s.number(1), s.number(0)}));
}

Obstacle roll(Spelling &s) {
  auto shifts = tf::allIntegers(s.operand(1)),
       axes = tf::allIntegers(s.operand(2));
  TensorType type = typeOf(s.x);
  if (!shifts || !axes || shifts->size() != axes->size())
    return "its shifts or axes are computed at run time";
  if (!type.hasRank())
    return kOpenRank;
  Value value = s.x;
  for (auto [shift, given] : llvm::zip(*shifts, *axes)) {
    int64_t axis = given < 0 ? given + type.getRank() : given;
    if (axis < 0 || axis >= type.getRank() || type.isDynamicDim(axis))
      return "the size of an axis that it rolls is not fixed";
    int64_t size = type.getDimSize(axis);
    if (size == 0 || shift % size == 0)
      continue;
    int64_t cut = size - (shift % size + size) % size;
    auto part = [&](int64_t first, int64_t count) {
      SmallVector<int64_t> begin(type.getRank()), sizes(type.getShape());
      begin[axis] = first;
      sizes[axis] = count;
      return s.helper("tf.Slice", {value, s.integers(begin, "begin"),
                                   s.integers(sizes, "size")});
    };
    value = s.helper("tf.ConcatV2",
                     {part(cut, size - cut), part(0, cut), s.scalar(axis)});
  }
  if (value == s.x)
    return s.finish("tf.Reshape", {value, s.shapeOf(value)});
  s.promote(value.getDefiningOp());
  return {};
}

/// A negative number of diagonals keeps them all.
Obstacle band(Spelling &s) {
  auto below = tf::allIntegers(s.operand(1)),
       above = tf::allIntegers(s.operand(2));
  if (!below || !above || below->size() != 1 || above->size() != 1)
    return "its numbers of diagonals are computed at run time";
  if (!typeOf(s.x).hasRank() || typeOf(s.x).getRank() < 2)
    return kOpenRank;
  int64_t rank = typeOf(s.x).getRank();
  Value depth =
      s.helper("tf.Sub", {s.reshaped(s.countTo(s.size(s.x, rank - 2)), {-1, 1}),
                          s.countTo(s.size(s.x, rank - 1))});
  int64_t lower = below->front(), upper = above->front();
  Value kept = upper < 0 ? s.test("tf.LessEqual", depth,
                                  s.scalar(lower < 0 ? INT32_MAX : lower))
                         : s.test("tf.GreaterEqual", depth, s.scalar(-upper));
  if (lower >= 0 && upper >= 0)
    kept = s.test("tf.LogicalAnd", kept,
                  s.test("tf.LessEqual", depth, s.scalar(lower)));
  return s.finish("tf.SelectV2", {kept, s.x, s.number(0)});
}

/// Of two rows for one place, the later counts.
Obstacle stitch(Spelling &s) {
  size_t parts = s.op->getNumOperands() / 2;
  std::map<int64_t, int64_t> rowAt;
  SmallVector<Value> rows;
  int64_t row = 0;
  for (size_t part = 0; part < parts; ++part) {
    auto places = tf::allIntegers(s.operand(part));
    TensorType indices = typeOf(s.operand(part)),
               data = typeOf(s.operand(parts + part));
    if (!places || !indices.hasRank() || !data.hasStaticShape() ||
        data.getRank() < indices.getRank())
      return "its indices or the shapes of its data are not fixed";
    for (int64_t place : *places)
      rowAt[place] = row++;
    SmallVector<int64_t> shape = {int64_t(places->size())};
    llvm::append_range(shape, data.getShape().drop_front(indices.getRank()));
    rows.push_back(s.reshaped(s.operand(parts + part), shape));
  }
  if (rowAt.empty() || !llvm::equal(llvm::make_first_range(rowAt),
                                    llvm::seq<int64_t>(rowAt.size())))
    return "its indices leave gaps";
  rows.push_back(s.scalar(0));
  return s.finish(
      "tf.Gather",
      {parts == 1 ? rows[0] : s.helper("tf.ConcatV2", rows),
       s.integers(llvm::to_vector(llvm::make_second_range(rowAt)), "rows")});
}

Obstacle invertPermutation(Spelling &s) {
  if (!typeOf(s.x).hasRank() || typeOf(s.x).getRank() != 1)
    return kOpenRank;
  return s.finish("tf.ScatterNd", {s.reshaped(s.x, {-1, 1}),
                                   s.countTo(s.size(s.x, 0)), s.shapeOf(s.x)});
}

Obstacle batchToSpace(Spelling &s) {
  int64_t block = tf::integerAttr(s.op, "block_size");
  return s.finish("tf.BatchToSpaceND",
                  {s.x, s.integers({block, block}, "block"), s.operand(1)});
}

Obstacle concat(Spelling &s) {
  SmallVector<Value> operands(s.op->getOperands().drop_front());
  operands.push_back(s.x);
  return s.finish("tf.ConcatV2", operands);
}

Obstacle sparseProduct(Spelling &s) {
  auto copied = [&](StringRef name) {
    return s.flag(name, tf::integerAttr(s.op, name));
  };
  return s.finish("tf.MatMul", s.op->getOperands(),
                  {copied("transpose_a"), copied("transpose_b")});
}

/// Sums wrap around in the same way with a sign and without.
Obstacle unsignedSum(Spelling &s) {
  auto withSign = [&](Value value) {
    return s.giving(Builder(s.op).getI32Type(), "tf.Cast", value,
                    s.flag("Truncate", false));
  };
  return s.finish("tf.Cast",
                  s.helper("tf.AddV2", {withSign(s.x), withSign(s.operand(1))}),
                  s.flag("Truncate", false));
}

Obstacle truthOf(Spelling &s) {
  if (!typeOf(s.x).hasRank() || typeOf(s.x).getRank() != 0)
    return "its input is not known to be a scalar";
  return s.finish("tf.NotEqual", {s.x, s.number(0)});
}

Obstacle zerosOfShape(Spelling &s, Value shape) {
  return s.finish("tf.Fill", {shape, s.Draft::number(0, s.op->getResult(0))});
}

bool isFloat32(Type type) { return type.isF32(); }
bool isNumber(Type type) { return type.isIntOrFloat(); }
bool isWhole(Type type) { return type.isSignlessInteger(); }
bool isInt32(Type type) { return type.isSignlessInteger(32); }
bool isUnsigned32(Type type) { return type.isUnsignedInteger(32); }
bool isFlag(Type type) { return type.isInteger(1); }

struct Compound {
  StringLiteral kind, formula;
  /// 0 for any number from 2 up.
  unsigned operands;
  /// Of its first operand's elements.
  bool (*takes)(Type);
  Obstacle (*spell)(Spelling &);
  unsigned results = 1;
};

const Compound kCompounds[] = {
    {"tf.AddV2", "a sum of signed integers", 2, isUnsigned32, unsignedSum},
    {"tf.BatchToSpace", "a BatchToSpaceND", 2, isNumber, batchToSpace},
    {"tf.BiasAddGrad", "a Sum", 1, isFloat32, biasGradient},
    {"tf.BiasAddV1", "an Add", 2, isNumber,
     [](Spelling &s) { return s.finish("tf.AddV2", s.op->getOperands()); }},
    {"tf.Concat", "a ConcatV2", 0, isInt32, concat},
    {"tf.DynamicStitch", "a Gather of its rows", 0, isInt32, stitch},
    {"tf.Empty", "a Fill with zeros", 1, isInt32,
     [](Spelling &s) { return zerosOfShape(s, s.x); }},
    {"tf.Inv", "1 / x", 1, isFloat32,
     [](Spelling &s) { return s.finish("tf.Div", {s.number(1), s.x}); }},
    {"tf.InvertPermutation", "a ScatterNd", 1, isInt32, invertPermutation},
    {"tf.IsFinite", "|x| ≤ the largest float", 1, isFloat32,
     [](Spelling &s) { return s.compareWithLargest("tf.LessEqual"); }},
    {"tf.IsInf", "|x| > the largest float", 1, isFloat32,
     [](Spelling &s) { return s.compareWithLargest("tf.Greater"); }},
    {"tf.IsNan", "x ≠ x", 1, isFloat32,
     [](Spelling &s) { return s.finish("tf.NotEqual", {s.x, s.x}); }},
    {"tf.L2Loss", "sum(x²) / 2", 1, isFloat32, halfSumOfSquares},
    {"tf.MatrixBandPart", "a selection by a mask", 3, isNumber, band},
    {"tf.MulNoNan", "y == 0 ? 0 : x y", 2, isFloat32,
     [](Spelling &s) {
       return s.zeroIfZero(s.operand(1), s.product(s.x, s.operand(1)));
     }},
    {"tf.Rint", "a Round", 1, isFloat32,
     [](Spelling &s) { return s.finish("tf.Round", s.x); }},
    {"tf.Roll", "slices that change places", 3, isNumber, roll},
    {"tf.RsqrtGrad", "−dy y³ / 2", 2, isFloat32,
     [](Spelling &s) {
       return s.finish("tf.Mul", {s.product(s.product(s.x, s.x), s.x),
                                  s.product(s.operand(1), s.number(-0.5))});
     }},
    {"tf.SoftmaxCrossEntropyWithLogits", "−sum(labels × log_softmax(x))", 2,
     isFloat32, [](Spelling &s) { return crossEntropy(s, s.operand(1)); }, 2},
    {"tf.SparseMatMul", "a MatMul", 2, isFloat32, sparseProduct},
    {"tf.SparseSoftmaxCrossEntropyWithLogits",
     "−sum(one_hot(labels) × log_softmax(x))", 2, isFloat32, sparseCrossEntropy,
     2},
    {"tf.SqrtGrad", "dy / 2y", 2, isFloat32,
     [](Spelling &s) {
       return s.finish("tf.Div", {s.product(s.operand(1), s.number(0.5)), s.x});
     }},
    {"tf.TanhGrad", "dy (1 − y²)", 2, isFloat32,
     [](Spelling &s) {
       Value rest = s.helper("tf.Sub", {s.number(1), s.product(s.x, s.x)});
       return s.finish("tf.Mul", {s.operand(1), rest});
     }},
    {"tf.ToBool", "x ≠ 0", 1, isNumber, truthOf},
    {"tf.TruncateDiv", "a Div of integers", 2, isWhole,
     [](Spelling &s) { return s.finish("tf.Div", s.op->getOperands()); }},
    {"tf.Xdivy", "x == 0 ? 0 : x / y", 2, isFloat32,
     [](Spelling &s) {
       return s.zeroIfZero(s.x, s.helper("tf.Div", s.op->getOperands()));
     }},
    {"tf.Xlog1py", "x == 0 ? 0 : x log(y + 1)", 2, isFloat32,
     [](Spelling &s) {
       return s.zeroIfZero(s.x,
                           s.product(s.x, s.helper("tf.Log1p", s.operand(1))));
     }},
    {"tf.Xlogy", "x == 0 ? 0 : x log(y)", 2, isFloat32,
     [](Spelling &s) {
       return s.zeroIfZero(s.x,
                           s.product(s.x, s.helper("tf.Log", s.operand(1))));
     }},
    {"tf.ZerosLike", "a Fill with false", 1, isFlag,
     [](Spelling &s) { return zerosOfShape(s, s.shapeOf(s.x)); }}};

Outcome expand(const Compound &compound, Operation *op,
               RewriterBase &rewriter) {
  unsigned operands = compound.operands ? compound.operands
                                        : std::max(op->getNumOperands(), 2U);
  if (!hasTensors(op, operands, compound.results))
    return NoMatch();
  Type element = typeOf(op->getOperand(0)).getElementType();
  // A registered op has a twin for its other types.
  if (!compound.takes(element))
    return op->isRegistered()
               ? NoMatch()
               : refuse(op, llvm::formatv("irscope cannot spell it out for {0} "
                                          "values",
                                          element));
  Spelling spelling(op);
  if (Obstacle obstacle = compound.spell(spelling); !obstacle.empty())
    return refuse(op, obstacle);
  return spelling.commit(
      rewriter, "Expanded " + mention(op) + " into " + compound.formula + ".",
      "TFLite has no op for it as it was.");
}

} // namespace

Rewrite expandCompound() {
  Rewrite rewrite{
      "expand-compound",
      "Spell out an op that TFLite lacks in simpler TensorFlow ops"};
  for (const Compound &compound : kCompounds)
    rewrite.rules.push_back(
        {compound.kind.str(), std::bind_front(expand, compound)});
  return rewrite;
}

} // namespace irscope::lower
