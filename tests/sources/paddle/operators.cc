// Operators for the CPU. tests/support/paddle_calls.py calls them.
#include "paddle/extension.h"

using paddle::DataType;
using paddle::Grad;
using paddle::Tensor;
using Tensors = std::vector<Tensor>;
using Shape = std::vector<int64_t>;

Tensors cube(const Tensor& x, float by) {
  PD_CHECK(x.is_cpu() && by >= 0, "by is ", by);
  auto out = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(x.type(), "cube", ([&] {
                               const data_t* from = x.data<data_t>();
                               for (int64_t i = 0; i < x.numel(); ++i)
                                 out.data<data_t>()[i] = from[i] * from[i] * from[i] * by;
                             }));
  return {out};
}
Tensors cube_slope(const Tensor& x, const Tensor& dy, float by) { return {x * x * dy * (3 * by)}; }
Tensors cube_curve(const Tensor& x, const Tensor& dy, const Tensor& ddx, float by) {
  return {x * dy * ddx * (6 * by), x * x * ddx * (3 * by)};
}
std::vector<Shape> same_shape(const Shape& x, float) { return {x}; }
std::vector<DataType> same_dtype(DataType x) { return {x}; }

PD_BUILD_OP(cube)
    .Inputs({"X"})
    .Outputs({"Out"})
    .Attrs({"by: float"})
    .SetKernelFn(PD_KERNEL(cube))
    .SetInferShapeFn(PD_INFER_SHAPE(same_shape))
    .SetInferDtypeFn(PD_INFER_DTYPE(same_dtype));
PD_BUILD_GRAD_OP(cube)
    .Inputs({"X", Grad("Out")})
    .Outputs({Grad("X")})
    .Attrs({"by: float"})
    .SetKernelFn(PD_KERNEL(cube_slope));
PD_BUILD_DOUBLE_GRAD_OP(cube)
    .Inputs({"X", Grad("Out"), Grad(Grad("X"))})
    .Outputs({paddle::New(Grad("X")), Grad(Grad("Out"))})
    .Attrs({"by: float"})
    .SetKernelFn(PD_KERNEL(cube_curve));

