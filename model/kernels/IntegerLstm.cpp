#include "model/kernels/Checks.h"
#include "model/kernels/Fixed.h"
#include "model/kernels/Lstm.h"
#include "model/kernels/Rows.h"

namespace irscope::kernels {
namespace {

template <int IntegerBits> using Fixed16 = Fixed<int16_t, IntegerBits>;

/// A gate's sums have this many integer bits, and its result has none.
constexpr int kSumBits = 3;
constexpr int kMostCellBits = 6;

int32_t saturated(int64_t value) {
  return int32_t(std::clamp<int64_t>(value, INT16_MIN, INT16_MAX));
}

int32_t logisticOf(int32_t sum) {
  return logistic(Fixed16<kSumBits>{int16_t(sum)}).raw;
}

template <int IntegerBits = kMostCellBits>
int32_t tanhOf(int32_t value, int integerBits) {
  if constexpr (IntegerBits > 0)
    if (integerBits < IntegerBits)
      return tanhOf<IntegerBits - 1>(value, integerBits);
  return tanh(Fixed16<IntegerBits>{int16_t(value)}).raw;
}

/// The limit of a clip in stored values, where 0 stands for none.
int32_t clipLimit(float clip, Affine grid) {
  auto limit =
      clip > 0 ? int32_t(std::min(clip / grid.scale, float(grid.high))) : 0;
  return limit > 0 ? limit : INT32_MAX;
}

class IntegerGate {
public:
  IntegerGate(const LstmGate &gate, const Tensor &input, const LstmState &state)
      : m_input(integerSums(gate.input, gate.norm ? Tensor() : gate.bias)),
        m_recurrent(integerSums(gate.recurrent)) {
    float scale = gate.norm ? Affine(gate.sums).scale : 0x1p-12f;
    auto rescale = [&](const Tensor &weights, const Tensor &values) {
      return Multiplier::of(Affine(weights).scale * Affine(values).scale /
                            scale);
    };
    m_fromInput = rescale(gate.input, input);
    m_fromOutput = rescale(gate.recurrent, state.output);
    if (gate.peephole) {
      m_peephole = integersOf(gate.peephole, "peephole");
      m_fromCell = rescale(gate.peephole, state.cell);
    }
    if (gate.norm) {
      m_norm = integersOf(gate.norm, "layer normalization");
      m_bias = integersOf(gate.bias, "bias");
      m_normScale = Affine(gate.norm).scale;
    }
  }

  /// The sums, as I32.
  Tensor operator()(const Tensor &input, const LstmState &state) const {
    Tensor result = m_input(input), fedBack = m_recurrent(state.output);
    std::span sums = result.mutableValues<int32_t>();
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = saturated(int64_t(saturated(m_fromInput(sums[i]))) +
                          m_fromOutput(fedBack.values<int32_t>()[i]));
    if (!m_peephole.empty())
      addPeephole(state, sums);
    if (m_norm.empty())
      return result;
    return mapRows<int32_t>(result, DType::I32,
                            [&](std::span<int32_t> row) { normalize(row); });
  }

private:
  /// With a projection, TFLite reaches only as many cells as there are outputs.
  void addPeephole(const LstmState &state, std::span<int32_t> sums) const {
    size_t reach = state.output.shape()[1];
    for (size_t i = 0; i < sums.size(); ++i)
      if (size_t cell = i % m_peephole.size(); cell < reach)
        sums[i] =
            saturated(int64_t(sums[i]) +
                      m_fromCell(int32_t(m_peephole[cell] *
                                         state.cell.values<int16_t>()[i])));
  }

  /// The mean and the normalized values are in 1024ths.
  void normalize(std::span<int32_t> row) const {
    auto count = int64_t(row.size());
    int64_t sum = 0, squares = 0;
    for (int64_t value : row) {
      sum += value;
      squares += value * value;
    }
    int64_t mean = sum * 1024 / count;
    auto variance =
        int32_t((squares * ((1 << 20) / count) - mean * mean) / (1 << 20));
    if (variance < 1)
      variance = int32_t(std::clamp(10000 * m_normScale, 1.f, 1e9f));
    Multiplier standardize = inverseSquareRoot(variance);
    auto toSums = Multiplier::of(m_normScale);
    toSums.exponent += 15 - kSumBits;
    for (int64_t i = 0; i < count; ++i) {
      int64_t value = int32_t(
          standardize(int32_t(1024L * row[i] - mean)) * m_norm[i] + m_bias[i]);
      row[i] =
          saturated(toSums(int32_t((value + (value > 0 ? 512 : -512)) / 1024)));
    }
  }

