#include "passes/inspect/Sparsity.h"

#include "model/Error.h"
#include "model/dialect/common/Constants.h"
#include "model/tensor/Convert.h"
#include "passes/inspect/SparseStorage.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

namespace irscope::inspection {
namespace {

namespace sparse = mlir::sparse_tensor;
using Encoding = sparse::SparseTensorEncodingAttr;
using Level = SparseStorage::Level;
using mlir::AffineMap;

constexpr int kMostConversions = 16;
constexpr const char *kNoConstant =
    "It is not made from constants, so its arrays are known only when the "
    "program runs.";

/// A tensor that is known, by its dimensions.
struct Known {
  std::vector<int64_t> shape;
  SparseEntries entries;
  /// No levels when it is dense.
  SparseStorage storage;
};

template <class T>
std::vector<T> numbersOf(const std::optional<Tensor> &data, DType dtype) {
  if (!data || data->dtype() == DType::C64 || data->dtype() == DType::C128 ||
      data->dtype() == DType::String)
    throw Error("Its values are elided, or are no real numbers.");
  Tensor converted = cast(*data, dtype);
  std::span<const T> numbers = converted.values<T>();
  return {numbers.begin(), numbers.end()};
}

mlir::ElementsAttr attrOfConstant(mlir::Value value) {
  mlir::ElementsAttr attr = constantAttr(value);
  if (!attr)
    throw Error(kNoConstant);
  return attr;
}

std::vector<double> realsOf(mlir::ElementsAttr attr) {
  return numbersOf<double>(tensorOf(attr), DType::F64);
}

std::vector<int64_t> integersOf(mlir::ElementsAttr attr) {
  auto dense = llvm::dyn_cast<mlir::DenseIntElementsAttr>(attr);
  if (!dense || dense.isSplat())
    return numbersOf<int64_t>(tensorOf(attr), DType::I64);
  // Narrow positions and coordinates are unsigned.
  std::vector<int64_t> numbers;
  for (const llvm::APInt &number : dense)
    numbers.push_back(number.getLimitedValue());
  return numbers;
}

AffineMap mapOf(Encoding encoding) {
  return encoding.getDimToLvl()
             ? encoding.getDimToLvl()
             : AffineMap::getMultiDimIdentityMap(encoding.getLvlRank(),
                                                 encoding.getContext());
}

int64_t evaluate(mlir::AffineExpr expression, const int64_t *at) {
  using enum mlir::AffineExprKind;
  if (auto dimension = llvm::dyn_cast<mlir::AffineDimExpr>(expression))
    return at[dimension.getPosition()];
  if (auto constant = llvm::dyn_cast<mlir::AffineConstantExpr>(expression))
    return constant.getValue();
  if (auto both = llvm::dyn_cast<mlir::AffineBinaryOpExpr>(expression)) {
    int64_t left = evaluate(both.getLHS(), at),
            right = evaluate(both.getRHS(), at);
    if (both.getKind() == Add || both.getKind() == Mul)
      return both.getKind() == Add ? left + right : left * right;
    if (right > 0 && both.getKind() != CeilDiv)
      return both.getKind() == Mod ? left % right : left / right;
  }
  throw Error("Its map to levels cannot be worked out.");
}

SparseEntries mapped(const SparseEntries &entries, AffineMap map) {
  if (!map)
    throw Error("Its map to levels has no known inverse.");
  SparseEntries result{map.getNumResults(), {}, entries.values};
  for (size_t entry = 0; entry < entries.values.size(); ++entry)
    for (mlir::AffineExpr expression : map.getResults())
      result.coordinates.push_back(evaluate(expression, entries.at(entry)));
  return result;
}

/// Conversion leaves out a dense constant's zeros, and keeps a sparse one's.
Known constantOf(mlir::ElementsAttr attr) {
  Known known{attr.getShapedType().getShape().vec()};
  SparseEntries &entries = known.entries;
  entries.rank = known.shape.size();
  if (auto listed = llvm::dyn_cast<mlir::SparseElementsAttr>(attr)) {
    entries.coordinates = integersOf(listed.getIndices());
    entries.values = realsOf(listed.getValues());
    if (entries.coordinates.size() != entries.rank * entries.values.size())
      throw Error("Its constant has not one index for each value.");
    return known;
  }
  std::vector<int64_t> at(entries.rank);
  for (double value : realsOf(attr)) {
    if (value != 0) {
      entries.values.push_back(value);
      llvm::append_range(entries.coordinates, at);
    }
    for (size_t axis = at.size(); axis-- > 0;) {
      at[axis] = (at[axis] + 1) % known.shape[axis];
      if (at[axis] != 0)
        break;
    }
  }
  return known;
}

llvm::SmallVector<int64_t> levelSizes(Encoding encoding,
                                      llvm::ArrayRef<int64_t> shape) {
  return encoding.translateShape(shape, sparse::CrdTransDirectionKind::dim2lvl);
}

SparseStorage emptyStorage(Encoding encoding, llvm::ArrayRef<int64_t> shape) {
  SparseStorage storage;
  for (auto [type, size] :
       llvm::zip(encoding.getLvlTypes(), levelSizes(encoding, shape))) {
    if (sparse::isBatchLT(type) || size < 0 || encoding.isSlice())
      throw Error("The arrays of batches, slices and levels of unknown size "
                  "are not worked out.");
    storage.levels.push_back(
        {sparse::isDenseLT(type)             ? Level::Dense
         : sparse::isCompressedLT(type)      ? Level::Compressed
         : sparse::isLooseCompressedLT(type) ? Level::Loose
         : sparse::isSingletonLT(type)       ? Level::Singleton
                                             : Level::Structured,
         size, sparse::isUniqueLT(type),
         sparse::isNOutOfMLT(type) ? int64_t(type.getN()) : 0});
  }
  return storage;
}

/// The last levels of a coordinate list share one array, a row for each entry.
void assemble(SparseStorage &storage, sparse::AssembleOp op, size_t shared) {
  mlir::ValueRange arrays = op.getLevels();
  auto next = [&] {
    if (arrays.empty())
      throw Error("It is assembled from too few arrays.");
    return integersOf(
        attrOfConstant(std::exchange(arrays, arrays.drop_front()).front()));
  };
  size_t rank = storage.levels.size();
  for (size_t depth = 0; depth < rank && depth <= shared; ++depth) {
    Level &level = storage.levels[depth];
    if (level.hasPositions())
      level.positions = next();
    if (level.format == Level::Dense)
      continue;
    size_t width = depth == shared ? rank - shared : 1;
    for (auto [index, coordinate] : llvm::enumerate(next()))
      storage.levels[depth + index % width].coordinates.push_back(coordinate);
  }
  storage.values = realsOf(attrOfConstant(op.getValues()));
}

Known knownOf(mlir::Value value, int depth = 0) {
  mlir::Operation *op = value.getDefiningOp();
  Encoding encoding = sparse::getSparseTensorEncoding(value.getType());
  if (!op || depth > kMostConversions)
    throw Error(kNoConstant);
  Known known;
  if (auto assembly = llvm::dyn_cast<sparse::AssembleOp>(op)) {
    known.shape = assembly.getType().getShape().vec();
    known.storage = emptyStorage(encoding, known.shape);
    assemble(known.storage, assembly, encoding.getAoSCOOStart());
  } else {
    bool converts = llvm::isa<sparse::ConvertOp>(op) ||
                    op->getName().getStringRef() == "tensor.cast";
    known = converts ? knownOf(op->getOperand(0), depth + 1)
                     : constantOf(attrOfConstant(value));
    if (!encoding) {
      if (!std::exchange(known.storage, {}).levels.empty())
        throw Error(kNoConstant);
      return known;
    }
    known.storage = emptyStorage(encoding, known.shape);
    known.storage.pack(mapped(known.entries, mapOf(encoding)));
  }
  known.entries = known.storage.unpack();
  if (!mapOf(encoding).isIdentity())
    known.entries = mapped(known.entries, encoding.getLvlToDim());
  return known;
}

void addArrays(wire::SparsityT &reply, const SparseStorage &storage,
               size_t most) {
  auto add = [&](const char *name, int level, const auto &numbers) {
    reply.arrays.push_back(
        std::make_unique<wire::SparseArrayT>(wire::SparseArrayT{
            .name = name,
            .level = level,
            .length = int64_t(numbers.size()),
            .entries = {numbers.begin(),
                        numbers.begin() + std::min(most, numbers.size())}}));
  };
  for (auto [depth, level] : llvm::enumerate(storage.levels)) {
    reply.levels[depth]->size = level.size;
    if (level.hasPositions())
      add("positions", depth, level.positions);
    if (level.format != Level::Dense)
      add("coordinates", depth, level.coordinates);
  }
  add("values", -1, storage.values);
}

/// Each cell has the value of largest magnitude among those that it covers.
void addPattern(wire::SparsityT &reply, const Known &known,
                const wire::GetSparsityT &request) {
  const SparseEntries &entries = known.entries;
  reply.elements = 1;
  for (int64_t size : known.shape)
    reply.elements *= size;
  reply.nonzeros = entries.values.size() - llvm::count(entries.values, 0.0);
  if (reply.elements == 0 || reply.elements > 0x1p62)
    return;
  size_t firstAcross = entries.rank > 1;
  auto &slice = *(reply.pattern = std::make_unique<wire::SliceT>());
  slice.totalRows = firstAcross ? known.shape[0] : 1;
  slice.totalColumns = 1;
  for (int64_t size : llvm::drop_begin(known.shape, firstAcross))
    slice.totalColumns *= size;
  slice.rowSpan = llvm::divideCeil(slice.totalRows, std::max(request.rows, 1));
  slice.columnSpan =
      llvm::divideCeil(slice.totalColumns, std::max(request.columns, 1));
  slice.rows = llvm::divideCeil(slice.totalRows, slice.rowSpan);
  slice.columns = llvm::divideCeil(slice.totalColumns, slice.columnSpan);
  slice.values.resize(size_t(slice.rows) * slice.columns);
  for (auto [entry, value] : llvm::enumerate(entries.values)) {
    const int64_t *at = entries.at(entry);
    int64_t row = firstAcross ? at[0] : 0, column = 0;
    for (size_t axis = 0; axis < entries.rank; ++axis)
      if (at[axis] < 0 || at[axis] >= known.shape[axis])
        throw Error("A coordinate lies outside the tensor.");
      else if (axis >= firstAcross)
        column = column * known.shape[axis] + at[axis];
    double &cell = slice.values[row / slice.rowSpan * slice.columns +
                                column / slice.columnSpan];
    if (!(std::abs(value) <= std::abs(cell)))
      cell = value;
  }
}

void addLevels(wire::SparsityT &reply, mlir::RankedTensorType type,
               Encoding encoding) {
  AffineMap map = mapOf(encoding);
  reply.map = llvm::to_string(map);
  reply.positionBits = encoding.getPosWidth();
  reply.coordinateBits = encoding.getCrdWidth();
  for (auto [levelType, expression, size] :
       llvm::zip(encoding.getLvlTypes(), map.getResults(),
                 levelSizes(encoding, type.getShape()))) {
    auto &level =
        *reply.levels.emplace_back(std::make_unique<wire::SparseLevelT>());
    level.expression = llvm::to_string(expression);
    level.size = size < 0 ? -1 : size;
    std::string text = levelType.toMLIRString();
    auto [format, properties] = llvm::StringRef(text).split('(');
    level.format = format;
    if (properties.consume_back(")"))
      for (llvm::StringRef property : llvm::split(properties, ", "))
        level.properties.push_back(property.str());
  }
}

} // namespace

wire::SparsityT sparsityOf(mlir::Value value,
                           const wire::GetSparsityT &request) {
  wire::SparsityT reply;
  Encoding encoding = sparse::getSparseTensorEncoding(value.getType());
  auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
  if (!encoding || !type)
    return reply;
  addLevels(reply, type, encoding);
  try {
    Known known = knownOf(value);
    addPattern(reply, known, request);
    addArrays(reply, known.storage, request.entries);
  } catch (const Error &error) {
    reply.pattern.reset();
    reply.missing = error.what();
  }
  return reply;
}

} // namespace irscope::inspection
