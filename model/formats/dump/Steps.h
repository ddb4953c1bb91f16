#pragma once

#include "model/formats/dump/Dump.h"

namespace irscope::dump {

/// A print, as it goes into a state.
struct Piece {
  size_t print;
  /// A whole module replaces the state; anything else replaces its namesake.
  bool isWhole = false;
  /// Of a module's print: the one function to take from it, if not empty.
  Head only = {};
};

/// One of a dump's innermost passes; or, first of all, its input.
struct Step {
  enum Outcome : uint8_t { Same, MayDiffer, Failed, Missing };

  std::string pass, argument;
  /// The function that it ran on; empty for the module.
  std::string scope;
  Outcome outcome = Same;
  /// What turns the state before it into its own.
  std::vector<Piece> pieces;
  /// A sentence on what else its state holds or lacks, or why it failed.
  std::string note;
};

/// Reads no print, so the outcomes mean nothing. The input is as in stepsOf().
std::vector<Step> outlineOf(const Dump &dump);
std::vector<Step> stepsOf(const Dump &dump);

} // namespace irscope::dump
