#include "passes/run/Values.h"

#include "model/tensor/Convert.h"
#include "model/tensor/Visit.h"

#include <charconv>

namespace irscope {
namespace {

template <class T> std::string textOf(T number) {
  char text[32];
  if constexpr (std::is_same_v<T, bool>)
    return number ? "true" : "false";
  else if constexpr (std::is_integral_v<T> || sizeof(T) > 2)
    return {text, std::to_chars(text, std::end(text), number).ptr};
  else
    return textOf(float(number));
}

template <class T> std::string complexText(const Tensor &tensor, size_t place) {
  std::string imaginary = textOf(tensor.values<T>()[2 * place + 1]);
  return textOf(tensor.values<T>()[2 * place]) +
         (imaginary[0] == '-' ? "" : "+") + imaginary + "j";
}

std::string textAt(const Tensor &tensor, size_t place) {
  switch (tensor.dtype()) {
  case DType::String:
    return std::string(tensor.values<std::string_view>()[place]);
  case DType::C64:
    return complexText<float>(tensor, place);
  case DType::C128:
    return complexText<double>(tensor, place);
  default:
    return visitReal(tensor.dtype(), [&]<class T> {
      return textOf(tensor.values<T>()[place]);
    });
  }
}

bool isOrdered(const Tensor &tensor) {
  return tensor.size() > 0 &&
         (isFloat(tensor.dtype()) || isInteger(tensor.dtype()));
}

/// The first of them, where several are equal.
int64_t placeOfLargest(const Tensor &tensor, size_t first, size_t count) {
  return visitReal(tensor.dtype(), [&]<class T> {
    std::span values = tensor.values<T>().subspan(first, count);
    return std::max_element(values.begin(), values.end()) - values.begin();
  });
}

} // namespace

wire::SampleValuesT firstValues(const Tensor &tensor, size_t most) {
  wire::SampleValuesT values;
  for (size_t place = 0; place < std::min<size_t>(most, tensor.size()); ++place)
    values.texts.push_back(textAt(tensor, place));
  if (isOrdered(tensor))
    values.largest = placeOfLargest(tensor, 0, tensor.size());
  return values;
}

std::vector<int64_t> classesOf(const Tensor &output, size_t items) {
  if (!isOrdered(output) || items == 0 || output.size() % items)
    return {};
  int64_t scores = output.size() / items;
  if (scores == 1)
    return isInteger(output.dtype()) && !output.quantization()
               ? toIntegers(output)
               : std::vector<int64_t>();
  std::vector<int64_t> classes;
  if (std::ranges::count(output.shape(), scores))
    for (size_t item = 0; item < items; ++item)
      classes.push_back(placeOfLargest(output, item * scores, scores));
  return classes;
}

std::vector<int64_t> labelledClassesOf(const Tensor &output, size_t labels) {
  std::vector<int64_t> classes = classesOf(output, labels);
  if (classes.empty() && labels > 1 && !classesOf(output, 1).empty())
    throw Error("the array 'y' has " + std::to_string(labels) +
                " labels for each sample, but the first output is " +
                shapeText(output.shape()) + ", which gives one class");
  return classes;
}

} // namespace irscope
