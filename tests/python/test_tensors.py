"""at::Tensor in host code, against the same expression in Python."""

import re
from pathlib import Path

import numpy as np
import pytest
import torch
from extensions import inline

# Each has `x`, a float matrix of 3 by 4, and `y`, a transposed int64 one of 4 by 3.
EXPRESSIONS = {
    "std::make_tuple(y.dim(), y.numel(), y.size(-1), y.stride(0), y.is_contiguous(), x.is_contiguous())": lambda x, y: (2, 12, 3, 1, False, True),
    "std::make_tuple(x.is_cuda(), x.type().is_cuda(), x.get_device(), y.element_size(), x.nbytes())": lambda x, y: (False, False, -1, 8, 48),
    "x.dtype() == torch::kFloat32 && y.scalar_type() != x.scalar_type() && x.device() == torch::kCPU": lambda x, y: True,
    "x.sizes() == y.t().sizes() && x.sizes().equals({3, 4}) && x.dtype() != y.dtype()": lambda x, y: True,
    "x.slice(0, 1, 2).t().strides().vec()": lambda x, y: list(x[1:2].t().stride()),
    "c10::str(x.sizes(), y.scalar_type(), x.device())": lambda x, y: "[3, 4]Longcpu",
    "x.select(0, 1).data_ptr<float>()[2] + y.accessor<int64_t, 2>()[1][2]": lambda x, y: (x[1, 2] + y[1, 2]).item(),
    "torch::zeros({x.size(0), x.sizes().size()}, y.options())": lambda x, y: y.new_zeros(3, 2),
    "at::full({2}, 1.5, x.options().dtype(at::kHalf))": lambda x, y: torch.full([2], 1.5).half(),
    "torch::ones({}, torch::dtype(torch::kInt32).device(\"cpu\"))": lambda x, y: torch.ones((), dtype=torch.int32),
    "at::zeros(5, at::kBool)": lambda x, y: torch.zeros(5, dtype=torch.bool),
    "at::ones(x.sizes(), y.type())": lambda x, y: y.new_ones(3, 4),
    "torch::empty({2}, torch::requires_grad()).requires_grad()": lambda x, y: True,
    "empty_like(y).fill_(3)": lambda x, y: torch.full_like(y, 3),
    "at::zeros_like(y, {}, at::MemoryFormat::Contiguous).is_contiguous()": lambda x, y: True,
    "at::zeros_like(y, at::MemoryFormat::Contiguous).is_contiguous()": lambda x, y: True,
    "torch::arange(2, 9, 3)": lambda x, y: torch.arange(2, 9, 3),
    "torch::tensor({1.5, 2.0}) + torch::tensor(std::vector<int>{1, 2})": lambda x, y: torch.tensor([2.5, 4]),
    "y.contiguous().view({-1, 2}).to(torch::kDouble)": lambda x, y: y.reshape(6, 2).double(),
    "y.to(x.options()) + y.to(x.device(), x.dtype()) + y.to(torch::kCPU).type_as(x)": lambda x, y: y * 3.0,
    "x.add(x, 2) * 2 - (1 - x) / y.t().add(1) + -x": lambda x, y: x.add(x, alpha=2) * 2 - (1 - x) / (y.t() + 1) + -x,
    "std::make_tuple(x.sum(), x.sum(0), x.sum({0, 1}, true), y.sum(at::kDouble))": lambda x, y: (x.sum(), x.sum(0), x.sum((0, 1), True), y.sum().double()),
    "x.max(1)": lambda x, y: tuple(x.max(1)),
    "std::make_tuple(x.max().item<float>(), y[1][2].item().toInt())": lambda x, y: (x.max().item(), y[1, 2].item()),
    "x.sort(-1, true)": lambda x, y: tuple(x.sort(-1, True)),
    "torch::cat({x, y.t()}, 1).chunk(2)": lambda x, y: list(torch.cat([x, y.t()], 1).chunk(2)),
    "torch::stack(x.unbind(1)).clamp({}, 0.5)": lambda x, y: x.t().clamp(max=0.5),
    "torch::where(x > 0, x, 0.0).masked_fill(y.t() == 3, 9)": lambda x, y: x.relu().masked_fill(y.t() == 3, 9),
    "x.index({Slice(1, None), None, Ellipsis, Slice(None, None, 2)})": lambda x, y: x[1:, None, ..., ::2],
    "x.clone().index_put_({y[0] % 3, 1}, 7)": lambda x, y: x.index_put((y[0] % 3, torch.tensor(1)), torch.tensor(7.0)),
    "[&] { auto z = x.clone(); z[0] = 2; z[1] = x[2]; z += 1; return z; }()": lambda x, y: torch.stack([x[0] * 0 + 2, x[2], x[2]]) + 1,
    "[&] { auto z = at::empty({0}); auto alias = z.to(z.dtype()); at::mm_out(z, x, x.t()); return alias.size(1); }()": lambda x, y: 3,
    "[&] { auto z = x.clone(); z.resize_({2, 1, 2}).zero_(); return z.sizes().vec(); }()": lambda x, y: [2, 1, 2],
    "[] { float data[] = {1, 2, 3, 4}; return torch::from_blob(data, {2, 2}).t().clone(); }()": lambda x, y: torch.tensor([[1.0, 3], [2, 4]]),
    "AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBool, y.scalar_type(), \"f\", [] { return sizeof(scalar_t); })": lambda x, y: 8,
}  # fmt: skip


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    definitions = [
        f'm.def("f{i}", [](Tensor x, Tensor y) {{ return {text}; }});'
        for i, text in enumerate(EXPRESSIONS)
    ]
    source = f"""
    using namespace torch::indexing;
    using torch::Tensor;
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{
      {chr(10).join(definitions)}
      m.def("first", [](Tensor x) {{ return x.data_ptr<float>()[0]; }});
      m.def("size", [](Tensor x, int axis) {{ return x.size(axis); }});
      m.def("dispatch", [](Tensor x) {{ AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "op", [] {{}}); }});
      m.def("square", [](Tensor x) {{ return x.matmul(x); }});
      m.def("warn", [] {{ TORCH_WARN("careful: ", 3); }});
    }}"""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return inline(source, functions=None)


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_an_expression_gives_what_python_gives(module, text):
    x = torch.randn(3, 4, generator=torch.Generator().manual_seed(0))
    y = torch.arange(12).view(3, 4).t()
    actual, expected = (
        getattr(module, f"f{list(EXPRESSIONS).index(text)}")(x, y),
        EXPRESSIONS[text](x, y),
    )
    if isinstance(expected, str):
        assert actual == expected
    else:
        torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def test_mistakes_raise_as_in_torch(module):
    with pytest.raises(RuntimeError, match="expected scalar type Float but found Half"):
        module.first(torch.ones(1).half())
    with pytest.raises(RuntimeError, match="sparse or meta"):
        module.first(torch.ones(1, device="meta"))
    with pytest.raises(IndexError, match=r"\[-2, 1\], but got 2"):
        module.size(torch.eye(2).to_sparse(), 2)
    with pytest.raises(NotImplementedError, match="\"op\" not implemented for 'Int'"):
        module.dispatch(torch.ones(1).int())
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        module.square(torch.ones(2, 3))
    with pytest.warns(UserWarning, match="careful: 3"):
        module.warn()


