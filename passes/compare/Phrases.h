#pragma once

#include "passes/compare/ErrorSum.h"

/// The pieces of the sentences that explain a loss.
namespace irscope::comparison {

/// One range counts as far wider than another from this factor on.
constexpr double kFarWider = 4;
/// With this SQNR, a tensor's rounding is nothing out of the ordinary.
constexpr double kFineDb = 30;

std::string number(double value);
std::string percent(double share);
/// "11.1 dB"
std::string decibelText(double decibels);
/// "-1 to 2.5", or one of them when they read the same.
std::string rangeText(double min, double max);
std::string rangeText(const ErrorSum::Channel &channel);

/// A few channels that reach far beyond the others.
struct Outliers {
  static std::optional<Outliers> of(const ErrorSum &sum);

  /// "Channel 11 reaches 159.8"
  std::string text() const;
  /// "Channel 11 reaches 159.8, and the other 15 at most 5.2."
  std::string contrast() const;

  float reach;
  std::vector<size_t> channels;
  /// Widest first, without the dead ones.
  std::vector<ErrorSum::Channel> others;
  bool areSomeDead = false;
};

} // namespace irscope::comparison
