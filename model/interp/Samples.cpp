#include "model/interp/Samples.h"

#include "model/data/Decode.h"
#include "model/data/ImageFolder.h"
#include "model/data/Metadata.h"
#include "model/interp/Keys.h"
#include "model/interp/RandomData.h"
#include "model/kernels/Checks.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Npy.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

using interp::Input;
using kernels::require;

constexpr size_t kRandomSamples = 32;
constexpr StringLiteral kLabels = "y";

/// How an array divides into samples.
struct Division {
  int64_t count;
  Shape shape;
};

std::optional<Division> divide(const Shape &array, const Input &input) {
  if (!array.empty() && input.accepts(ArrayRef(array).drop_front()))
    return Division{array[0], ArrayRef(array).drop_front()};
  // Without an axis of samples, they follow one another along the batch axis.
  if (input.shape && !array.empty() && array.size() == input.shape->size()) {
    Shape shape = array;
    shape[0] = std::max<int64_t>(input.shape->front(), 1);
    bool isSequence = array.size() == 1 && input.shape->front() < 0;
    if (!isSequence && array[0] % shape[0] == 0 && input.accepts(shape))
      return Division{array[0] / shape[0], shape};
  }
  if (input.accepts(array))
    return Division{1, array};
  Shape batched = array;
  batched.insert(batched.begin(), 1);
  if (input.accepts(batched))
    return Division{1, batched};
  return std::nullopt;
}

std::string describe(const StoredArray &array) {
  return (array.name.empty() ? "" : "'" + array.name + "' ") +
         shapeText(array.shape) + " " + std::string(nameOf(array.dtype));
}

bool isReal(DType dtype) {
  return isFloat(dtype) || isInteger(dtype) || dtype == DType::Bool;
}

/// Strings and complex numbers are not converted.
bool suits(DType given, const Input &input) {
  return given == input.element->dtype ||
         (isReal(given) && isReal(input.element->dtype));
}

/// Takes the input's array out of `unused`, if its name says which it is.
std::optional<StoredArray> takeNamed(std::vector<StoredArray> &unused,
                                     StringRef name) {
  // An empty or repeated name is followed by # and the tensor's index.
  auto found = llvm::find_if(unused, [&](const StoredArray &array) {
    auto [stem, index] = StringRef(array.name).rsplit('#');
    return array.name == name || (stem == name && !index.empty() &&
                                  llvm::all_of(index, llvm::isDigit));
  });
  if (found == unused.end())
    return std::nullopt;
  StoredArray array = *found;
  unused.erase(found);
  return array;
}

StoredArray takeFitting(std::vector<StoredArray> &unused, const Input &input) {
  auto fitting = llvm::filter_to_vector(unused, [&](const StoredArray &array) {
    return array.name != kLabels && suits(array.dtype, input) &&
           divide(array.shape, input);
  });
  auto list = [](ArrayRef<StoredArray> arrays) {
    constexpr size_t kMostListed = 8;
    return llvm::join(llvm::map_range(arrays.take_front(kMostListed), describe),
                      ", ") +
           (arrays.size() > kMostListed ? " and more" : "");
  };
  require(!unused.empty(), input.wish(), ", but no array is left for it");
  require(!fitting.empty(), input.wish(), ", but found ", list(unused));
  require(fitting.size() == 1, input.wish(),
          ", and several arrays fit: ", list(fitting),
          "; give one of them the input's name");
  return *takeNamed(unused, fitting[0].name);
}

/// What a SavedModel's signature calls the input; empty when there is none.
StringRef signatureName(const Input &input) {
  auto function =
      llvm::cast<func::FuncOp>(input.value.getOwner()->getParentOp());
  auto path = function.getArgAttrOfType<ArrayAttr>(input.value.getArgNumber(),
                                                   "tf_saved_model.index_path");
  auto name =
      path && path.size() == 1 ? dyn_cast<StringAttr>(path[0]) : nullptr;
  return name ? name.getValue() : "";
}