def test_autograd_sees_the_operators_that_host_code_calls(module):
    assert torch.autograd.gradcheck(
        module.square, torch.randn(3, 3, dtype=torch.float64, requires_grad=True)
    )


@pytest.mark.parametrize(("name", "dtype"), [("Half", torch.float16), ("BFloat16", torch.bfloat16)])
def test_small_floats_round_exactly_as_torchs(name, dtype):
    module = inline(f"""
    void f(at::Tensor wide, at::Tensor narrow, at::Tensor product, at::Tensor back) {{
      for (const auto i : c10::irange(wide.numel())) {{
        const at::{name} x = narrow.data_ptr<at::{name}>()[i] = wide.data_ptr<float>()[i];
        product.data_ptr<at::{name}>()[i] = x * x + x / 3;
        back.data_ptr<float>()[i] = x;
      }}
    }}""")
    # Every value of the type, the ties between neighbours, and the floats beside each tie.
    every = torch.arange(-(2**15), 2**15).short().view(dtype).double()
    ties = ((every[1:] + every[:-1]) / 2).float()
    wide = torch.cat(
        [
            every.float(),
            ties,
            ties.nextafter(ties * 2),
            ties.nextafter(ties * 0),
            torch.tensor([65520, 1e38, np.nan]),
        ]
    )
    narrow, product, back = (
        torch.empty_like(wide, dtype=kind) for kind in (dtype, dtype, torch.float32)
    )
    module.f(wide, narrow, product, back)
    x = wide.to(dtype)
    for actual, expected in ((narrow, x), (product, x * x + x / 3), (back, x.float())):
        torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
