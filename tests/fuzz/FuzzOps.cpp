// MLIR text whose ops are mutated, and not its letters, so that it always
// parses and mostly reaches the verifiers, the interpreter and the passes.

#include "model/dialect/common/Constants.h"
#include "model/formats/MlirText.h"
#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Lower.h"
#include "tests/fuzz/Mutator.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace irscope::fuzz {
namespace {

class Mutator {
public:
  Mutator(ModuleOp module, Dice &dice)
      : m_module(module), m_dice(dice), m_builder(module.getContext()) {
    module.walk([&](Operation *op) {
      if (!isa<ModuleOp, func::FuncOp, func::ReturnOp>(op))
        m_ops.push_back(op);
      llvm::append_range(m_values, op->getResults());
      for (Region &region : op->getRegions())
        llvm::append_range(m_values, region.getArguments());
    });
  }

  void run() {
    if (m_ops.empty() || m_values.empty())
      return;
    Operation *op = m_dice.pick(m_ops);
    m_builder.setInsertionPoint(op);
    // Inferred types cannot contradict the change.
    if (m_dice.oneIn(3))
      for (Value value : m_values)
        if (Operation *giver = value.getDefiningOp();
            giver && !isConstantOp(giver) && isa<TensorType>(value.getType()))
          value.setType(UnrankedTensorType::get(getElementTypeOrSelf(value)));
    switch (m_dice.below(10)) {
    case 0:
    case 1:
      retype(m_dice.pick(m_values));
      break;
    case 2:
    case 3:
      retypeAlike(m_dice.pick(m_values));
      break;
    case 4:
    case 5:
    case 6:
      changeAttribute(op);
      break;
    case 7:
    case 8:
      changeOperand(op);
      break;
    default:
      remake(op);
    }
    m_module.walk([&](func::ReturnOp end) {
      if (auto function = dyn_cast<func::FuncOp>(end->getParentOp()))
        function.setType(m_builder.getFunctionType(
            function.front().getArgumentTypes(), end.getOperandTypes()));
    });
  }

private:
  int64_t anySize() {
    int64_t size = m_dice.number();
    return size < 0 ? ShapedType::kDynamic : size;
  }

  Type anyElement() {
    if (m_dice.oneIn(8))
      return getElementTypeOrSelf(m_dice.pick(m_values));
    if (m_dice.oneIn(8))
      return m_builder.getIntegerType(1 + m_dice.below(70));
    return elementTypeOf(
        m_builder.getContext(),
        m_dice.pick(std::array{DType::F32, DType::F16, DType::F64, DType::Bool,
                               DType::I8, DType::U8, DType::I32, DType::I64,
                               DType::C64, DType::String}));
  }

  /// Null when no small constant can have the type.
  DenseElementsAttr anyData(Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor || !tensor.hasStaticShape() ||
        !tensor.getElementType().isIntOrFloat())
      return {};
    double count = 1;
    for (int64_t size : tensor.getShape())
      count *= double(size);
    SmallVector<Attribute> items(count > 16 ? 1 : size_t(count));
    for (Attribute &item : items)
      item = anyOf(tensor.getElementType());
    return DenseElementsAttr::get(tensor, items);
  }

  Attribute anyOf(Type number) {
    if (isa<FloatType>(number))
      return FloatAttr::get(number,
                            m_dice.oneIn(12) ? NAN : double(m_dice.number()));
    unsigned bits = number.isIndex() ? 64 : number.getIntOrFloatBitWidth();
    return IntegerAttr::get(number,
                            APInt(64, m_dice.number()).sextOrTrunc(bits));
  }

  void setType(Value value, Type type) {
    if (Operation *op = value.getDefiningOp();
        isConstantOp(op) && type != value.getType()) {
      DenseElementsAttr data = anyData(type);
      if (!data)
        return;
      op->setAttr("value", data);
    }
    value.setType(type);
  }