/// Takes each input's array out of `unused`.
std::vector<StoredArray> pairArrays(std::vector<StoredArray> &unused,
                                    func::FuncOp function,
                                    ArrayRef<Input> inputs) {
  DenseMap<Value, std::string> keys = arrayKeys(function);
  std::vector<std::optional<StoredArray>> named;
  for (const Input &input : inputs)
    named.push_back(takeNamed(unused, keys[input.value]));
  for (auto [input, array] : llvm::zip(inputs, named))
    if (!array)
      array = takeNamed(unused, input.name);
  for (auto [input, array] : llvm::zip(inputs, named))
    if (StringRef name = signatureName(input); !array && !name.empty())
      array = takeNamed(unused, name);
  if (inputs.size() == 1 && !named[0])
    named[0] = takeNamed(unused, "x");
  std::vector<StoredArray> arrays;
  for (auto [input, array] : llvm::zip(inputs, named))
    arrays.push_back(array ? *array : takeFitting(unused, input));
  return arrays;
}

/// Data in a quantized input's own type is taken as stored values, and data of
/// any other type as real ones.
Tensor convert(const Tensor &data, const kernels::Element &to) {
  if (data.dtype() == to.dtype)
    return data.withQuantization(to.quantization);
  if (to.quantization)
    return quantizeInFloat(data, to.dtype, *to.quantization);
  return cast(data, to.dtype);
}

/// Whether a plain integer input would hold other numbers than `data` does.
bool loses(const Tensor &data, const kernels::Element &to) {
  if (to.quantization || isFloat(to.dtype) || to.dtype == data.dtype())
    return false;
  Tensor given = cast(data, DType::F64);
  Tensor kept = cast(cast(data, to.dtype), DType::F64);
  return !std::ranges::equal(given.values<double>(), kept.values<double>());
}

/// From class numbers, or rows that are one-hot. None for any other array.
std::vector<int64_t> labelsIn(const StoredArray &array) {
  if (array.shape.empty() || array.shape[0] == 0 || !isReal(array.dtype))
    return {};
  int64_t width = elementCount(array.shape) / array.shape[0];
  if (width == 0 || (width > 1 && width != array.shape.back()))
    return {};
  std::vector<int64_t> labels;
  for (int64_t row = 0; row < array.shape[0]; ++row) {
    Tensor given = array.read(row * width, {width});
    if (loses(given, {DType::U32}))
      return {};
    std::vector<int64_t> numbers = toIntegers(cast(given, DType::I64));
    if (width > 1 && std::reduce(numbers.begin(), numbers.end()) != 1)
      return {};
    labels.push_back(width == 1 ? numbers[0]
                                : llvm::find(numbers, 1) - numbers.begin());
  }
  return labels;
}

/// Without a mean or a scale, an input of real values is normalized as the
/// model's metadata says.
ImageOptions completed(const ImageOptions &given, const Input &input,
                       func::FuncOp function) {
  auto module = function->getParentOfType<ModuleOp>();
  auto all = module->getAttrOfType<DictionaryAttr>("tfl.metadata");
  auto metadata = all ? all.getAs<StringAttr>("TFLITE_METADATA") : nullptr;
  DType type = input.element->dtype;
  bool takesReals = isFloat(type) || (input.element->quantization &&
                                      (given.wasFloat || byteWidth(type) > 1));
  return metadata && takesReals && function.getName() == "main" &&
                 given.mean.empty() && given.scale.empty()
             ? withNormalizationOf(metadata.getValue(), given)
             : given;
}

/// Makes an input's tensor from preprocessed pixels.
std::function<Tensor(const Tensor &)> storeFor(const Input &input,
                                               const ImageOptions &options) {
  kernels::Element to = *input.element;
  bool isPlain = options.mean.empty() && options.scale.empty();
  // Black is then the lowest level, and white the highest.
  bool takesPixels = isPlain && !options.wasFloat && byteWidth(to.dtype) == 1;
  if (isFloat(to.dtype) || (to.quantization && !takesPixels))
    return [to](const Tensor &values) { return convert(values, to); };
  require(isInteger(to.dtype), input.wish(), ", which an image cannot give");
  require(isPlain, input.wish(),
          ", which takes pixels as they are, with no mean or scale");
  bool isSigned = to.dtype == DType::I8;
  Quantization levels{.scales = {1},
                      .zeroPoints = {isSigned ? -128 : 0},
                      .storageMin = isSigned ? -128 : 0,
                      .storageMax = isSigned ? 127 : 255};
  return [=](const Tensor &values) {
    return quantize(values, to.dtype, levels).withQuantization(to.quantization);
  };
}

} // namespace

class Samples::Loader {
public:
  explicit Loader(func::FuncOp function)
      : m_function(function), m_inputs(interp::inputsOf(function)) {
    for (const Input &input : m_inputs)
      require(input.element.has_value(), input.wish(),
              ", which irscope cannot supply");
  }

