#include "tests/fuzz/MutateMessage.h"

namespace irscope::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// One value that a message holds.
struct Slot {
  Message *message;
  const FieldDescriptor *field;
  /// -1 unless the field is a list.
  int index;

  const auto &access() const { return *message->GetReflection(); }
  Message &inner() const {
    return index < 0 ? *access().MutableMessage(message, field)
                     : *access().MutableRepeatedMessage(message, field, index);
  }
  std::string text() const {
    return index < 0 ? access().GetString(*message, field)
                     : access().GetRepeatedString(*message, field, index);
  }
};

void addSlots(Message &message, std::vector<Slot> &slots) {
  constexpr int kMostOfNumbers = 4;
  std::vector<const FieldDescriptor *> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor *field : fields) {
    int count = field->is_repeated()
                    ? message.GetReflection()->FieldSize(message, field)
                    : 1;
    if (field->is_packable())
      count = std::min(count, kMostOfNumbers);
    for (int index = 0; index < count; ++index) {
      slots.push_back({&message, field, field->is_repeated() ? index : -1});
      if (field->message_type())
        addSlots(slots.back().inner(), slots);
    }
  }
}

/// Sets the slot, or adds to its list if it is past the end.
template <class T>
void put(const Slot &slot, T value, auto set, auto setInList, auto add) {
  const auto &access = slot.access();
  if (slot.index < 0)
    (access.*set)(slot.message, slot.field, value);
  else if (slot.index < access.FieldSize(*slot.message, slot.field))
    (access.*setInList)(slot.message, slot.field, slot.index, value);
  else
    (access.*add)(slot.message, slot.field, value);
}

void change(const Slot &slot, const std::vector<Slot> &slots, Dice &dice) {
  using R = google::protobuf::Reflection;
  std::vector<Slot> kin;
  std::ranges::copy_if(slots, std::back_inserter(kin), [&](const Slot &other) {
    return other.field == slot.field;
  });
  int64_t number = dice.number();
  switch (slot.field->cpp_type()) {
  case FieldDescriptor::CPPTYPE_INT32:
    return put(slot, int32_t(number), &R::SetInt32, &R::SetRepeatedInt32,
               &R::AddInt32);
  case FieldDescriptor::CPPTYPE_UINT32:
    return put(slot, uint32_t(number), &R::SetUInt32, &R::SetRepeatedUInt32,
               &R::AddUInt32);
  case FieldDescriptor::CPPTYPE_INT64:
    return put(slot, number, &R::SetInt64, &R::SetRepeatedInt64, &R::AddInt64);
  case FieldDescriptor::CPPTYPE_FLOAT:
    return put(slot, dice.oneIn(8) ? NAN : float(number), &R::SetFloat,
               &R::SetRepeatedFloat, &R::AddFloat);
  case FieldDescriptor::CPPTYPE_BOOL:
    return put(slot, dice.oneIn(2), &R::SetBool, &R::SetRepeatedBool,
               &R::AddBool);
  case FieldDescriptor::CPPTYPE_ENUM:
    return put(slot, int(dice.below(32)), &R::SetEnumValue,
               &R::SetRepeatedEnumValue, &R::AddEnumValue);
  case FieldDescriptor::CPPTYPE_STRING: {
    std::string text = kin.empty() ? "" : dice.pick(kin).text();
    // Newer versions of the library overload it.
    void (R::*set)(Message *, const FieldDescriptor *, std::string) const =
        &R::SetString;
    return put(slot, dice.oneIn(3) ? mutateText(text, dice) : text, set,
               &R::SetRepeatedString, &R::AddString);
  }
  case FieldDescriptor::CPPTYPE_MESSAGE: {
    // A copy, since one may lie within the other.
    std::string bytes =
        kin.empty() ? "" : dice.pick(kin).inner().SerializeAsString();
    if (slot.index >= 0 &&
        slot.index == slot.access().FieldSize(*slot.message, slot.field))
      slot.access().AddMessage(slot.message, slot.field);
    std::ignore = slot.inner().ParseFromString(bytes);
    return;
  }
  default:
    return;
  }
}

void drop(const Slot &slot) {
  const auto &access = slot.access();
  if (slot.index < 0)
    return access.ClearField(slot.message, slot.field);
  access.SwapElements(slot.message, slot.field, slot.index,
                      access.FieldSize(*slot.message, slot.field) - 1);
  access.RemoveLast(slot.message, slot.field);
}

void rewire(google::protobuf::RepeatedPtrField<graphdef::Node> &nodes,
            Dice &dice) {
  if (nodes.empty())
    return;
  graphdef::Node &node = dice.pick(nodes);
  auto other = graphdef::Node(dice.pick(nodes));
  switch (dice.below(5)) {
  case 0:
    return node.add_input("^" + other.name());
  case 1:
    node.set_op(other.op());
    *node.mutable_attr() = other.attr();
    return;
  case 2:
    return mutateMessage(node, dice);
  default:
    if (!node.input().empty())
      dice.pick(*node.mutable_input()) =
          other.input().empty() ? other.name() : dice.pick(other.input());
  }
}

} // namespace

void mutateMessage(Message &message, Dice &dice) {
  std::vector<Slot> slots;
  addSlots(message, slots);
  if (slots.empty())
    return;
  Slot slot = dice.pick(slots);
  if (dice.oneIn(5))
    return drop(slot);
  // Any field of the same message, which may be one that is not set.
  if (dice.oneIn(4)) {
    const auto &kind = *slot.message->GetDescriptor();
    slot.field = kind.field(int(dice.below(kind.field_count())));
    slot.index = slot.field->is_repeated()
                     ? slot.access().FieldSize(*slot.message, slot.field)
                     : -1;
  }
  change(slot, slots, dice);
}

void mutateGraph(graphdef::Graph &graph, Dice &dice) {
  auto &functions = *graph.mutable_library()->mutable_function();
  if (dice.oneIn(2))
    mutateMessage(graph, dice);
  else if (dice.oneIn(functions.size() + 1))
    rewire(*graph.mutable_node(), dice);
  else
    rewire(*dice.pick(functions).mutable_node_def(), dice);
}

} // namespace irscope::fuzz
