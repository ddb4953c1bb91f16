#pragma once

#include "model/wire/Scales_generated.h"
#include "passes/inspect/Site.h"

#include <unordered_set>

namespace irscope::scales {

/// Finds the ports by which the window knows one state's values.
class Places {
public:
  /// Links lead to `site`'s step when their op is not in the state `shown`.
  Places(inspection::Site site, const inspection::Site &shown);

  /// A constant goes by the first op that reads it, past any casts. The op is 0
  /// for a value that the graph does not show.
  wire::Port portOf(mlir::Value value) const;
  inspection::Site siteOf(mlir::Value value) const;
  /// To a tensor, by these words or else by its usual ones.
  wire::PhraseT link(mlir::Value value, std::string text = {}) const;
  wire::PhraseT link(mlir::Operation *op) const;

private:
  inspection::Site m_site;
  llvm::DenseMap<mlir::Value, wire::Port> m_ports;
  std::unordered_set<uint64_t> m_shown;
};

/// The operand that `site` names, if it names one of an op other than a cast.
mlir::OpOperand *useAt(const inspection::Site &site);

} // namespace irscope::scales