  Samples none() {
    if (!m_inputs.empty())
      kernels::fail({m_inputs[0].wish(), ", but no data was given: pass --data"
                                         " FILE, FOLDER or random"});
    return m_samples;
  }

  Samples random() {
    m_samples.m_size = kRandomSamples;
    for (const Input &input : m_inputs) {
      require(suits(DType::F64, input), input.wish(),
              ", which irscope cannot make up");
      m_samples.m_sources.push_back(interp::randomSource(input));
    }
    return m_samples;
  }

  Samples arrays(const std::string &path) {
    std::vector<StoredArray> unused = openArrays(path);
    std::vector<StoredArray> arrays = pairArrays(unused, m_function, m_inputs);
    for (auto [input, array] : llvm::zip(m_inputs, arrays))
      addArray(input, array, arrays[0]);
    if (std::optional<StoredArray> labels = takeNamed(unused, kLabels))
      m_samples.m_labels = std::bind_front(labelsIn, *labels);
    return m_samples;
  }

  Samples images(const std::string &path, const ImageOptions &given) {
    require(m_inputs.size() == 1,
            "images suit a model with one input, and "
            "this one has ",
            m_inputs.size(), "; put its inputs in an .npz");
    const Input &input = m_inputs[0];
    require(input.shape && Preprocessor::fits(*input.shape), input.wish(),
            ", but found images, which are 1xHxWxC or 1xCxHxW with 1 or 3 "
            "channels");
    ImageOptions options = completed(given, input, m_function);
    auto folder = std::make_shared<ImageFolder>(listImages(path));
    require(!folder->files.empty(), path, " holds no PNG or JPEG image");
    m_samples.m_size = folder->files.size();
    m_samples.m_labels = [folder] { return folder->labels; };
    m_samples.m_sources.push_back(
        [folder, preprocess = Preprocessor(*input.shape, options),
         store = storeFor(input, options)](size_t sample) {
          return store(preprocess(decodeImage(folder->files[sample])));
        });
    return m_samples;
  }

private:
  void addArray(const Input &input, const StoredArray &array,
                const StoredArray &first) {
    std::optional<Division> division = divide(array.shape, input);
    require(division && suits(array.dtype, input), input.wish(), ", but found ",
            describe(array));
    require(elementCount(array.shape) > 0, input.wish(), ", but ",
            describe(array), " is empty");
    require(m_samples.m_sources.empty() || division->count == m_samples.m_size,
            "the arrays differ in length: ", describe(first), " has ",
            m_samples.m_size, " samples, and ", describe(array), " has ",
            division->count);
    m_samples.m_size = division->count;
    m_samples.m_sources.push_back([array, shape = division->shape,
                                   to = *input.element,
                                   wish = input.wish()](size_t sample) {
      Tensor data = array.read(sample * elementCount(shape), shape);
      if (loses(data, to))
        kernels::fail(
            {wish, ", which cannot hold the values of ", describe(array)});
      return convert(data, to);
    });
  }

  func::FuncOp m_function;
  std::vector<Input> m_inputs;
  Samples m_samples;
};

llvm::Expected<Samples> Samples::load(StringRef data, func::FuncOp function,
                                      const ImageOptions &images) try {
  std::string path = data.str();
  bool isImages = data != "random" && holdsImages(path);
  require(isImages || (images.resize + images.mean + images.scale).empty(),
          "--resize, --mean and --scale apply to images only");
  require(!function.isExternal(), "the function has no body");
  Loader loader(function);
  Samples samples = data.empty()       ? loader.none()
                    : data == "random" ? loader.random()
                    : isImages         ? loader.images(path, images)
                                       : loader.arrays(path);
  // Most faults show in any sample.
  samples[0];
  return samples;
} catch (const Error &error) {
  return llvm::createStringError(Twine(error.what()));
}

std::vector<Tensor> Samples::operator[](size_t sample) const {
  std::vector<Tensor> tensors;
  for (const auto &source : m_sources)
    tensors.push_back(source(sample));
  return tensors;
}

std::vector<int64_t> Samples::labels() const {
  std::vector<int64_t> labels = m_labels ? m_labels() : std::vector<int64_t>();
  require(labels.size() % m_size == 0, "the array 'y' has ", labels.size(),
          " labels, which does not fit ", m_size, " samples");
  return labels;
}

} // namespace irscope