  void retype(Value value) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    SmallVector<int64_t> shape(type ? type.getShape() : ArrayRef<int64_t>());
    Type element = getElementTypeOrSelf(value);
    size_t kind = m_dice.below(8);
    if (kind == 0 || !TensorType::isValidElementType(element))
      element = anyElement();
    else if (kind == 1)
      return setType(value, UnrankedTensorType::get(element));
    else if (kind == 2 || shape.empty())
      shape.insert(shape.begin() + m_dice.below(shape.size() + 1), anySize());
    else if (kind == 3)
      shape.erase(&m_dice.pick(shape));
    else if (kind == 4)
      shape.clear();
    else
      m_dice.pick(shape) = anySize();
    if (m_dice.oneIn(30) || !TensorType::isValidElementType(element))
      return setType(value, element);
    setType(value, RankedTensorType::get(shape, element));
  }

  /// Changes one size or one element type wherever it is, so that the types
  /// still agree.
  void retypeAlike(Value sample) {
    auto old = dyn_cast<RankedTensorType>(sample.getType());
    if (!old)
      return;
    bool resizes = old.getRank() > 0 && !m_dice.oneIn(3);
    int64_t from = resizes ? m_dice.pick(old.getShape()) : 0, to = anySize();
    Type element = anyElement();
    for (Value value : m_values) {
      auto type = dyn_cast<TensorType>(value.getType());
      if (type && resizes && type.hasRank()) {
        SmallVector<int64_t> shape(type.getShape());
        llvm::replace(shape, from, to);
        setType(value, type.clone(shape));
      } else if (type && !resizes && TensorType::isValidElementType(element) &&
                 type.getElementType() == old.getElementType()) {
        setType(value, type.clone(element));
      }
    }
  }

  Attribute changed(Attribute old) {
    if (isa<IntegerAttr, FloatAttr>(old))
      return anyOf(cast<TypedAttr>(old).getType());
    if (auto text = dyn_cast<StringAttr>(old))
      return m_builder.getStringAttr(
          m_dice.oneIn(2)
              ? mutateBytes(text.str())
              : m_dice.pick(std::array{"", "SAME", "VALID", "EXPLICIT", "NCHW",
                                       "NHWC", "RELU", "NONE"}));
    if (auto list = dyn_cast<ArrayAttr>(old); list && !list.empty()) {
      SmallVector<Attribute> items(list.getValue());
      Attribute &item = m_dice.pick(items);
      if (m_dice.oneIn(4))
        items.erase(&item);
      else if (m_dice.oneIn(4))
        items.push_back(Attribute(item));
      else
        item = changed(item);
      return m_builder.getArrayAttr(items);
    }
    if (auto data = dyn_cast<DenseElementsAttr>(old);
        data && anyData(data.getType()) && data.size() > 0 &&
        data.size() < 99) {
      auto items = llvm::to_vector(data.getValues<Attribute>());
      m_dice.pick(items) = anyOf(data.getElementType());
      return DenseElementsAttr::get(data.getType(), items);
    }
    return m_builder.getI64IntegerAttr(m_dice.number());
  }

  void changeAttribute(Operation *op) {
    SmallVector<StringAttr> names(op->getName().getAttributeNames());
    for (NamedAttribute named : op->getAttrDictionary())
      names.push_back(named.getName());
    if (names.empty())
      return changeOperand(op);
    StringAttr name = m_dice.pick(names);
    Attribute old = op->getAttr(name);
    if (old && m_dice.oneIn(10))
      op->removeAttr(name);
    else
      op->setAttr(
          name,
          changed(old && !m_dice.oneIn(10) ? old : m_builder.getUnitAttr()));
  }

  /// A new constant or argument of this type, or any value before `op`.
  Value anyValue(Operation *op, Type type) {
    auto function = op->getParentOfType<func::FuncOp>();
    if (DenseElementsAttr data = anyData(type); data && m_dice.oneIn(2))
      return m_builder
          .create(op->getLoc(), m_builder.getStringAttr("tf.Const"), {}, type,
                  {{"value", data}})
          ->getResult(0);
    if (function && m_dice.oneIn(2) && !function.getArgAttrsAttr())
      return function.front().addArgument(type, op->getLoc());
    SmallVector<Value> earlier(op->getBlock()->getArguments());
    for (Operation &each :
         llvm::make_range(op->getBlock()->begin(), op->getIterator()))
      llvm::append_range(earlier, each.getResults());
    return earlier.empty() ? Value() : m_dice.pick(earlier);
  }

  void changeOperand(Operation *op) {
    if (op->getNumOperands() == 0)
      return;
    unsigned index = m_dice.below(op->getNumOperands());
    Value value = anyValue(op, op->getOperand(index).getType());
    if (!value || m_dice.oneIn(8))
      op->eraseOperand(index);
    else if (m_dice.oneIn(8))
      op->insertOperands(index, value);
    else
      op->setOperand(index, value);
  }

  /// As another kind of op, or with one result more or less.
  void remake(Operation *op) {
    if (op->getNumRegions() || op->getNumSuccessors())
      return;
    OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                         op->getResultTypes(),
                         op->getAttrDictionary().getValue());
    auto kinds = op->getContext()->getRegisteredOperationsByDialect(
        op->getName().getDialectNamespace());
    if (m_dice.oneIn(4) && !state.types.empty())
      state.types.resize(state.types.size() + (m_dice.oneIn(2) ? 1 : -1),
                         Type(state.types.back()));
    else if (kinds.empty() || m_dice.oneIn(3))
      state.name = m_dice.pick(m_ops)->getName();
    else
      state.name = m_dice.pick(kinds);
    Operation *remade = m_builder.create(state);
    for (OpResult old : op->getResults()) {
      unsigned index = old.getResultNumber();
      if (index < remade->getNumResults())
        old.replaceAllUsesWith(remade->getResult(index));
      else if (op->getNumOperands())
        old.replaceAllUsesWith(op->getOperand(0));
    }
    if (op->use_empty())
      op->erase();
  }

  ModuleOp m_module;
  Dice &m_dice;
  OpBuilder m_builder;
  std::vector<Operation *> m_ops;
  std::vector<Value> m_values;
};

} // namespace

std::string mutate(std::string bytes, Dice &dice) {
  OwningOpRef<ModuleOp> module =
      readMlirText(*llvm::MemoryBuffer::getMemBufferCopy(bytes), context(), 0,
                   Verify::Later)
          .module;
  if (!module)
    return mutateText(std::move(bytes), dice);
  Mutator(*module, dice).run();
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, OpPrintingFlags().printGenericOpForm().assumeVerified());
  return text;
}

void testOne(std::string_view bytes) {
  Dice dice(llvm::xxh3_64bits(bytes));
  if (dice.oneIn(16))
    return useBytes(bytes);
  // One op in foreign syntax keeps the module from being verified as a whole.
  if (dice.oneIn(16))
    return useBytes(std::string(bytes) + "\nforeign.op @f {\n}\n");
  useAndLower(
      readModel(llvm::MemoryBuffer::getMemBufferCopy(bytes), context(), {}),
      dice.below(3));
}

} // namespace irscope::fuzz