def test_cudas_own_halves_work_in_host_code(monkeypatch, arch):
    monkeypatch.setenv("CUBINET_ARCH", arch)
    cuda = """
    std::vector<float> f(float a, float b) {
      const __half x = __float2half(a), y = __float2half(b);
    #if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 2  // host code has only the conversions
      const float p = __half2float(x), q = __half2float(y);
      const auto half = [](float v) { return __half2float(__float2half(v)); };
      const auto brain = [](float v) { return __bfloat162float(__float2bfloat16(v)); };
      return {half(p - q), half(p * q), half(q * q), brain(brain(a) + brain(b)), float(p < q)};
    #else
      const __half2 pair = __hmul2(__floats2half2_rn(a, b), __halves2half2(y, y));
      const __nv_bfloat16 sum = __hadd(__float2bfloat16(a), __float2bfloat16(b));
      return {__half2float(__hsub(x, y)), __low2float(pair), __high2float(pair), __bfloat162float(sum), float(__hlt(x, y))};
    #endif
    }"""
    module = inline("std::vector<float> f(float, float);", cuda)
    for pair in torch.randn(50, 2) * 30:
        (x, y), (a, b) = pair.half(), pair.bfloat16()
        assert module.f(*pair.tolist()) == [
            float(each) for each in (x - y, x * y, y * y, a + b, x < y)
        ]


def test_host_code_sees_torchs_global_settings():
    f = inline("bool f() { return at::globalContext().deterministicAlgorithms(); }").f
    torch.use_deterministic_algorithms(True)
    during = f()
    torch.use_deterministic_algorithms(False)
    assert (during, f()) == (True, False)


def test_an_operators_name_may_be_pasted_together():
    module = inline("""
        #define LOGICAL(verb) logical_##verb
        #define IN_PLACE(left, right) left##right##_
        at::Tensor f(at::Tensor x) { return at::LOGICAL(not)(x.IN_PLACE(cum, sum)(0)); }
    """)
    assert module.f(torch.tensor([0, 1, -1])).tolist() == [True, False, True]


def test_factories_and_views_mean_what_they_do_in_cpp():
    module = inline("""
        std::vector<at::Tensor> f(at::Tensor x) {
          const std::vector<int64_t> none;
          return {at::zeros({2}, at::TensorOptions(at::kLong)), at::ones(none, x.options()),
                  torch::ones({3}, x.options().requires_grad(true)), x.view({1}).view(none)};
        }
    """)
    x = torch.tensor(5.0, dtype=torch.float64)
    with torch.device("meta"):
        made = module.f(x)
    assert [(each.tolist(), each.dtype, each.requires_grad) for each in made] == [
        ([0, 0], torch.int64, False),
        (1, torch.float64, False),
        ([1, 1, 1], torch.float64, True),
        (5, torch.float64, False),
    ]


def test_a_local_keeps_its_memory_while_operators_run():
    # NVRTC's optimiser put `flatten`'s arguments over `sizes`, in just these surroundings.
    source = """at::Tensor f(at::Tensor x, at::Tensor ends, std::optional<at::Tensor> given) {
      auto shape = ends.sizes().vec();
      ends = ends.expand(shape);
      auto axis = ends.dim() - 1;
      x = x.contiguous();
      at::Tensor out;
      if (given) {
        out = given.value().contiguous();
      } else {
        auto sizes = x.sizes().vec();
        if (x.numel() > 0) sizes[axis] = *ends.flatten()[-1].data_ptr<int64_t>();
        else sizes[axis] = 0;
        out = torch::empty(sizes, x.options());
      }
      if (x.numel() == 0) { if (!given) out.fill_(0); return out; }
      AT_DISPATCH_ALL_TYPES(x.scalar_type(), "f", [&] {
        std::vector<scalar_t> row(x.numel());
        for (int i = 0; i < out.numel(); i++) out.data_ptr<scalar_t>()[i] = row[0];
      });
      return out;
    }"""
    assert inline(source).f(torch.ones(2), torch.tensor([0, 1, 3]), None).tolist() == [0, 0, 0]


def test_each_dtype_has_torchs_name():
    names = inline("std::string f(int n) { return c10::toString(at::ScalarType(n)); }").f
    root = Path(torch.__file__).parent / "include"
    headers = (
        *root.glob("c10/core/ScalarType.h"),
        *root.glob("torch/headeronly/core/ScalarType.h"),
    )
    listed = re.findall(
        r"_\(.*, (\w+)\) /\* (\d+) \*/", "".join(each.read_text() for each in headers)
    )
    expected = {int(number): name for name, number in listed if int(number) <= 45}
    assert {number: names(number) for number in expected} == expected and len(expected) > 24
