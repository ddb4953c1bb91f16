#include "tests/fuzz/Tree.h"

#include "tests/fuzz/Target.h"

#include <flatbuffers/reflection.h>
#include <flatbuffers/util.h>

using namespace flatbuffers;

namespace irscope::fuzz {
namespace {

/// Whether the value is stored in place, and not behind an offset.
bool isInline(const Type &type) {
  return IsScalar(type.base_type) || IsStruct(type);
}

size_t idOf(const StructDef &kind, const std::string &field) {
  const std::vector<FieldDef *> &fields = kind.fields.vec;
  return std::ranges::find(fields, field, &FieldDef::name) - fields.begin();
}

const uint8_t *follow(const uint8_t *offset) {
  return offset + ReadScalar<uoffset_t>(offset);
}

Node bytesAt(const uint8_t *data, size_t size) {
  return {.isPresent = true, .bytes = {data, data + size}};
}

Node unpackTable(const uint8_t *data, const StructDef &kind);

Node unpackValue(const uint8_t *at, const Type &type) {
  if (isInline(type))
    return bytesAt(at, InlineSize(type));
  at = follow(at);
  if (type.base_type == BASE_TYPE_STRUCT)
    return unpackTable(at, *type.struct_def);
  size_t count = ReadScalar<uoffset_t>(at);
  at += sizeof(uoffset_t);
  if (IsString(type))
    return bytesAt(at, count);
  if (isInline(type.VectorType()))
    return bytesAt(at, count * InlineSize(type.VectorType()));
  Node vector{.isPresent = true};
  for (size_t i = 0; i < count; ++i)
    vector.items.push_back(
        unpackValue(at + i * sizeof(uoffset_t), type.VectorType()));
  return vector;
}

Node unpackTable(const uint8_t *data, const StructDef &kind) {
  const auto &table = *reinterpret_cast<const Table *>(data);
  Node node = Node::tableOf(kind);
  for (size_t id = 0; id < node.items.size(); ++id) {
    const Value &field = kind.fields.vec[id]->value;
    const uint8_t *at = table.GetAddressOf(field.offset);
    if (!at || field.type.base_type == BASE_TYPE_UTYPE)
      continue;
    if (field.type.base_type != BASE_TYPE_UNION)
      node.items[id] = unpackValue(at, field.type);
    else if (const EnumVal *member = field.type.enum_def->ReverseLookup(
                 table.GetField<uint8_t>(field.offset - sizeof(voffset_t), 0),
                 /*skip_union_default=*/true))
      node.items[id] = unpackValue(at, member->union_type);
  }
  return node;
}

const uint8_t *dataOf(const Node &node) {
  return reinterpret_cast<const uint8_t *>(node.bytes.data());
}

uoffset_t packTable(FlatBufferBuilder &builder, const Node &node);

uoffset_t packValue(FlatBufferBuilder &builder, const Node &node,
                    const Type &type) {
  if (node.kind)
    return packTable(builder, node);
  if (IsString(type))
    return builder.CreateString(node.bytes).o;
  if (isInline(type.VectorType())) {
    builder.PreAlign(node.bytes.size(), 16);
    uoffset_t vector = builder.CreateVector(dataOf(node), node.bytes.size()).o;
    // Its length counts elements, not bytes.
    WriteScalar<uoffset_t>(builder.GetCurrentBufferPointer(),
                           node.bytes.size() / InlineSize(type.VectorType()));
    return vector;
  }
  std::vector<Offset<void>> items;
  for (const Node &item : node.items)
    items.emplace_back(packValue(builder, item, type.VectorType()));
  return builder.CreateVector(items).o;
}

uoffset_t packTable(FlatBufferBuilder &builder, const Node &node) {
  const std::vector<FieldDef *> &fields = node.kind->fields.vec;
  std::vector<Offset<void>> offsets(fields.size());
  for (size_t id = 0; id < fields.size(); ++id)
    if (node.items[id].isPresent && !isInline(fields[id]->value.type))
      offsets[id] = packValue(builder, node.items[id], fields[id]->value.type);
  uoffset_t start = builder.StartTable();
  for (size_t id = 0; id < fields.size(); ++id) {
    const Value &field = fields[id]->value;
    const Node &item = node.items[id];
    builder.AddOffset(field.offset, offsets[id]);
    if (item.isPresent && isInline(field.type)) {
      builder.Align(InlineAlignment(field.type));
      builder.PushBytes(dataOf(item), item.bytes.size());
      builder.TrackField(field.offset, builder.GetSize());
    }
    if (item.isPresent && field.type.base_type == BASE_TYPE_UNION)
      for (const EnumVal *member : field.type.enum_def->Vals())
        if (member->union_type.struct_def == item.kind)
          builder.AddElement<uint8_t>(field.offset - sizeof(voffset_t),
                                      member->GetAsInt64(), 0);
  }
  return builder.EndTable(start);
}

} // namespace

Schema::Schema(std::initializer_list<const char *> files) {
  m_parser.opts.no_warnings = true;
  for (const char *file : files) {
    std::string path = IRSCOPE_SOURCE "/" + std::string(file), text;
    if (!LoadFile(path.c_str(), false, &text) ||
        !m_parser.Parse(text.c_str(), nullptr, path.c_str()))
      fault("cannot read " + path + ": " + m_parser.error_);
  }
  m_parser.Serialize();
}

bool Schema::verifies(std::string_view buffer, const StructDef &root) const {
  const auto &reflected =
      *reflection::GetSchema(m_parser.builder_.GetBufferPointer());
  std::string name = root.defined_namespace->GetFullyQualifiedName(root.name);
  // FlatBuffers follows the root's offset before it checks it.
  return buffer.size() >= sizeof(uoffset_t) &&
         Verify(reflected, *reflected.objects()->LookupByKey(name.c_str()),
                reinterpret_cast<const uint8_t *>(buffer.data()),
                buffer.size());
}

const StructDef &Schema::table(std::string_view name) const {
  auto found = std::ranges::find(tables(), name, &StructDef::name);
  if (found == tables().end())
    fault("there is no table " + std::string(name));
  return **found;
}

Node Node::tableOf(const StructDef &kind) {
  return {&kind, true, {}, std::vector<Node>(kind.fields.vec.size())};
}

bool Node::has(const std::string &field) const {
  return items.at(idOf(*kind, field)).isPresent;
}

Node &Node::operator[](const std::string &field) {
  size_t id = idOf(*kind, field);
  const Type &type = kind->fields.vec.at(id)->value.type;
  Node &item = items[id];
  if (!item.isPresent && isInline(type))
    item.bytes.assign(InlineSize(type), '\0');
  else if (!item.isPresent && type.base_type == BASE_TYPE_STRUCT)
    item = tableOf(*type.struct_def);
  item.isPresent = true;
  return item;
}

Node unpack(std::string_view buffer, const StructDef &root) {
  return unpackTable(follow(reinterpret_cast<const uint8_t *>(buffer.data())),
                     root);
}

std::string pack(const Node &root, const char *identifier) {
  FlatBufferBuilder builder;
  builder.Finish(Offset<void>(packTable(builder, root)), identifier);
  return {reinterpret_cast<char *>(builder.GetBufferPointer()),
          builder.GetSize()};
}

} // namespace irscope::fuzz
