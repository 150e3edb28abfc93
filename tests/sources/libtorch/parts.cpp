// torch's larger parts. The lines that start with `//>` are what against_torch.py evaluates.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorUtils.h>
#include <ATen/autocast_mode.h>
#include <ATen/native/cpu/Loops.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/utils/tensor_flatten.h>
#include <torch/extension.h>

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Scaled : torch::autograd::Function<Scaled> {
  static variable_list forward(AutogradContext* context, at::Tensor x, double by,
                               std::optional<at::Tensor> shift, at::Tensor y) {
    context->saved_data["by"] = by;
    context->saved_data["sizes"] = x.sizes();
    context->saved_data["shifts"] = shift.has_value();
    context->save_for_backward({x, y, at::Tensor()});
    const at::Tensor order = x.argsort();
    context->mark_non_differentiable({order});
    return {x * y * by + shift.value_or(at::zeros({})), order};
  }
  static variable_list backward(AutogradContext* context, variable_list given) {
    const auto saved = context->get_saved_variables();
    TORCH_CHECK(!saved[2].defined() &&
                context->saved_data["sizes"].toIntVector() == saved[0].sizes().vec());
    const at::Tensor scaled = given[0] * context->saved_data["by"].toDouble();
    return {context->needs_input_grad(0) ? scaled * saved[1] : at::Tensor(), at::Tensor(),
            context->saved_data["shifts"].toBool() ? given[0] : at::Tensor(), scaled * saved[0]};
  }
};

at::Tensor cube(const at::Tensor& x, int64_t times) {
  static const auto handle =
      c10::Dispatcher::singleton().findSchemaOrThrow("parts::cube", "").typed<decltype(cube)>();
  return handle.call(x, times);
}
struct Cube : torch::autograd::Function<Cube> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, int64_t times) {
    const at::AutoDispatchBelowADInplaceOrView below;
    context->save_for_backward({x});
    return cube(x, times);
  }
  static variable_list backward(AutogradContext* context, variable_list given) {
    return {given[0] * 7 * context->get_saved_variables()[0], at::Tensor()};
  }
};

struct Counter : torch::CustomClassHolder {
  explicit Counter(int64_t start) : count(start) {}
  int64_t add(int64_t more) { return count += more; }
  int64_t count;
};

//> torch.ops.parts.cube(x, times=2), torch.autograd.grad(torch.ops.parts.cube(x).sum(), x)
//> torch.autocast("cpu", torch.bfloat16)(lambda: str(torch.ops.parts.cube(x).dtype))()
//> (c := torch.classes.parts.Counter(2)).add(3), c.count, torch.ops.parts.read(c)
TORCH_LIBRARY(parts, library) {
  library.def("cube(Tensor x, *, int times=1) -> Tensor");
  library.impl("cube", torch::kCPU,
               [](const at::Tensor& x, int64_t times) { return x * x * x * times; });
  library.impl("cube", c10::DispatchKey::Autograd,
               [](const at::Tensor& x, int64_t times) { return Cube::apply(x, times); });
  library.impl("cube", c10::DispatchKey::AutocastCPU, [](const at::Tensor& x, int64_t times) {
    const c10::impl::ExcludeDispatchKeyGuard plain(c10::DispatchKey::AutocastCPU);
    return cube(at::autocast::cached_cast(at::autocast::get_autocast_dtype(at::kCPU), x, at::kCPU),
                times);
  });
  library.class_<Counter>("Counter")
      .def(torch::init<int64_t>())
      .def("add", &Counter::add)
      .def_readwrite("count", &Counter::count);
  library.def("read", [](const c10::intrusive_ptr<Counter>& counter) { return counter->count; });
}

//> torch.ops.older.halve(x, None)
static auto registered =
    torch::RegisterOperators().op("older::halve", [](at::Tensor x, std::optional<double> by) {
      return std::make_tuple(x / by.value_or(2), x.numel());
    });

