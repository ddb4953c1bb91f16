#include "tests/unit/fusion/Idioms.h"

#include "model/tensor/Strided.h"

namespace irscope::test {
namespace {

Shape withLast(Shape shape, int64_t size) {
  shape.back() = size;
  return shape;
}

int64_t lastAxis(const Node &x) { return int64_t(x.shape.size()) - 1; }

} // namespace

Node Idioms::unary(const std::string &kind, const Node &x) {
  return op(kind, {x}, x.shape);
}

Node Idioms::binary(const std::string &kind, const Node &a, const Node &b) {
  bool swaps = (kind == "add" || kind == "mul") && oneIn(2);
  return op(kind, {swaps ? b : a, swaps ? a : b},
            broadcastShapes(a.shape, b.shape),
            kind.size() == 3 && kind != "pow"
                ? activation(oneIn(25) ? "RELU6" : "NONE")
                : "");
}

Node Idioms::test(const std::string &kind, const Node &x, float bound) {
  return op(kind, {x, scalar(bound)}, x.shape, "", "i1");
}

Node Idioms::select(const Node &condition, const Node &yes, const Node &no) {
  return op(
      "select_v2", {condition, yes, no},
      broadcastShapes(condition.shape, broadcastShapes(yes.shape, no.shape)));
}

Node Idioms::reduce(const std::string &kind, const Node &x, int64_t axis) {
  Shape shape = x.shape;
  shape[axis] = 1;
  return op(kind, {x, integers({axis})}, shape, "keep_dims = true");
}

Node Idioms::matMul(const Node &x, const Node &y, bool adjX, bool adjY) {
  Shape shape = broadcastShapes(Shape(x.shape.begin(), x.shape.end() - 2),
                                Shape(y.shape.begin(), y.shape.end() - 2));
  shape.push_back(x.shape.end()[adjX ? -1 : -2]);
  shape.push_back(y.shape.end()[adjY ? -2 : -1]);
  return op("batch_matmul", {x, y}, shape,
            formatv("adj_x = {0}, adj_y = {1}", adjX, adjY));
}

Node Idioms::dense(const Node &x, const Node &filter, const Node &offsets) {
  return op("fully_connected", {x, filter, offsets},
            withLast(x.shape, filter.shape[0]),
            activation() +
                ", keep_num_dims = true, weights_format = \"DEFAULT\"");
}

Node Idioms::none() {
  return define("\"tfl.no_value\"() {value} : () ->", "none", {});
}

Node Idioms::filled(const Shape &shape, float value) {
  return constant(broadcastTo(Tensor::copyOf(DType::F32, {}, &value), shape));
}

Node Idioms::quantized(const Node &x, const std::string &type) {
  return unary("dequantize", op("quantize", {x}, x.shape,
                                "qtype = " + tensorType(x.shape, type.c_str()),
                                type.c_str()));
}

Node Idioms::rows(const Node &x) {
  return reshape(x, {elementCount(x.shape) / x.shape.back(), x.shape.back()});
}

Node Idioms::about(float value) {
  return scalar(oneIn(12) ? value + 0.25f : value);
}

Node Idioms::gelu(const Node &x) {
  Node cube = binary("mul", x, binary("mul", x, x));
  Node inner = binary("add", x, binary("mul", cube, about(0.044715f)));
  Node gate =
      binary("add", unary("tanh", binary("mul", inner, about(0.797884583f))),
             about(1));
  return oneIn(2) ? binary("mul", binary("mul", x, about(0.5f)), gate)
                  : binary("div", binary("mul", x, gate), about(2));
}

Node Idioms::rectifier(const Node &x) {
  Node positive = test(oneIn(5) ? "less" : "greater", x, 0);
  switch (between(0, 4)) {
  case 0:
    return binary(
        "div", about(1),
        binary("add", unary("exp", unary("neg", unary("tanh", x))), about(1)));
  case 1:
    return select(
        positive, x,
        binary("sub", unary("exp", select(positive, about(0), x)), about(1)));
  case 2:
    return select(positive, x, binary("mul", x, about(0.1f)));
  case 3:
    return binary("maximum", x,
                  binary("mul", x, scalar(pick<float>({0.2f, -2, 3}))));
  default:
    return binary("add", unary("relu", x),
                  binary("mul", unary("relu", unary("neg", x)),
                         weights(Shape(x.shape.begin() + 1, x.shape.end()))));
  }
}

Node Idioms::normalization(const Node &input) {
  Node x = unary("logistic", input);
  auto axis = [&] { return oneIn(6) ? 0 : lastAxis(x); };
  if (oneIn(3)) {
    x = binary("add", x, scalar(1));
    if (oneIn(3))
      return binary(
          "div", x,
          binary(oneIn(2) ? "add" : "maximum",
                 unary("sqrt", reduce("sum", unary("square", x), axis())),
                 about(1e-12f)));
    Node total =
        binary(oneIn(2) ? "add" : "maximum",
               reduce("sum", unary("square", x), axis()), about(1e-12f));
    return oneIn(2) ? binary("mul", x, unary("rsqrt", total))
                    : binary("div", x, unary("sqrt", total));
  }
  if (oneIn(2))
    x = binary("sub", x, reduce("reduce_max", x, axis()));
  Node powers = unary("exp", x), total = reduce("sum", powers, axis());
  if (oneIn(3)) {
    Node flat = reshape(total, {elementCount(total.shape)});
    return binary("sub", x, reshape(unary("log", flat), total.shape));
  }
  return oneIn(2) ? binary("div", powers, total)
                  : binary("sub", x, unary("log", total));
}

Node Idioms::product(const Node &x) {
  Node matrix = rows(x);
  int64_t m = matrix.shape[0], k = matrix.shape[1], n = between(1, 3);
  bool adjX = oneIn(2), adjY = oneIn(2);
  Node square = matMul(matrix, weights({k, k}), false, false);
  switch (between(0, 6)) {
  case 0:
    return reshape(square, oneIn(2) ? x.shape : shuffled(x.shape));
  case 1:
    return unary("relu",
                 matMul(adjX ? transpose(matrix, {1, 0}) : matrix,
                        weights(adjY ? Shape{n, k} : Shape{k, n}), adjX, adjY));
  case 2:
    return transpose(matMul(adjX ? transpose(matrix, {1, 0}) : matrix,
                            adjY ? square : transpose(square, {1, 0}), adjX,
                            adjY),
                     {1, 0});
  case 3:
    return matMul(filled({between(1, 2), m}, 1), matrix, false, false);
  case 4:
    return matMul(weights({n, 1}), reshape(x, {1, m * k}), false, false);
  case 5:
    return transpose(
        reshape(
            matMul(weights(adjX ? Shape{k, n} : Shape{n, k}),
                   reshape(transpose(reshape(x, {1, m, k}), {2, 0, 1}), {k, m}),
                   adjX, false),
            {n, 1, m}),
        {1, 2, 0});
  default:
    return matMul(adjY ? transpose(matrix, {1, 0}) : matrix,
                  reshape(transpose(x), {k, m}), false, adjY);
  }
}

Node Idioms::oddDense(const Node &x) {
  int64_t k = x.shape.back();
  Node matrix = rows(x);
  switch (between(0, 7)) {
  case 6: {
    Node heads = reshape(dense(matrix, weights({6, k}), bias(6)),
                         {matrix.shape[0], 2, 3});
    Node bounds = weights(oneIn(4) ? Shape{2, 1} : Shape{2, 3});
    return oneIn(2) ? binary("maximum", heads, bounds)
                    : binary("sub", bounds, heads);
  }
  case 0:
    return dense(reduce("sum", x, lastAxis(x)), weights({3, 1}), none());
  case 1:
    return dense(weights({2, k}), matrix, none());
  case 2:
    return dense(matrix, transpose(reshape(x, {k, matrix.shape[0]}), {1, 0}),
                 none());
  case 3:
    return reshape(dense(matrix, weights({2, k}), bias(2)),
                   shuffled(withLast(x.shape, 2)));
  case 4: {
    Node mask = test("greater", reduce("reduce_max", x, lastAxis(x)), 0.3f);
    return select(mask,
                  dense(select(mask, x, scalar(0)), weights({2, k}), bias(2)),
                  scalar(0));
  }
  case 5:
    return matMul(
        dense(transpose(matrix, {1, 0}), weights({2, matrix.shape[0]}), none()),
        weights({k, 2}), true, false);
  default:
    Node filter =
        quantized(weights({2, k}),
                  pick<std::string>(
                      {"!quant.uniform<i8<-127:127>:f32:0, {0.1093, 0.2371}>",
                       "!quant.uniform<u8:f32, 0.1093:3>"}));
    return binary("mul", dense(binary("add", x, about(0.5f)), filter, bias(2)),
                  weights(oneIn(2) ? Shape{2} : Shape{}));
  }
}

Node Idioms::rearrangement(const Node &x) {
  Shape axes(x.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  axes = shuffled(axes);
  Node moved = transpose(x, axes);
  switch (between(0, 3)) {
  case 0:
    return binary("sub", moved,
                  oneIn(2) ? weights(moved.shape)
                           : transpose(unary("abs", x), axes));
  case 1:
    return transpose(reshape(transpose(rows(x), {1, 0}), shuffled(x.shape)));
  case 2:
    return binary("sub", rows(x), rows(unary("abs", x)));
  default:
    return unary("tanh", moved);
  }
}

Node Idioms::repetition(const Node &x) {
  int64_t axis = between(0, lastAxis(x));
  Node small = reduce("reduce_max", x, axis);
  Shape times(x.shape.size(), 1);
  times[axis] = x.shape[axis];
  Node wide = oneIn(3)
                  ? op("tile", {small, integers(times)}, x.shape)
                  : op("broadcast_to", {small, integers(x.shape)}, x.shape);
  switch (between(0, 4)) {
  case 0:
    return binary("sub", wide, oneIn(2) ? x : weights({x.shape.back()}));
  case 1:
    return unary("abs", wide);
  case 2:
    return reduce("sum", wide, between(0, lastAxis(x)));
  case 3:
    return select(test("less", x, 0.1f), wide, filled(x.shape, 2));
  default:
    return binary("minimum",
                  op("fill", {integers(x.shape), scalar(0.5f)}, x.shape), x);
  }
}

Node Idioms::identity(const Node &x) {
  Node flag = test("greater", x, 0.1234f);
  switch (between(0, 5)) {
  case 0:
    return binary("pow", binary("add", unary("logistic", x), scalar(1)),
                  scalar(pick<float>({1, 2, 0.5f, -0.5f, 3})));
  case 1:
    return binary("sub",
                  oneIn(2) ? unary("zeros_like", x) : binary("sub", x, x), x);
  case 2:
    return select(op("logical_not", {flag}, x.shape, "", "i1"), x, scalar(2));
  case 3:
    return select(
        test(pick<std::string>({"less", "greater_equal", "equal", "not_equal"}),
             unary("cast", flag), pick<float>({0, 1, 0.5f})),
        x, scalar(2));
  case 4:
    return binary("add",
                  binary("add", unary("cast", x),
                         oneIn(2) ? about(1) : weights(withLast(x.shape, 1))),
                  weights({x.shape.back()}));
  default:
    Node twice =
        quantized(quantized(weights(x.shape), "!quant.uniform<i8:f32, 0.1>"),
                  pick<std::string>({"!quant.uniform<i8:f32, 0.1>",
                                     "!quant.uniform<i8:f32, 0.3>"}));
    return binary("add", x,
                  binary("mul", twice, binary("mul", about(2), about(3))));
  }
}

Node Idioms::picking(const Node &x) {
  int64_t k = x.shape.back();
  Shape zeros(x.shape.size()), first = x.shape;
  first[0] = 1;
  switch (between(0, 5)) {
  case 0:
    return op("gather_nd", {x, integers({between(0, x.shape[0] - 1)}, {1, 1})},
              first);
  case 1:
    return op("gather",
              {unary("cast", test("less", x, 0.1234f)), integers({0})}, first,
              "axis = 0 : i32");
  case 2:
    return op("slice",
              {quantized(weights(x.shape), "!quant.uniform<i8:f32, 0.1>"),
               integers(zeros), integers(first)},
              first);
  case 3: {
    Node count =
        define(formatv("arith.constant dense<{0}> :", k), "tensor<i32>", {});
    std::string name = "%top" + std::to_string(m_count++);
    m_body +=
        formatv("  {0}:2 = \"tfl.topk_v2\"({1}, {2}) : ({3}, tensor<i32>) -> "
                "({3}, {4})\n",
                name, x.name, count.name, x.type, tensorType(x.shape, "i32"));
    return op("slice",
              {{name + "#0", x.type, x.shape},
               integers(zeros),
               integers(withLast(x.shape, 1))},
              withLast(x.shape, 1));
  }
  case 4: {
    Node scores = binary(
        "add", weights({3, 3}),
        reduce("sum", reshape(unary("tanh", x), {1, elementCount(x.shape)}),
               1));
    Node best = op("arg_max",
                   {op("softmax", {scores}, {3, 3}, "beta = 1.0 : f32"),
                    integers({oneIn(4) ? 0 : 1})},
                   {3}, "", "i32");
    Node column = op("reshape", {best, integers({3, 1})}, {3, 1}, "", "i32");
    return unary("cast", op("equal", {column, integers({0, between(1, 2), 2})},
                            {3, 3}, "", "i1"));
  }
  default:
    Node pair = reshape(x, {1, elementCount(x.shape)});
    Node part =
        op("unpack", {pair}, {pair.shape[1]}, "axis = 0 : i32, num = 1 : i32");
    return reshape(oneIn(2) ? op("pack", {part}, pair.shape,
                                 "axis = 0 : i32, values_count = 1 : i32")
                            : op("pack", {part}, {pair.shape[1], 1},
                                 "axis = 1 : i32, values_count = 1 : i32"),
                   x.shape);
  }
}

Node Idioms::sampling(const Node &x) {
  int64_t size = elementCount(x.shape), k = x.shape.back(), m = size / k;
  auto doubled = [&](const Node &input, const Shape &axes) {
    Shape twice, shape = input.shape;
    shape[0] *= 2;
    for (int64_t row : llvm::seq(shape[0]))
      twice.push_back(oneIn(30) ? 0 : row / 2);
    return transpose(
        op("gather_nd", {input, integers(twice, {shape[0], 1})}, shape), axes);
  };
  if (m > 2 && oneIn(2))
    return op("gather_nd",
              {rows(x), integers({0, 1, 1, between(1, 2)}, {2, 2, 1})},
              {2, 2, k});
  if (oneIn(2))
    return doubled(doubled(reshape(x, {m, 1, k, 1}), {2, 1, 0, 3}),
                   {1, 2, 0, 3});
  Shape wide = {1, 1, m, 2, k, 1};
  return reshape(op("broadcast_to",
                    {reshape(x, {1, 1, m, 1, k, 1}), integers(wide)}, wide),
                 {2 * m, k});
}

Node Idioms::idiom(const Node &x) {
  static constexpr Node (Idioms::*kAll[])(const Node &) = {
      &Idioms::gelu,          &Idioms::rectifier,  &Idioms::normalization,
      &Idioms::product,       &Idioms::product,    &Idioms::oddDense,
      &Idioms::rearrangement, &Idioms::repetition, &Idioms::identity,
      &Idioms::picking,       &Idioms::sampling};
  return (this->*kAll[between(0, std::size(kAll) - 1)])(x);
}

} // namespace irscope::test
