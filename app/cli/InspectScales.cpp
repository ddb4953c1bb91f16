#include "app/cli/InspectScales.h"

#include "app/cli/Output.h"
#include "model/wire/Describe.h"
#include "model/wire/Terms.h"

#include <sstream>

namespace irscope {
namespace {

using Stages = std::span<const std::unique_ptr<wire::StageT>>;

/// Without --all.
constexpr size_t kTermsShown = 12;

std::string wordsOf(const wire::StageT &stage) {
  std::string words;
  for (const auto &phrase : stage.words)
    words += phrase->text;
  return words;
}

void printWrapped(const std::string &text) {
  constexpr size_t kWidth = 78;
  std::istringstream words(text);
  std::string line = " ";
  for (std::string word; words >> word; line += " " + word)
    if (line.size() > 1 && line.size() + word.size() >= kWidth)
      printLine(std::exchange(line, " "));
  printLine(line);
}

/// "figures" by their names with underscores, and the "explanation" in words.
void addStages(QJsonObject &object, Stages stages) {
  QJsonObject figures;
  QJsonArray explanation;
  for (const auto &stage : stages) {
    QJsonArray equations;
    for (const auto &equation : stage->equations) {
      const std::vector<double> &numbers = equation->numbers;
      QString key = toJson(equation->name).replace(' ', '_');
      figures[key] =
          numbers.size() == 1 ? QJsonValue(numbers[0]) : arrayOf(numbers);
      if (!equation->formula.empty())
        equations.append(toJson(equation->name + " = " + equation->formula));
    }
    explanation.append(QJsonObject{{"title", toJson(stage->title)},
                                   {"text", toJson(wordsOf(*stage))},
                                   {"formulas", equations}});
  }
  object["figures"] = figures;
  object["explanation"] = explanation;
}

std::vector<int64_t> parseElement(const std::string &text) {
  QString bare = toJson(text).remove('[').remove(']');
  std::vector<int64_t> element;
  for (const QString &part : bare.split(',')) {
    bool isNumber = false;
    element.push_back(part.toLongLong(&isNumber));
    if (!isNumber)
      throw Error("--element wants a whole number for each axis, such as "
                  "0,3,3,7, and not '" +
                  text + "'");
  }
  return element;
}

void printTerms(const wire::WorkedOutputT &output, bool all) {
  using std::to_string;
  std::vector<std::vector<std::string>> rows{
      {"", "input at", "x", "w", "product", "", "sum"}};
  size_t count = output.terms.size(), shown = 0;
  int64_t sum = 0;
  for (const wire::Term &term : output.terms) {
    if (!all && (term.place() < 0 || shown == kTermsShown))
      continue;
    ++shown;
    int64_t product = wire::productOf(output, term);
    sum += product;
    rows.push_back({"", wire::placeText(output, term), to_string(term.input()),
                    to_string(term.weight()),
                    to_string(wire::inputFactor(output, term)) + " * " +
                        to_string(wire::weightFactor(output, term)),
                    "= " + to_string(product), to_string(sum)});
  }
  printTable(rows);
  if (shown < count)
    printLine("  and " + to_string(count - shown) + " more; --all lists them");
}

QJsonArray termsOf(const wire::WorkedOutputT &output) {
  QJsonArray terms;
  for (const wire::Term &term : output.terms)
    terms.append(QJsonObject{
        {"at", term.place() < 0 ? QJsonValue()
                                : arrayOf(wire::coordinatesOf(output.inputShape,
                                                              term.place()))},
        {"input", term.input()},
        {"weight", term.weight()},
        {"product", qint64(wire::productOf(output, term))}});
  return terms;
}

} // namespace

void printStages(Stages stages) {
  for (const auto &stage : stages) {
    printLine();
    printLine(stage->title);
    printWrapped(wordsOf(*stage));
    std::vector<std::vector<std::string>> rows;
    for (const auto &equation : stage->equations)
      rows.push_back(
          {"", equation->name,
           (equation->formula.empty() ? "" : equation->formula + " = ") +
               equation->value});
    printTable(rows);
  }
}

QJsonValue toJson(const wire::ScaleOriginT &origin) {
  if (origin.stages.empty())
    return {};
  QJsonArray shared;
  for (const std::string &name : origin.sharedWith)
    shared.append(toJson(name));
  QJsonObject object{{"rule", toJson(origin.rule)},
                     {"implied", origin.isImplied},
                     {"shared_with", shared}};
  if (origin.rule != "float")
    object["set_at"] = toJson(wire::stepText(origin.setAt));
  if (origin.channel >= 0)
    object["channel"] = qint64(origin.channel);
  addStages(object, origin.stages);
  return object;
}

void inspectElement(const Invocation &invocation, Session &session,
                    wire::Port tensor) {
  auto output = session.engine().call<wire::WorkedOutputT>(
      wire::GetWorkedOutputT{.step = session.step(),
                             .port = tensor,
                             .sample = unsigned(std::max(invocation.sample, 0)),
                             .element = parseElement(invocation.element)});
  if (!output.missing.empty())
    throw Error(invocation.tensor + ": " + output.missing);
  std::string step = wire::stepText(output.step);
  if (!invocation.json) {
    printLine(invocation.tensor + "[" + wire::coordinatesText(output.element) +
              "] of sample " + std::to_string(output.sample) + ", at step " +
              step);
    Stages stages = output.stages;
    printStages(stages.first(1));
    if (!output.terms.empty())
      printTerms(output, invocation.all);
    return printStages(stages.subspan(1));
  }
  QJsonObject object{
      {"name", toJson(invocation.tensor)}, {"step", toJson(step)},
      {"shape", arrayOf(output.shape)},    {"element", arrayOf(output.element)},
      {"sample", qint64(output.sample)},   {"terms", termsOf(output)}};
  if (output.hasTwin)
    object["float_step"] = toJson(wire::stepText(output.twinStep));
  addStages(object, output.stages);
  printJson(object);
}

} // namespace irscope
