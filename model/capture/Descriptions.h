#pragma once

#include "model/wire/Snapshot_generated.h"

#include "mlir/IR/Operation.h"

#include <map>

namespace irscope {

/// The wording and fingerprints of one context's types and attributes. They are
/// the same in every state, so each is worked out once.
class Descriptions {
public:
  /// Within one file a weight's name tells it apart. Between files only its
  /// bytes do, so they must be read.
  explicit Descriptions(bool readWeights) : m_readWeights(readWeights) {}

  struct Text {
    std::string text;
    uint64_t fingerprint = 0;
  };

  const wire::TypeT &type(mlir::Type type);
  /// The references stay valid, so their addresses can serve as keys.
  const wire::TypeT &typeOf(mlir::Value value);
  const wire::OpKindT &kindOf(mlir::Operation *op);
  const Text &attribute(mlir::Attribute attribute);

private:
  Text describe(mlir::Attribute attribute);
  Text describeElements(mlir::ElementsAttr elements) const;

  bool m_readWeights;
  std::unordered_map<const void *, wire::TypeT> m_types;
  /// Of values whose quantization is kept beside their type.
  std::map<uint64_t, wire::TypeT> m_requantizedTypes;
  std::unordered_map<const void *, Text> m_attributes;
  /// By an op's name, title and callOperandNames.
  std::map<std::tuple<const void *, std::string, std::vector<std::string>>,
           wire::OpKindT>
      m_kinds;
};

} // namespace irscope
