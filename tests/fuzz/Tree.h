#pragma once

// A FlatBuffer of any schema, unpacked so that it can be changed and still pass
// the verifier. Changing its bytes nearly always fails there.

#include "tests/fuzz/Dice.h"

#include <flatbuffers/idl.h>

namespace irscope::fuzz {

/// One of the project's .fbs files, with all that it includes.
class Schema {
public:
  /// The paths are from the project's root.
  explicit Schema(std::initializer_list<const char *> files);

  std::span<flatbuffers::StructDef *const> tables() const {
    return m_parser.structs_.vec;
  }
  /// By its name without a namespace.
  const flatbuffers::StructDef &table(std::string_view name) const;
  bool verifies(std::string_view buffer,
                const flatbuffers::StructDef &root) const;

private:
  flatbuffers::Parser m_parser;
};

/// A table, or the value of one of its fields.
struct Node {
  /// Null unless it is a table.
  const flatbuffers::StructDef *kind = nullptr;
  bool isPresent = false;
  /// Of a number, a struct, a vector of either, or a string.
  std::string bytes;
  /// A table's fields by their ids, or a vector's tables or strings.
  std::vector<Node> items;

  static Node tableOf(const flatbuffers::StructDef &kind);

  /// The field, which is added if it is absent.
  Node &operator[](const std::string &field);
  bool has(const std::string &field) const;

  template <class T> std::vector<T> numbers() const {
    std::vector<T> all(bytes.size() / sizeof(T));
    std::ranges::copy(bytes.substr(0, all.size() * sizeof(T)),
                      reinterpret_cast<char *>(all.data()));
    return all;
  }
  template <class T> T number() const { return numbers<T>().at(0); }
  template <class T> void set(const std::vector<T> &all) {
    bytes.assign(reinterpret_cast<const char *>(all.data()),
                 all.size() * sizeof(T));
  }
};

/// The buffer must have been verified.
Node unpack(std::string_view buffer, const flatbuffers::StructDef &root);
std::string pack(const Node &root, const char *identifier = nullptr);

/// Puts a number that is near the old one, or at a limit, at that offset.
void mutateNumber(std::string &bytes, size_t offset, flatbuffers::BaseType type,
                  Dice &dice);
/// Changes, adds or removes one field of one table. `ids` are good values for
/// 64-bit fields.
void mutateField(Node &root, Dice &dice, std::span<const uint64_t> ids = {});

/// A target that links this defines it. It gives nothing for bytes that it
/// cannot unpack, which libFuzzer then changes in its own way.
std::optional<std::string> mutate(std::string_view bytes, Dice &dice);

} // namespace irscope::fuzz
