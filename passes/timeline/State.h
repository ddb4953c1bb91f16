#pragma once

#include "model/capture/Capture.h"

#include "mlir/IR/OwningOpRef.h"

namespace irscope {

/// A module that may still change, and the identities of its ops.
struct Draft {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Lineages lineages = Lineages();

  /// Constants share their data.
  Draft clone() const;
};

/// How the states of one timeline are captured.
struct Viewpoint {
  Descriptions &descriptions;
  /// The signature or function to show first; empty for the entry function.
  std::string signature;

  Capture capture(const Draft &draft) const;
};

/// One step's module, which nothing changes any more.
class State {
public:
  State(Draft draft, const Viewpoint &viewpoint)
      : m_draft(std::move(draft)), m_viewpoint(viewpoint) {}

  mlir::ModuleOp module() const { return m_draft.module.get(); }
  const Lineages &lineages() const { return m_draft.lineages; }
  /// It is made when first asked for, and kept.
  const Capture &capture() const;
  bool isCaptured() const { return m_capture.has_value(); }
  /// Only for a caller who made the capture, and gave it to nobody.
  void dropCapture() const { m_capture.reset(); }
  /// A clone to run a pass on.
  Draft draft() const { return m_draft.clone(); }
  /// Equal, in any process, for states that are the same.
  uint64_t fingerprint() const;

private:
  Draft m_draft;
  const Viewpoint &m_viewpoint;
  mutable std::optional<Capture> m_capture;
};

using StatePtr = std::shared_ptr<const State>;

} // namespace irscope