// A first gradient that uses the result, and a second.
Tensors grow(const Tensor& x) { return {paddle::exp(x)}; }
Tensors grow_slope(const Tensor& out, const Tensor& d_out) { return {out * d_out}; }
Tensors grow_curve(const Tensor& out, const Tensor& d_out, const Tensor& dd_x) {
  return {d_out * dd_x, out * dd_x};
}
PD_BUILD_OP(grow).Inputs({"X"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(grow));
PD_BUILD_GRAD_OP(grow).Inputs({"Out", Grad("Out")}).Outputs({Grad("X")}).SetKernelFn(PD_KERNEL(grow_slope));
PD_BUILD_DOUBLE_GRAD_OP(grow)
    .Inputs({"Out", Grad("Out"), Grad(Grad("X"))})
    .Outputs({Grad("Out"), Grad(Grad("Out"))})
    .SetKernelFn(PD_KERNEL(grow_curve));

// Lists, an optional input, two results, and a gradient that uses a result.
Tensors blend(const Tensors& parts, const paddle::optional<Tensor>& bias, int, double by) {
  Tensor sum = bias ? *bias : paddle::zeros(parts[0].shape(), parts[0].dtype());
  for (const Tensor& part : parts) sum = paddle::add(sum, part);
  return {paddle::exp(sum), sum * by};
}
Tensors blend_slope(const Tensors& parts, const paddle::optional<Tensor>& bias, const Tensor& first,
                    const Tensor& d_first, const Tensor& d_second, double by) {
  Tensors slopes;
  for (size_t i = 0; i < parts.size(); ++i) slopes.push_back(first * d_first + d_second * by);
  slopes.push_back(bias.is_initialized() ? first * d_first + d_second * by : Tensor());
  return slopes;
}
std::vector<Shape> blend_shapes(const std::vector<Shape>& parts, const paddle::optional<Shape>&) {
  return {parts[0], parts[0]};
}
PD_BUILD_OP(blend)
    .Inputs({paddle::Vec("Parts"), paddle::Optional("Bias")})
    .Outputs({"First", "Second"})
    .Attrs({"unused: int", "by: double"})
    .SetKernelFn(PD_KERNEL(blend))
    .SetInferShapeFn(PD_INFER_SHAPE(blend_shapes));
PD_BUILD_GRAD_OP(blend)
    .Inputs({paddle::Vec("Parts"), paddle::Optional("Bias"), "First", Grad("First"),
             Grad("Second")})
    .Outputs({Grad(paddle::Vec("Parts")), Grad(paddle::Optional("Bias"))})
    .Attrs({"by: double"})
    .SetKernelFn(PD_KERNEL(blend_slope));

void add_to(Tensor& x, const Tensor& y) {
  for (int64_t i = 0; i < x.size(); ++i) x.data<float>()[i] += 2 * y.data<float>()[i];
}
Tensors add_to_slope(const Tensor&, Tensor& slope) { return {slope * 2}; }
PD_BUILD_OP(add_to)
    .Inputs({"X", "Y"})
    .Outputs({"Out"})
    .SetInplaceMap({{"X", "Out"}})
    .SetKernelFn(PD_KERNEL(add_to));
PD_BUILD_GRAD_OP(add_to)
    .Inputs({"Y", Grad("Out")})
    .Outputs({Grad("X"), Grad("Y")})
    .SetInplaceMap({{Grad("Out"), Grad("X")}})
    .SetKernelFn(PD_KERNEL(add_to_slope));

// Deprecated methods, and every kind of attribute. It has no gradient.
Tensors count(const Tensor& x, bool flag, int64_t large, const std::string& word,
              const std::vector<int>& numbers, std::vector<float> reals,
              const std::vector<std::string>& words) {
  Tensor out = paddle::empty({2});
  Tensor same = out;
  out.reshape({2, 6});
  int64_t* next = out.mutable_data<int64_t>(x.place());
  for (const int64_t each : std::initializer_list<int64_t>{
           flag, large, word[1], numbers.back(), int64_t(reals[0] * 8), words[1][0], int64_t(x.dims()[0]),
           x.dims().size(), int64_t(phi::SizeOf(x.dtype())), x.is_contiguous(),
           x.place() == paddle::CPUPlace(), Tensor().initialized() + 2 * x.initialized()})
    *next++ = each;
  return {same, x};
}
PD_BUILD_OP(count)
    .Inputs({"X"})
    .Outputs({"Out", "Same"})
    .Attrs({"flag: bool", "large: int64_t", "word: std::string", "numbers: std::vector<int>",
            "reals: std::vector<float>", "words: std::vector<std::string>"})
    .SetKernelFn(PD_KERNEL(count));

Tensors library(const Tensor& x) {
  namespace more = paddle::experimental;
  const Tensor turned = more::transpose(x, {1, 0}).contiguous();
  Tensor copy = paddle::full({2, 3}, 7, DataType::INT32, x.place());
  copy.slice(1, 2).data<int>()[0] = 5;
  Tensor halves = x.cast(DataType::FLOAT16);
  halves.data<paddle::float16>()[0] = paddle::float16(float(halves.data<paddle::float16>()[1]) / 2);
  Tensor pairs = x.cast(DataType::COMPLEX64);
  PD_DISPATCH_COMPLEX_TYPES(pairs.dtype(), "pairs", ([&] {
                              data_t* all = pairs.data<data_t>();
                              all[0] = (all[1] + data_t(1, 2)) * data_t(0, 1) / data_t(2, 0);
                            }));
  Tensor filled = paddle::empty_like(x);
  filled.copy_(-x, x.place(), true);
  return {paddle::matmul(x, turned),
          paddle::reshape(paddle::concat({x, paddle::tanh(x) / 2 - filled}, 1), {-1}),
          more::sum(paddle::maximum(x, more::full_like(x, 0.5)), {1}),
          copy.copy_to(paddle::CPUPlace(), true),
          halves,
          pairs,
          paddle::stack(paddle::split(more::scale(x, 2, 1), {1, 2}, 1).size() == 2
                            ? Tensors{paddle::where(x > more::zeros_like(x), x, more::ones_like(x))}
                            : Tensors{}),
          paddle::gather(paddle::clip(x, 0, 1), paddle::ones({3}, DataType::INT64))};
}
PD_BUILD_OP(library)
    .Inputs({"X"})
    .Outputs({"A", "B", "C", "D", "E", "F", "G", "H"})
    .SetKernelFn(PD_KERNEL(library));
