#pragma once

#include <string>

namespace irscope::wire {

/// A library of MLIR dialects or passes. Only the command line names one: it is
/// no part of a Source, so that no file can have it loaded.
struct Plugin {
  enum Kind { Dialects, Passes };

  /// MLIR's own, which the engine takes too.
  static constexpr const char *flagOf(Kind kind) {
    return kind == Dialects ? "--load-dialect-plugin" : "--load-pass-plugin";
  }

  Kind kind = Dialects;
  std::string path;

  auto operator<=>(const Plugin &) const = default;
};

} // namespace irscope::wire
