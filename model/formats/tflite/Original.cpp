#include "model/formats/tflite/Original.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/formats/tflite/TensorRecord.h"
#include "model/formats/tflite/Versions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StableHashing.h"

using namespace mlir;

namespace irscope::tflite {
namespace {

constexpr StringLiteral kOpFacts = "irscope.operator";
constexpr StringLiteral kGuard = "of";

/// The same in every process, so that it survives a trip through MLIR text.
class Digest {
public:
  void add(uint64_t word) { m_words.push_back(word); }
  void add(StringRef bytes) { add(llvm::xxh3_64bits(bytes)); }
  void add(Type type) {
    std::optional<schema::TensorType> stored = storedTypeOf(type);
    add(stored ? uint64_t(*stored) + 1 : 0);
    if (auto ranked = dyn_cast<RankedTensorType>(type)) {
      add(ranked.getRank());
      llvm::append_range(m_words, ranked.getShape());
    }
  }
  void addStrings(Attribute attr) {
    add(elementsOf(attr).size());
    for (Attribute element : elementsOf(attr))
      if (auto text = dyn_cast<StringAttr>(element))
        add(text.getValue());
  }
  /// Keeps a long digest small.
  void fold() { m_words = {uint64_t(value())}; }
  int64_t value() const { return llvm::stable_hash_combine(m_words); }

private:
  SmallVector<uint64_t, 32> m_words;
};

IntegerAttr fingerprintOf(Operation *op, const Builtin &builtin) {
  Digest digest;
  digest.add(builtin.name);
  digest.add(requiredVersion(op, builtin));
  for (Type type : op->getOperandTypes())
    digest.add(type);
  for (Type type : op->getResultTypes())
    digest.add(type);
  // A reshape's options repeat this operand.
  if (builtin.code == schema::BuiltinOperator::RESHAPE &&
      op->getNumOperands() == 2)
    if (auto shape = dyn_cast_or_null<DenseIntElementsAttr>(
            constantAttr(op->getOperand(1))))
      digest.add(
          StringRef(shape.getRawData().data(), shape.getRawData().size()));
  return Builder(op->getContext()).getI64IntegerAttr(digest.value());
}

void addSignature(Digest &digest, func::FuncOp function) {
  digest.add(function.getName());
  digest.add(function.isPublic());
  digest.addStrings(function->getAttr(kExportedNames));
  for (unsigned i = 0; i < function.getNumArguments(); ++i)
    digest.addStrings(function.getArgAttr(i, kIndexPath));
  for (unsigned i = 0; i < function.getNumResults(); ++i)
    digest.addStrings(function.getResultAttr(i, kIndexPath));
}

} // namespace

DictionaryAttr opFacts(Operation *op, const Builtin &builtin) {
  auto facts = op->getAttrOfType<DictionaryAttr>(kOpFacts);
  if (facts && facts.get(kGuard) == fingerprintOf(op, builtin))
    return facts;
  return DictionaryAttr::get(op->getContext());
}

void keepOpFacts(Operation *op, const Builtin &builtin, NamedAttrList facts) {
  facts.set(kGuard, fingerprintOf(op, builtin));
  op->setDiscardableAttr(kOpFacts, facts.getDictionary(op->getContext()));
}

int32_t numberOr(Attribute attr, int32_t otherwise) {
  auto number = dyn_cast_or_null<IntegerAttr>(attr);
  return number ? number.getValue().getLimitedValue() : otherwise;
}

ArrayRef<Attribute> elementsOf(Attribute attr) {
  auto array = dyn_cast_or_null<ArrayAttr>(attr);
  return array ? array.getValue() : ArrayRef<Attribute>();
}

DenseIntElementsAttr tensorOrder(Operation *function) {
  auto order =
      function->getAttrOfType<DenseIntElementsAttr>(original::kTensorOrder);
  return order && order.getElementType().isSignlessInteger(32) ? order
                                                               : nullptr;
}

void forEachValue(Block &block, function_ref<void(Value)> visit) {
  llvm::for_each(block.getArguments(), visit);
  for (Operation &op : block)
    llvm::for_each(op.getResults(), visit);
}

Attribute declaredAttrs(Operation *op) {
  Attribute properties = op->getPropertiesAsAttribute();
  return properties ? properties : DictionaryAttr::get(op->getContext());
}

bool needsBias(const Builtin &builtin) {
  return builtin.code == schema::BuiltinOperator::CONV_2D ||
         builtin.code == schema::BuiltinOperator::DEPTHWISE_CONV_2D;
}

Survey survey(ModuleOp module) {
  Survey result;
  Digest digest;
  DenseMap<Value, uint32_t> numbers;
  size_t expected = 0;
  for (auto function : module.getOps<func::FuncOp>())
    if (DenseIntElementsAttr order = tensorOrder(function);
        order && !order.isSplat())
      expected += order.size();
  numbers.reserve(expected);
  auto define = [&](ValueRange values) {
    for (Value value : values) {
      numbers.try_emplace(value, numbers.size());
      digest.add(value.getType());
    }
  };
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    digest.add(op->getName().getStringRef());
    for (Value operand : op->getOperands())
      digest.add(numbers.lookup(operand));
    define(op->getResults());
    for (Region &region : op->getRegions())
      define(region.getArguments());
    if (const Builtin *builtin = builtinOf(op)) {
      int32_t version = requiredVersion(op, *builtin);
      int32_t &highest = result.versions[builtin];
      highest = std::max(highest, version);
      digest.add(version);
    } else if (auto function = dyn_cast<func::FuncOp>(op)) {
      addSignature(digest, function);
    }
    result.hasStats |= isa<quantfork::StatisticsOp>(op);
    digest.fold();
  });
  result.fingerprint = digest.value();
  return result;
}

} // namespace irscope::tflite
