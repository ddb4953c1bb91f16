#pragma once

#include "model/wire/Scales_generated.h"

/// Writing explanations whose arithmetic a person can check by hand.
namespace irscope::scales {

using Stages = std::vector<std::unique_ptr<wire::StageT>>;

/// With a true minus sign. Whole numbers keep all of their digits, and seven
/// digits are what a float32 scale holds.
std::string figure(double number, int digits = 7);
/// The same, in brackets when it is negative, to follow an operator.
std::string factor(double number, int digits = 7);
/// "−1 … 2.5"
std::string interval(double low, double high);

wire::PhraseT stepLink(wire::StepId step);

/// Adds a stage, and then words and equations to it.
class Stage {
public:
  Stage(Stages &stages, std::string title);

  Stage &operator<<(std::string text);
  Stage &operator<<(wire::PhraseT link);
  /// No two equations of an explanation may have one name.
  void equation(std::string name, std::string formula, double number,
                int digits = 7);
  void range(std::string name, std::string formula, double low, double high);

private:
  wire::StageT &m_stage;
};

} // namespace irscope::scales