  MatMul m_input, m_recurrent;
  Multiplier m_fromInput, m_fromOutput, m_fromCell;
  std::vector<int64_t> m_peephole, m_norm, m_bias;
  float m_normScale = 0;
};

class IntegerLstm {
public:
  IntegerLstm(const LstmLayer &layer, const Tensor &input,
              const LstmState &state)
      : m_forget(layer.forget, input, state), m_cell(layer.cell, input, state),
        m_output(layer.output, input, state), m_hidden(layer.hidden),
        m_result(state.output),
        m_cellBits(15 + exponentOf(Affine(state.cell).scale).value_or(0)),
        m_cellLimit(clipLimit(layer.cellClip, Affine(state.cell))),
        m_resultLimit(clipLimit(layer.projectionClip, m_result)),
        m_toHidden(Multiplier::of(float(0x1p-30 / m_hidden.scale))) {
    require(m_cellBits >= 0 && m_cellBits <= kMostCellBits,
            "its cell state's scale must be a power of two from 2^-15 to 2^-9");
    if (layer.input.input)
      m_input.emplace(layer.input, input, state);
    if (layer.projection) {
      m_projection = integerSums(layer.projection, layer.projectionBias);
      m_toResult = Multiplier::of(Affine(layer.projection).scale *
                                  m_hidden.scale / m_result.scale);
      // TFLite stores these values with the opposite zero point.
      m_hidden.zeroPoint = -m_hidden.zeroPoint;
    }
  }

  void operator()(const Tensor &input, const Tensor &, LstmState &state) const {
    state.cell = nextCells(input, state).withQuantizationOf(state.cell);
    Tensor values = m_output(input, state);
    const int16_t *cell = state.cell.values<int16_t>().data();
    for (int32_t &value : values.mutableValues<int32_t>())
      value = m_hidden.stored(
          m_toHidden(logisticOf(value) * tanhOf(*cell++, m_cellBits)));
    if (m_projection) {
      auto grid = std::make_shared<Quantization>(
          Quantization{{1}, {m_hidden.zeroPoint}});
      values = (*m_projection)(cast(values, DType::I8).withQuantization(grid));
      for (int32_t &value : values.mutableValues<int32_t>())
        value = std::clamp(m_result.stored(m_toResult(value)), -m_resultLimit,
                           m_resultLimit);
    }
    state.output = cast(values, DType::I8).withQuantizationOf(state.output);
  }

private:
  Tensor nextCells(const Tensor &input, const LstmState &state) const {
    Tensor forget = m_forget(input, state), news = m_cell(input, state);
    Tensor admit = m_input ? (*m_input)(input, state) : Tensor();
    Tensor result = copyAs<int16_t>(state.cell);
    for (size_t i = 0; int16_t &cell : result.mutableValues<int16_t>()) {
      int32_t kept = logisticOf(forget.values<int32_t>()[i]);
      int32_t admitted =
          admit ? logisticOf(admit.values<int32_t>()[i]) : INT16_MAX - kept;
      int32_t added = roundingShift(
          admitted * tanhOf(news.values<int32_t>()[i++], kSumBits),
          15 + m_cellBits);
      cell =
          int16_t(std::clamp(saturated(roundingShift(kept * cell, 15) + added),
                             -m_cellLimit, m_cellLimit));
    }
    return result;
  }

  std::optional<IntegerGate> m_input;
  IntegerGate m_forget, m_cell, m_output;
  std::optional<MatMul> m_projection;
  Affine m_hidden, m_result;
  int m_cellBits;
  int32_t m_cellLimit, m_resultLimit;
  Multiplier m_toHidden, m_toResult;
};

} // namespace

LstmStep integerLstm(const LstmLayer &layer, const Tensor &input,
                     const LstmState &state) {
  require(input.dtype() == DType::I8 && state.output.dtype() == DType::I8 &&
              state.cell.dtype() == DType::I16,
          "it has no kernel for ", input, " values and ", state.cell, " cells");
  require(layer.hidden.quantization != nullptr,
          "it lacks the scale of its hidden values");
  return IntegerLstm(layer, input, state);
}

LstmState basicIntegerLstm(const std::vector<Tensor> &sums,
                           const Tensor &cell) {
  constexpr int kCellBits = 4;
  require(cell.dtype() == DType::I16 &&
              exponentOf(Affine(cell).scale) == kCellBits - 15,
          "its cell state must be i16 with a scale of 2^-11");
  LstmState next{Tensor::allocate(DType::U8, cell.shape()),
                 copyAs<int16_t>(cell)};
  for (size_t i = 0; int16_t &value : next.cell.mutableValues<int16_t>()) {
    auto gate = [&](int index) {
      return Fixed16<kSumBits>{sums[index].values<int16_t>()[i]};
    };
    auto admitted = (logistic(gate(0)) * tanh(gate(1))).as<kCellBits>();
    auto state =
        admitted.saturatedSum(logistic(gate(2)) * Fixed16<kCellBits>{value});
    value = state.raw;
    Fixed16<0> output = logistic(gate(3)) * tanh(state.as<kSumBits>());
    next.output.mutableValues<uint8_t>()[i++] =
        uint8_t(128 + std::clamp(roundingShift(output.raw, 8), -128, 127));
  }
  return next;
}

} // namespace irscope::kernels
