#include "model/kernels/MatMul.h"

#include "model/kernels/Checks.h"
#include "model/kernels/Rescaling.h"
#include "model/tensor/Strided.h"

#include <numeric>

namespace irscope::kernels {
namespace {

const Shape &matrixShape(const Tensor &tensor) {
  require(tensor.rank() >= 2, "it needs matrices, but got ", tensor);
  return tensor.shape();
}

Shape batchOf(const Shape &shape) { return {shape.begin(), shape.end() - 2}; }

/// An einsum operand, with a letter for each axis.
struct Lettered {
  Tensor tensor;
  std::string letters;

  bool has(char letter) const { return letters.find(letter) != letters.npos; }
  /// The tensor with these axes, in this order.
  Tensor arranged(const std::string &order) const {
    Shape permutation;
    for (char letter : order)
      permutation.push_back(int64_t(letters.find(letter)));
    return transpose(tensor, permutation);
  }
};

/// Spells "..." as `count` digits, which line up from the right.
std::string expandEllipsis(std::string_view term, int64_t count) {
  constexpr std::string_view kDigits = "9876543210";
  std::string letters(term);
  if (size_t at = letters.find("..."); at != letters.npos) {
    require(count >= 0 && count <= int64_t(kDigits.size()),
            "its equation does not fit its operands");
    letters.replace(at, 3, kDigits.substr(kDigits.size() - count));
  }
  return letters;
}

} // namespace

MatMul::MatMul(const Layer &layer)
    : m_shape(matrixShape(layer.weights)),
      m_math(layer, layer.weights.rank() - 2, kDenseProduct),
      m_matrices(m_math.weightFactors(layer.weights)
                     .reshaped({elementCount(batchOf(m_shape)),
                                m_shape.end()[-2], m_shape.back()})) {}

Tensor MatMul::operator()(const Tensor &input) const {
  require(matrixShape(input).back() == m_shape.back(), "it cannot multiply ",
          input, " by matrices of depth ", m_shape.back());
  return m_math(input, 1,
                [&](const Tensor &factors) { return multiply(factors); });
}

Tensor MatMul::multiply(const Tensor &factors) const {
  const Shape &shape = factors.shape();
  int64_t rows = shape.end()[-2], columns = m_shape.end()[-2];
  Shape batch = broadcastShapes(batchOf(shape), batchOf(m_shape));
  Shape resultShape = batch;
  resultShape.insert(resultShape.end(), {rows, columns});
  Tensor result = Tensor::allocate(m_math.epilogue().dtype, resultShape);
  if (result.size() == 0)
    return result;

  std::byte *results = result.mutableValues<std::byte>().data();
  std::vector<PackedMatrices::Job> jobs;
  auto addJob = [&](int64_t left, int64_t right) {
    jobs.push_back(
        {.matrix = right,
         .rows = factors.bytes().data() + left * rows * m_matrices.rowBytes(),
         .results = results});
    results += rows * columns * byteWidth(result.dtype());
  };
  if (elementCount(batchOf(m_shape)) == 1) {
    rows *= elementCount(batch);
    addJob(0, 0);
  } else {
    RowWalk walk(batch, broadcastStrides(batchOf(shape), batch),
                 broadcastStrides(batchOf(m_shape), batch));
    walk.forEach([&](int64_t left, int64_t right) {
      for (int64_t i = 0; i < walk.length(); ++i)
        addJob(left + i * walk.firstStep(), right + i * walk.secondStep());
    });
  }
  m_matrices.multiply(jobs, rows, columns, m_math.epilogue());
  return result;
}

Tensor MatMul::fullyConnected(const Tensor &input, bool keepRank) const {
  int64_t depth = m_shape.back();
  require(
      m_shape.size() == 2 && depth > 0 && input.size() % depth == 0 &&
          (!keepRank || (input.rank() > 0 && input.shape().back() == depth)),
      "its ", input, " input does not fit its ", m_shape, " weights");
  Tensor result = (*this)(input.reshaped({input.size() / depth, depth}));
  if (!keepRank)
    return result;
  Shape shape = input.shape();
  shape.back() = m_shape[0];
  return result.reshaped(shape);
}

Tensor transposeMatrices(const Tensor &tensor) {
  Shape permutation(matrixShape(tensor).size());
  std::iota(permutation.begin(), permutation.end(), 0);
  std::swap(permutation.end()[-2], permutation.back());
  return transpose(tensor, permutation);
}

Tensor einsum(std::string_view equation, const Tensor &left,
              const Tensor &right) {
  size_t comma = equation.find(','), arrow = equation.find("->");
  require(comma < arrow && arrow != equation.npos,
          "it has no kernel for the equation ", equation);
  std::string_view first = equation.substr(0, comma),
                   second = equation.substr(comma + 1, arrow - comma - 1);
  auto hidden = [](std::string_view term, const Tensor &tensor) {
    return term.find("...") == term.npos
               ? 0
               : tensor.rank() + 3 - int64_t(term.size());
  };
  Lettered a{left, expandEllipsis(first, hidden(first, left))};
  Lettered b{right, expandEllipsis(second, hidden(second, right))};
  Lettered wanted{
      {},
      expandEllipsis(equation.substr(arrow + 2),
                     std::max(hidden(first, left), hidden(second, right)))};

  std::string batch, rows, columns, summed;
  for (char letter : a.letters)
    (!b.has(letter) ? rows : wanted.has(letter) ? batch : summed) += letter;
  for (char letter : b.letters)
    if (!a.has(letter))
      columns += letter;
  // This rules out diagonals, and sums within one operand.
  require(std::ranges::is_permutation(batch + rows + columns, wanted.letters),
          "it has no kernel for the equation ", equation);

  Shape freeSizes;
  auto asMatrices = [&](const Lettered &operand, const std::string &free) {
    Tensor tensor = operand.arranged(batch + free + summed);
    const Shape &sizes = tensor.shape();
    int begin = int(batch.size()), end = begin + int(free.size());
    freeSizes.insert(freeSizes.end(), sizes.begin() + begin,
                     sizes.begin() + end);
    Shape shape(sizes.begin(), sizes.begin() + begin);
    shape.insert(shape.end(), {countOf(sizes, begin, end),
                               countOf(sizes, end, tensor.rank())});
    return tensor.reshaped(shape);
  };
  Tensor matrices = asMatrices(a, rows);
  Element sums{isFloat(left.dtype()) ? left.dtype() : DType::I32};
  Tensor result =
      MatMul({asMatrices(b, columns), {}, elementOf(left), sums})(matrices);
  Shape shape = batchOf(result.shape());
  shape.insert(shape.end(), freeSizes.begin(), freeSizes.end());
  return Lettered{result.reshaped(shape), batch + rows + columns}.arranged(
      wanted.letters);
}

} // namespace irscope::kernels
