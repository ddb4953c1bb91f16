#include "passes/scales/Account.h"

#include "model/wire/Describe.h"

#include <cmath>

namespace irscope::scales {

std::string figure(double number, int digits) {
  double size = std::abs(number);
  bool isWhole = size < 0x1p53 && size == std::floor(size);
  return (number < 0 ? "−" : "") + (isWhole ? std::to_string(int64_t(size))
                                            : wire::numberText(size, digits));
}

std::string factor(double number, int digits) {
  std::string text = figure(number, digits);
  return number < 0 ? "(" + text + ")" : text;
}

std::string interval(double low, double high) {
  return figure(low) + " … " + figure(high);
}

wire::PhraseT stepLink(wire::StepId step) {
  return {
      .text = "step " + wire::stepText(step), .hasStep = true, .step = step};
}

Stage::Stage(Stages &stages, std::string title)
    : m_stage(*stages.emplace_back(std::make_unique<wire::StageT>())) {
  m_stage.title = std::move(title);
}

Stage &Stage::operator<<(std::string text) {
  return *this << wire::PhraseT{.text = std::move(text)};
}

Stage &Stage::operator<<(wire::PhraseT link) {
  m_stage.words.push_back(std::make_unique<wire::PhraseT>(std::move(link)));
  return *this;
}

void Stage::equation(std::string name, std::string formula, double number,
                     int digits) {
  m_stage.equations.push_back(std::make_unique<wire::EquationT>(
      wire::EquationT{.name = std::move(name),
                      .formula = std::move(formula),
                      .value = figure(number, digits),
                      .numbers = {number}}));
}

void Stage::range(std::string name, std::string formula, double low,
                  double high) {
  m_stage.equations.push_back(std::make_unique<wire::EquationT>(
      wire::EquationT{.name = std::move(name),
                      .formula = std::move(formula),
                      .value = interval(low, high),
                      .numbers = {low, high}}));
}

} // namespace irscope::scales
