#include "model/formats/tolerant/Wiring.h"

#include "mlir/IR/Builders.h"

#include <ranges>

using namespace mlir;

namespace irscope::tolerant {
namespace {

/// Ops of these names commonly write the type of what they look at.
Type likelyResult(Operation *op, Type written) {
  StringRef verb = op->getName().getStringRef().rsplit('.').second;
  auto shaped = dyn_cast<ShapedType>(written);
  Builder builder(op->getContext());
  if (verb.contains("cmp") && !verb.contains("cmpxchg"))
    return shaped ? shaped.clone(builder.getI1Type())
                  : Type(builder.getI1Type());
  if (shaped && (verb == "dim" || verb == "rank"))
    return builder.getIndexType();
  if ((verb == "load" && isa<MemRefType>(written)) ||
      (verb == "extract" && isa<TensorType>(written)))
    return shaped.getElementType();
  return written;
}

class Wirer {
public:
  Wirer(const Tokens &tokens, const Parsed &parsed, Locate locate)
      : m_tokens(tokens), m_parsed(parsed), m_locate(locate),
        m_unknown(OpaqueType::get(StringAttr::get(parsed.context, "unknown"),
                                  "type")) {}

  LogicalResult run(const Translation &translation) {
    for (const ForeignOp &foreign : translation.ops) {
      Operation *op = opOf(foreign);
      if (!op)
        return emitError(locationOf(foreign.statement->name),
                         "an op cannot begin here");
      define(foreign, op);
    }
    for (auto [reference, standIn] :
         llvm::zip(translation.standIns, m_parsed.standIns))
      if (!standIn.use_empty()) {
        // A known op may rely on the type that it was parsed with.
        Value value = valueOf(reference);
        value.setType(standIn.getType());
        m_guessed.erase(value);
        Value(standIn).replaceAllUsesWith(value);
      }
    for (const ForeignOp &foreign : translation.ops)
      if (failed(connect(foreign, opOf(foreign))))
        return failure();
    for (const ForeignOp &foreign : translation.ops)
      for (const auto &argument : std::views::join(foreign.arguments))
        if (argument.initial)
          settle(m_values.at(argument.definition),
                 valueOf(*argument.initial).getType());
    return success();
  }

private:
  Operation *opOf(const ForeignOp &foreign) const {
    return m_parsed.ops.lookup(m_tokens[foreign.statement->name].text.begin());
  }

  Location locationOf(At at) const {
    return m_locate(m_tokens[at].text.begin());
  }

  Type typeAt(Operation *op, int index) const {
    if (index < 0)
      return m_unknown;
    auto types = op->getAttrOfType<ArrayAttr>(kTypesAttribute);
    return cast<TypeAttr>(types[index]).getValue();
  }

  /// Null when the name is not defined where it seemed to be.
  Value valueOf(const Reference &reference) const {
    Value first = reference.isForeign
                      ? m_values.lookup(reference.definition)
                      : m_parsed.values.lookup(
                            m_tokens[reference.definition].text.begin());
    auto result = dyn_cast_if_present<OpResult>(first);
    return result ? result.getOwner()->getResult(result.getResultNumber() +
                                                 reference.number)
                  : first;
  }

  /// The first type that is stated for a value replaces a guess.
  void settle(Value value, Type type) {
    if (type != m_unknown && m_guessed.erase(value))
      value.setType(type);
  }

  void define(const ForeignOp &foreign, Operation *op) {
    for (auto [result, index] :
         llvm::zip(op->getResults(), foreign.resultTypes)) {
      Type type = typeAt(op, index);
      result.setType(
          foreign.statesResults || index < 0 ? type : likelyResult(op, type));
      if (!foreign.statesResults || index < 0)
        m_guessed.insert(result);
    }
    unsigned first = 0;
    for (auto [name, count] : foreign.groups)
      if (count)
        m_values[name] = op->getResult(std::exchange(first, first + count));
    for (auto [region, arguments] :
         llvm::zip(op->getRegions(), foreign.arguments)) {
      if (region.empty())
        region.emplaceBlock();
      for (auto [index, argument] : llvm::enumerate(arguments)) {
        Value value = region.insertArgument(index, typeAt(op, argument.type),
                                            locationOf(argument.name));
        m_values[argument.definition] = value;
        if (argument.type < 0)
          m_guessed.insert(value);
      }
    }
  }

  LogicalResult connect(const ForeignOp &foreign, Operation *op) {
    SmallVector<Value> operands;
    for (const ForeignOp::Operand &operand : foreign.operands) {
      operands.push_back(valueOf(operand.value));
      if (!operands.back())
        return emitError(locationOf(operand.value.use),
                         "use of undeclared SSA value name");
      settle(operands.back(), typeAt(op, operand.type));
    }
    op->setOperands(operands);
    op->removeAttr(kTypesAttribute);
    return success();
  }

  const Tokens &m_tokens;
  const Parsed &m_parsed;
  Locate m_locate;
  Type m_unknown;
  /// The first value of each foreign name.
  DenseMap<At, Value> m_values;
  DenseSet<Value> m_guessed;
};

} // namespace

LogicalResult wireUp(const Translation &translation, const Tokens &tokens,
                     const Parsed &parsed, Locate locate) {
  return Wirer(tokens, parsed, locate).run(translation);
}

} // namespace irscope::tolerant
