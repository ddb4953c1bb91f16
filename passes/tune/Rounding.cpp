#include "passes/tune/Rounding.h"

#include "model/kernels/MatMul.h"
#include "model/kernels/Parallel.h"

#include <Eigen/Cholesky>
#include <numeric>

namespace irscope {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;

/// aᵀb, by the interpreter's kernel, which uses the widest vectors there are.
Matrix crossed(const Matrix &a, const Matrix &b) {
  auto view = [](const Matrix &matrix) {
    return Tensor::view(DType::F32, {matrix.cols(), matrix.rows()},
                        matrix.data());
  };
  Tensor product = kernels::MatMul({view(a)})(view(b));
  return Eigen::Map<const Matrix>(product.values<float>().data(), a.cols(),
                                  b.cols());
}

Matrix columnsOf(const Tensor &rows, std::span<const int64_t> columns) {
  Index count = rows.shape()[0], width = rows.shape()[1];
  Matrix matrix(count, Index(columns.size()));
  const float *values = rows.values<float>().data();
  for (Index row = 0; row < count; ++row)
    for (Index column = 0; column < matrix.cols(); ++column)
      matrix(row, column) = values[row * width + columns[column]];
  return matrix;
}

/// Of the covariance with a ridge. A column that the samples hardly use gets a
/// share of the others' too, since new samples may.
Matrix choleskyFactor(Matrix covariance, double ridge) {
  constexpr float kLeastRidge = 1e-4f;
  float mean = covariance.diagonal().mean();
  if (!(mean > 0))
    return Matrix::Identity(covariance.rows(), covariance.cols());
  covariance.diagonal().array() += std::max(float(ridge), kLeastRidge) *
                                   (mean + covariance.diagonal().array()) / 2;
  Eigen::LLT<Matrix> factored(covariance);
  if (factored.info() != Eigen::Success)
    return Matrix(covariance.diagonal().cwiseSqrt().asDiagonal());
  return factored.matrixL();
}

/// Babai's nearest plane, which is what GPTQ computes. The error is
/// |factorᵀ (target − rounded)|², whose last term depends on one weight only.
void roundChannel(const Matrix &factor, Eigen::Ref<Vector> weights, float step,
                  float mostSteps) {
  Index depth = weights.size();
  Vector errors(depth);
  for (Index at = depth; at-- > 0;) {
    Index done = depth - 1 - at;
    float wanted =
        weights[at] +
        factor.col(at).tail(done).dot(errors.tail(done)) / factor(at, at);
    float rounded =
        step * std::clamp(std::round(wanted / step), -mostSteps, mostSteps);
    errors[at] = weights[at] - rounded;
    weights[at] = rounded;
  }
}

std::vector<float> listOf(const Matrix &matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

} // namespace

Rounding roundWeights(const RoundingProblem &problem) {
  auto depth = Index(problem.columns.size());
  auto channels = Index(problem.steps.size());
  Eigen::Map<const Matrix> original(problem.weights.data(), depth, channels);
  Matrix inputs = columnsOf(problem.roundedRows, problem.columns);
  Matrix noise = columnsOf(problem.exactRows, problem.columns) - inputs;
  Vector meanInput = inputs.colwise().mean(),
         meanNoise = noise.colwise().mean();
  if (problem.hasBias)
    inputs.rowwise() -= meanInput.transpose();
  Matrix covariance = crossed(inputs, inputs);

  // The columns that matter most are rounded first, while others can make up.
  Eigen::PermutationMatrix<Eigen::Dynamic> order(depth);
  order.setIdentity();
  std::ranges::sort(order.indices(), {}, [&](int column) {
    return std::pair(covariance(column, column), column);
  });
  covariance = order.transpose() * covariance * order;

  Matrix change = order.transpose() * crossed(crossed(noise, inputs), original);
  Matrix factor = choleskyFactor(covariance, problem.refitRidge);
  factor.triangularView<Eigen::Lower>().solveInPlace(change);
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace(change);
  Matrix weights = order.transpose() * original + change;

  factor = choleskyFactor(covariance, problem.roundingRidge);
  parallelRanges(channels, double(depth * depth),
                 [&](int64_t begin, int64_t end) {
                   for (Index channel = begin; channel < end; ++channel)
                     roundChannel(factor, weights.col(channel),
                                  problem.steps[channel], problem.mostSteps);
                 });
  weights = order * weights;
  return {listOf(weights), listOf(crossed(weights - original, meanInput)),
          listOf(crossed(original, -meanNoise))};
}

} // namespace irscope
