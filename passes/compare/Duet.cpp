#include "passes/compare/Duet.h"

#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/interp/Input.h"
#include "model/tensor/Convert.h"
#include "passes/timeline/Inputs.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

using interp::Input;
/// For each input or output, the names that it goes by.
using Names = std::vector<std::vector<std::string>>;

func::FuncOp functionOf(const State &state, const wire::SourceT &source,
                        const std::string &title) {
  func::FuncOp function = chosenFunction(state.module(), source.signature);
  if (!function || !function.getBody().hasOneBlock())
    throw Error(title + " has no function that can be run");
  return function;
}

/// Its key in the signature, then its tensor's name without the ":0".
std::vector<std::string> namesOf(DictionaryAttr attributes, StringRef tensor) {
  std::vector<std::string> names;
  if (attributes)
    if (auto path = attributes.getAs<ArrayAttr>("tf_saved_model.index_path"))
      for (Attribute part : path)
        if (auto key = dyn_cast<StringAttr>(part))
          names.push_back(key.str());
  tensor.consume_back(":0");
  if (!tensor.empty())
    names.push_back(tensor.str());
  return names;
}

/// Those that no name pairs are paired in order, if they are equally many.
std::vector<int> pairByName(const Names &earlier, const Names &later) {
  std::vector<int> partners(later.size(), -1);
  auto left = llvm::to_vector(llvm::seq<int>(earlier.size()));
  for (auto [names, partner] : llvm::zip(later, partners))
    for (const std::string &name : names) {
      auto *found = llvm::find_if(left, [&](int index) {
        return llvm::is_contained(earlier[index], name);
      });
      if (found != left.end()) {
        partner = *found;
        left.erase(found);
        break;
      }
    }
  if (earlier.size() == later.size())
    for (int &partner : llvm::reverse(partners))
      if (partner < 0)
        partner = left.pop_back_val();
  return partners;
}

bool isQuantized(const Input &input) {
  return input.element && input.element->quantization;
}

Tensor convertFor(const Input &input, const Tensor &given) {
  const kernels::Element &to = *input.element;
  if (!to.quantization && !given.quantization())
    return cast(given, to.dtype);
  Tensor real = realValues(given);
  return to.quantization ? quantizeInFloat(real, to.dtype, *to.quantization)
                         : cast(real, to.dtype);
}

/// Whether the data holds a quantized input's stored integers, which the model
/// that `real` is for would take for real values.
bool holdsStoredValues(ArrayRef<Tensor> real, ArrayRef<Tensor> quantized) {
  return llvm::any_of(quantized, [&](const Tensor &stored) {
    return stored.quantization() &&
           llvm::any_of(real, [&](const Tensor &values) {
             return values.dtype() == DType::F32 &&
                    llvm::any_of(values.values<float>(), std::identity()) &&
                    std::ranges::equal(cast(stored, DType::F32).values<float>(),
                                       values.values<float>());
           });
  });
}

} // namespace

Side::Side(StatePtr state, const wire::SourceT &source, std::string title)
    : state(std::move(state)), title(std::move(title)),
      function(functionOf(*this->state, source, this->title)),
      interpreter(function) {}

std::vector<Tensor> Side::run(ArrayRef<Tensor> inputs,
                              Interpreter::Observer observer) const {
  auto outputs = interpreter.run(inputs, observer);
  if (!outputs)
    throw Error(title + ": " + llvm::toString(outputs.takeError()));
  return std::move(*outputs);
}

Value Side::output(size_t index) const {
  return executor::unwrapped(
      func::FuncOp(function).front().back().getOperand(index));
}

struct Duet::Wishes {
  std::vector<Input> earlier, later;
};

Duet::Duet(StatePtr earlier, StatePtr later, const wire::SourceT &source,
           std::string earlierTitle, std::string laterTitle)
    : m_earlier(std::move(earlier), source, std::move(earlierTitle)),
      m_later(std::move(later), source, std::move(laterTitle)),
      m_wishes(new Wishes{interp::inputsOf(m_earlier.function),
                          interp::inputsOf(m_later.function)}) {
  pairInputs();
  pairOutputs();
  loadSamples(source);
}

