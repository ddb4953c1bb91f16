#include "tests/fuzz/Tree.h"

#include <cfloat>
#include <cmath>
#include <cstring>

using namespace flatbuffers;

namespace irscope::fuzz {
namespace {

constexpr int64_t kSmallIntegers[] = {0, 0, 1, 1, -1, -1, 2, 2, -2,
                                      3, 4, 5, 6, 7,  8,  9, -5};
constexpr int64_t kIntegerLimits[] = {
    31,      32,        63,        64,        127,           128,
    -128,    255,       256,       32767,     -32768,        65536,
    1 << 30, INT32_MAX, INT32_MIN, INT64_MAX, INT32_MAX - 1, INT64_MIN};
constexpr double kReals[] = {0,    -0.0,  1,       -1,    0.5,      1.0 / 256,
                             1e-9, 1e-42, FLT_MIN, 1e9,   FLT_MAX,  -FLT_MAX,
                             3e9,  1e19,  NAN,     -1e-9, INFINITY, -INFINITY};
constexpr const char *kTexts[] = {"",  "main", "x",    "a,b", "a;b",
                                  " ", "\xff", "a\nb", "@",   "x:0"};

template <class T> void store(std::string &bytes, size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

using Tables = std::map<std::string, std::vector<Node *>>;

void listTables(Node &node, Tables &tables) {
  if (node.kind && !node.items.empty())
    tables[node.kind->name].push_back(&node);
  for (Node &item : node.items)
    listTables(item, tables);
}

class Mutator {
public:
  Mutator(Dice &dice, std::span<const uint64_t> ids)
      : m_dice(dice), m_ids(ids) {}

  void change(Node &table, const FieldDef &field) {
    const Type &type = field.value.type;
    if (type.base_type == BASE_TYPE_UTYPE)
      return;
    Node &value = table[field.name];
    if (type.base_type == BASE_TYPE_UNION) {
      const EnumVal &member = *m_dice.pick(type.enum_def->Vals());
      const StructDef *kind = member.union_type.struct_def;
      value = kind ? Node::tableOf(*kind) : Node();
    } else if (m_dice.oneIn(10)) {
      value = {};
    } else if (IsString(type)) {
      value.bytes = m_dice.pick(kTexts);
    } else if (IsVector(type)) {
      changeVector(value, type.VectorType());
    } else if (!value.kind) {
      changeInline(value.bytes, 0, type);
    }
  }

private:
  void changeInline(std::string &bytes, size_t offset, const Type &type) {
    if (IsStruct(type)) {
      const Value &member = m_dice.pick(type.struct_def->fields.vec)->value;
      changeInline(bytes, offset + member.offset, member.type);
    } else if (type.enum_def && !m_dice.oneIn(10)) {
      int64_t value = m_dice.pick(type.enum_def->Vals())->GetAsInt64();
      std::memcpy(&bytes[offset], &value, InlineSize(type));
    } else if (type.base_type == BASE_TYPE_ULONG && !m_ids.empty()) {
      store(bytes, offset, m_dice.pick(m_ids));
    } else {
      mutateNumber(bytes, offset, type.base_type, m_dice);
    }
  }

  void changeVector(Node &vector, const Type &element) {
    if (IsString(element))
      return changeItems(vector.items, {.bytes = m_dice.pick(kTexts)});
    if (!IsScalar(element.base_type) && !IsStruct(element))
      return changeItems(vector.items, Node::tableOf(*element.struct_def));
    std::string &bytes = vector.bytes;
    size_t width = InlineSize(element), count = bytes.size() / width;
    size_t offset = m_dice.below(count + 1) * width;
    if (offset == bytes.size() || m_dice.oneIn(5))
      bytes.insert(offset, width, '\0');
    else if (m_dice.oneIn(4))
      return void(bytes.erase(offset, width));
    changeInline(bytes, offset, element);
  }

  void changeItems(std::vector<Node> &items, Node fresh) {
    if (items.empty() || m_dice.oneIn(4))
      items.push_back(std::move(fresh));
    else if (m_dice.oneIn(3))
      items.push_back(Node(m_dice.pick(items)));
    else if (m_dice.oneIn(2))
      std::swap(m_dice.pick(items), m_dice.pick(items));
    else
      items.erase(items.begin() + m_dice.below(items.size()));
  }

  Dice &m_dice;
  std::span<const uint64_t> m_ids;
};

} // namespace

void mutateNumber(std::string &bytes, size_t offset, BaseType type,
                  Dice &dice) {
  if (type == BASE_TYPE_FLOAT)
    return store(bytes, offset, float(dice.pick(kReals)));
  if (type == BASE_TYPE_DOUBLE)
    return store(bytes, offset, dice.pick(kReals));
  uint64_t value = 0;
  std::memcpy(&value, &bytes[offset], SizeOf(type));
  if (dice.oneIn(4))
    value += dice.oneIn(2) ? 1 : -1;
  else
    value =
        dice.oneIn(3) ? dice.pick(kIntegerLimits) : dice.pick(kSmallIntegers);
  std::memcpy(&bytes[offset], &value, SizeOf(type));
}

void mutateField(Node &root, Dice &dice, std::span<const uint64_t> ids) {
  Tables tables;
  listTables(root, tables);
  if (tables.empty())
    return;
  // By kind first, so that one table of options counts as much as all tensors.
  Node &table =
      *dice.pick(std::next(tables.begin(), dice.below(tables.size()))->second);
  Mutator(dice, ids).change(table, *dice.pick(table.kind->fields.vec));
}

/// For a program that only makes seeds.
[[gnu::weak]] std::optional<std::string> mutate(std::string_view, Dice &) {
  return std::nullopt;
}

} // namespace irscope::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
/// Weak, since only a build with libFuzzer has it, or calls what follows.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(char *data, size_t size,
                                                 size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most,
                                          unsigned seed) {
  irscope::fuzz::Dice dice(seed);
  std::optional<std::string> changed =
      dice.oneIn(8) ? std::nullopt : irscope::fuzz::mutate({data, size}, dice);
  if (!changed || changed->size() > most)
    return LLVMFuzzerMutate(data, size, most);
  return changed->copy(data, most);
}
// NOLINTEND(readability-identifier-naming)