//> torch.ops.steady.boxed(torch.ones(2)), torch.ops.steady.plain(torch.ones(1, 2))
static void boxed(StableIValue* stack, uint64_t, uint64_t) {
  const auto given = torch::stable::detail::to<torch::stable::Tensor>(stack[0]);
  const torch::stable::Tensor made = torch::stable::empty_like(given);
  stack[0] = torch::stable::detail::from(
      torch::stable::fill_(made, torch::stable::detail::to<double>(stack[1])));
}
static torch::stable::Tensor plain(const torch::stable::Tensor& given) {
  return torch::stable::transpose(given, 0, 1);
}
STABLE_TORCH_LIBRARY(steady, library) {
  library.def("boxed(Tensor t, float value=2.5) -> Tensor");
  library.def("plain(Tensor t) -> Tensor");
}
STABLE_TORCH_LIBRARY_IMPL(steady, CPU, library) {
  library.impl("boxed", &boxed);
  library.impl("plain", TORCH_BOX(&plain));
}

template <class Small>
std::vector<int> bits_of(const std::vector<float>& numbers) {
  std::vector<int> bits;
  for (const float each : numbers)
    bits.push_back(Small(each).x), bits.push_back((Small(each) + Small(0.3f)).x);
  return bits;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  //> m.scaled(x, 2, None, x + 1), torch.autograd.grad(m.scaled(x, 2, x * 3, x + 1)[0].sum(), x)
  //> torch.autograd.gradgradcheck(lambda t: m.scaled(t, 2, None, t)[0], x.double())
  m.def("scaled", [](at::Tensor x, double by, std::optional<at::Tensor> shift, at::Tensor y) {
    return Scaled::apply(x, by, shift, y);
  });
  //> [m.caught(x, how) for how in range(4)]
  m.def("caught", [](const at::Tensor& x, int how) -> std::string {
    try {
      if (how == 0) x.view({7});
      if (how == 1) x.select(0, 9);
      TORCH_CHECK(how != 2, "checked");
    } catch (const std::runtime_error&) {
      return "standard";
    } catch (const c10::IndexError&) {
      return "index";
    } catch (const c10::Error& error) {
      return std::string(error.what_without_backtrace()).substr(0, 5);
    }
    return "none";
  });
  //> m.checked(x, x)
  //> m.checked(x, x.double())
  //> m.checked(x, x[:1])
  //> m.checked(x, torch.ones(6)[::2])
  m.def("checked", [](const at::Tensor& a, const at::Tensor& b) {
    const at::TensorArg first(a, "a", 1), second(b, "b", 2);
    at::checkAllSameType("checked", {first, second}), at::checkSameSize("checked", first, second);
    at::checkAllContiguous("checked", {first, second}), at::checkDim("checked", first, 1);
  });
  //> m.drawn(torch.Generator().manual_seed(3))
  m.def("drawn", [](const at::Generator& given) {
    const at::Generator own = at::detail::createCPUGenerator(given.current_seed() + 1);
    const at::Tensor first = at::rand({2}, given);
    return std::make_pair(first, at::randperm(4, own));
  });
  //> m.functional(torch.arange(6.).view(1, 1, 2, 3))
  m.def("functional", [](const at::Tensor& x) {
    namespace F = torch::nn::functional;
    return std::vector{
        F::pad(x, F::PadFuncOptions({1, 0, 0, 1}).mode(torch::kReflect)),
        F::pad(x, F::PadFuncOptions({0, 1}).value(9)),
        F::interpolate(x, F::InterpolateFuncOptions()
                              .size(std::vector<int64_t>{1, 5})
                              .mode(torch::kBilinear)
                              .align_corners(true)),
        F::normalize(x, F::NormalizeFuncOptions().dim(-1)),
        F::softmax(x, F::SoftmaxFuncOptions(3)),
        F::relu(x - 2),
        F::relu6(x * 2),
        F::hardtanh(x),
        F::celu(x - 3),
        F::instance_norm(x),
        F::smooth_l1_loss(x, x * x),
        F::huber_loss(x, x * x),
        F::conv_transpose2d(x, x),
        F::adaptive_max_pool2d(x, F::AdaptiveMaxPool2dFuncOptions({1, 2})),
        F::avg_pool2d(x, F::AvgPool2dFuncOptions(2)),
        F::pixel_shuffle(x.repeat({1, 4, 1, 1}), 2),
        F::pairwise_distance(x, x * x),
        F::cosine_similarity(x, x + 1),
        F::unfold(x, F::UnfoldFuncOptions(2)),
        F::leaky_relu(x - 2),
        F::softplus(x),
        F::group_norm(x, F::GroupNormFuncOptions(1)),
        F::normalize(x),
        F::grid_sample(
            x, F::affine_grid(torch::eye(2, 3).unsqueeze(0) * 0.7, {1, 1, 2, 2}),
            F::GridSampleFuncOptions().padding_mode(torch::kBorder).align_corners(false)),
        F::cross_entropy(x[0][0], torch::tensor({0, 2})),
        F::gelu(x),
        F::conv2d(x, x, F::Conv2dFuncOptions().padding({0, 1}).stride(2)),
        F::max_pool2d(x, F::MaxPool2dFuncOptions(2).stride(1)),
        F::layer_norm(x, F::LayerNormFuncOptions({3})),
        F::mse_loss(x, x * 2, F::MSELossFuncOptions(torch::kSum))};
  });
  //> m.elementwise(torch.arange(6.).view(2, 3).t(), torch.tensor([1., 10.]))
  //> m.elementwise(torch.ones(2), torch.ones(2).long())
  m.def("elementwise", [](const at::Tensor& a, const at::Tensor& b) {
    auto iterator =
        at::TensorIteratorConfig().add_owned_output(at::Tensor()).add_input(a).add_input(b).build();
    at::native::cpu_kernel(iterator,
                           [](float left, float right) -> float { return left * right + 1; });
    return iterator.output();
  });
  //> m.float8([0, -0.0, 1e-9, 0.001, 0.0029, 0.0156, 1.0625, 1.1875, -3.3, 240, 448, 464, 465, 6e4, 61440, float("inf")])
  m.def("float8", [](const std::vector<float>& numbers) {
    return std::make_pair(bits_of<at::Float8_e4m3fn>(numbers), bits_of<at::Float8_e5m2>(numbers));
  });
  //> m.complex(torch.tensor([1 + 2j, -3 + 0.5j]))
  m.def("complex", [](const at::Tensor& given) {
    const at::Tensor result = given.clone();
    AT_DISPATCH_COMPLEX_TYPES(given.scalar_type(), "complex", [&] {
      scalar_t* z = result.data_ptr<scalar_t>();
      z[0] = z[0] / z[1] + std::abs(z[1]), z[1] = std::exp(std::conj(z[1])) * std::sqrt(z[0]);
    });
    return result;
  });
  //> m.flat([torch.ones(2, 2), torch.arange(3.)])
  m.def("flat", [](const std::vector<at::Tensor>& parts) {
    const at::Tensor flat = torch::utils::flatten_dense_tensors(parts) * 2;
    return torch::utils::unflatten_dense_tensors(flat, parts);
  });
  //> m.any_requires_grad(torch.ones(1)), m.any_requires_grad(torch.ones(1, requires_grad=True))
  m.def("any_requires_grad", [](const at::Tensor& x) {
    return torch::autograd::any_variable_requires_grad({at::Tensor(), x});
  });
  //> m.small(torch.ones(2, 3, device="meta"))
  m.def("small", [](const at::Tensor& x) {
    return std::make_tuple(
        int(x.device().type()), c10::DeviceTypeName(at::kXLA), c10::str(x.device()),
        c10::multiply_integers(x.sizes()), at::maybe_wrap_dim(-1, x.dim()),
        c10::str(c10::promoteTypes(at::kHalf, at::kLong)), at::infer_size({2, 1}, {3}));
  });
}