Duet::~Duet() = default;

void Duet::refuse(const Twine &reason) const {
  throw Error((m_earlier.title + " and " + m_later.title +
               " do not correspond: " + reason)
                  .str());
}

void Duet::pairInputs() {
  const auto &[earlier, later] = *m_wishes;
  if (earlier.size() != later.size())
    refuse("they take " + Twine(earlier.size()) + " and " +
           Twine(later.size()) + " inputs");
  auto names = [](func::FuncOp function, ArrayRef<Input> inputs) {
    Names all;
    for (const Input &input : inputs)
      all.push_back(namesOf(function.getArgAttrDict(input.value.getArgNumber()),
                            input.name));
    return all;
  };
  m_inputPartners = pairByName(names(m_earlier.function, earlier),
                               names(m_later.function, later));
  auto isNumber = [](DType dtype) {
    return isFloat(dtype) || isInteger(dtype);
  };
  for (auto [is, partner] : llvm::zip(later, m_inputPartners)) {
    const Input &was = earlier[partner];
    bool typesFit =
        was.element && is.element &&
        (was.element->dtype == is.element->dtype ||
         (isNumber(was.element->dtype) && isNumber(is.element->dtype)));
    bool shapesFit = !was.shape || !is.shape ||
                     llvm::equal(*was.shape, *is.shape, [](auto a, auto b) {
                       return a == b || a < 0 || b < 0;
                     });
    if (!typesFit || !shapesFit)
      refuse("in one, " + was.wish() + ", and in the other, " + is.wish());
  }
}

void Duet::pairOutputs() {
  auto names = [](func::FuncOp function) {
    Names all;
    for (unsigned i = 0; i < function.getNumResults(); ++i)
      all.push_back(
          namesOf(function.getResultAttrDict(i), outputName(function, i)));
    return all;
  };
  Names earlier = names(m_earlier.function), later = names(m_later.function);
  m_outputPartners = pairByName(earlier, later);
  if (earlier.empty() && later.empty())
    throw Error("there are no outputs to compare");
  if (llvm::count(m_outputPartners, -1) == later.size())
    refuse("they have " + Twine(earlier.size()) + " and " +
           Twine(later.size()) + " outputs, and none has the same name");
}

void Duet::loadSamples(const wire::SourceT &source) {
  std::optional<Samples> fitting[2];
  std::string complaint;
  for (bool isLater : {true, false}) {
    auto samples =
        Samples::load(source.data, (isLater ? m_later : m_earlier).function,
                      imageOptionsOf(source));
    if (samples)
      fitting[isLater] = std::move(*samples);
    else
      complaint = llvm::toString(samples.takeError());
  }
  if (!fitting[0] && !fitting[1])
    throw Error(source.data.empty()
                    ? complaint
                    : "the data fits neither model: " + complaint);

  // Real values are best, since they show what quantizing the input loses.
  m_areSamplesLater = !fitting[0];
  if (fitting[0] && fitting[1]) {
    std::vector<Tensor> was = (*fitting[0])[0], is = (*fitting[1])[0];
    m_areSamplesLater =
        source.data == "random" || !llvm::any_of(m_wishes->later, isQuantized)
            ? !holdsStoredValues(is, was)
            : holdsStoredValues(was, is);
  }
  m_samples = std::move(*fitting[m_areSamplesLater]);
}

Duet::Inputs Duet::inputsAt(size_t sample) const {
  std::vector<Tensor> given = m_samples[sample];
  Inputs inputs{.earlier = std::vector<Tensor>(given.size())};
  for (auto [index, partner] : llvm::enumerate(m_inputPartners)) {
    const Tensor &tensor = given[m_areSamplesLater ? index : partner];
    const Input &input = m_wishes->later[index];
    inputs.earlier[partner] = convertFor(m_wishes->earlier[partner], tensor);
    inputs.later.push_back(convertFor(input, tensor));
    inputs.real.push_back(isQuantized(input) ? realValues(tensor)
                                             : inputs.later.back());
  }
  return inputs;
}

} // namespace irscope::comparison
