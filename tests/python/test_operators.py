"""The generated declarations of ATen's operators, and how host code's calls reach torch."""

import platform
import subprocess
import sys

import pytest
import torch
from extensions import inline
from recording import ROOT, run_python
from torch.overrides import TorchFunctionMode

import cubinet
from cubinet._torch import operators


@pytest.fixture(scope="module")
def f(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return inline("""
            using namespace torch;
            Tensor f(Tensor x) {
              const Tensor row = x.contiguous().view({x.numel()}).index({indexing::Slice(1)});
              return (sin(row) * 2 + zeros({row.size(0)}, x.options()) + ones_like(row)).sum() + x.dim();
            }""").f


def reference(x):
    return (x.flatten()[1:].sin() * 2 + 1).sum() + x.dim()


@pytest.mark.skipif(not torch.__version__.startswith("2.11."), reason="the table is torch 2.11's")
def test_the_table_is_what_its_generator_writes():
    written = subprocess.check_output(
        [sys.executable, ROOT / "scripts/generate-operators"], text=True
    )
    assert written == (ROOT / "runtime/stand_ins/torch/operators.txt").read_text()


def test_torch_function_never_runs(f):
    class Loud(torch.Tensor):
        @classmethod
        def __torch_function__(cls, *arguments, **keywords):
            pytest.fail("a subclass saw a call")

    class LoudMode(TorchFunctionMode):
        def __torch_function__(self, *arguments, **keywords):
            pytest.fail("a mode saw a call")

    x = torch.rand(2, 3).t()
    loud = x.as_subclass(Loud)
    with LoudMode():
        results = f(x), f(loud)
    assert [type(each) for each in results] == [torch.Tensor] * 2
    torch.testing.assert_close(results, (reference(x),) * 2)
    assert torch.overrides.has_torch_function([loud])


@pytest.mark.parametrize(
    "transform",
    [torch.vmap, torch.func.grad, torch.func.jacfwd, lambda g: torch.vmap(torch.func.grad(g))],
)
@pytest.mark.skipif(
    torch.__version__.startswith("2.1."),
    reason="its grad imports our transformers, which needs a later torch",
)
def test_function_transforms_pass_through(f, transform):
    x = torch.rand(4, 2, 3).transpose(1, 2)
    torch.testing.assert_close(transform(f)(x), transform(reference)(x))


def test_an_operator_that_torch_lacks_is_refused_at_load(monkeypatch):
    real = torch._C._get_schema
    monkeypatch.setattr(
        torch._C,
        "_get_schema",
        lambda name, overload: real(name.replace("erfinv", "none"), overload),
    )
    with pytest.raises(
        cubinet.UnsupportedError, match=r"(?s)operator erfinv, which torch .* lacks"
    ):
        inline("at::Tensor f(at::Tensor x) { return x.erfinv(); }")


def test_a_parameter_that_torch_lacks_may_only_keep_its_default():
    assert "has no newer" in operators.what_torch_lacks("cubinet_atenJnegJJselfJnewer")
    assert operators.what_torch_lacks("cubinet_atenJnegJJselfJ0newer") == ""
    call, _ = operators.plan("cubinet_atenJnegJJselfJ0newer")
    assert [call(torch.tensor(1), given).item() for given in (None, False)] == [-1, -1]
    with pytest.raises(RuntimeError, match="neg"):
        call(torch.tensor(1), True)


def test_a_registered_operator_takes_the_types_of_a_schema():
    source = """
        at::Tensor k(const at::Tensor& x, at::IntArrayRef sizes, const at::Scalar& factor,
                     std::optional<at::ScalarType> type, c10::SymInt shift, at::OptionalIntArrayRef axes) {
          return (x.view(sizes) * factor + int64_t(shift)).sum(axes, false, type);
        }
        TORCH_LIBRARY(typed, m) { m.def("k(Tensor x, int[] s, Scalar f, ScalarType? t, SymInt n, int[]? a=None) -> Tensor", k); }"""
    inline(source, functions=None, is_python_module=False)
    x = torch.arange(6.0)
    expected = (x.view(3, 2) * 2 + 1).double()
    torch.testing.assert_close(
        torch.ops.typed.k(x, [3, 2], 2, torch.float64, 1, [1]), expected.sum(1)
    )
    torch.testing.assert_close(torch.ops.typed.k(x, [3, 2], 2, None, 1), expected.sum().float())


@pytest.mark.linux
@pytest.mark.skipif(torch.__version__ < "2.11", reason="an older torch is called through Python")
def test_common_operators_run_no_python_and_raise_as_torch_does():
    f = inline("""at::Tensor f(at::Tensor x, at::Tensor y) {
        auto wide = at::zeros({3, 4}, x.options()).copy_(x).slice(1, 1).mean({0}, true, at::kDouble);
        return at::stack({wide, wide.clamp(0.25) * 2}).view({-1, 3}).mm(y); }""").f
    x, y = torch.rand(3, 4), torch.rand(3, 2).double()
    wide = x[:, 1:].double().mean(0, keepdim=True)
    torch.testing.assert_close(f(x, y), torch.cat([wide, wide.clamp(0.25) * 2]) @ y)
    called = []
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code))
    f(x, y)
    sys.setprofile(None)
    # In another release, some of them go through Python.
    assert called == [] or not torch.__version__.startswith("2.11.")
    with pytest.raises(RuntimeError, match=r"cannot be multiplied \(2x3 and 2x3\)"):
        f(x, y.T)


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64")
    or not hasattr(torch.Tensor, "__dlpack_c_exchange_api__"),
    reason="only a recent torch on Linux x86-64 is called directly",
)
def test_an_operator_is_called_in_libtorch_and_not_through_python():
    program = """
        import torch
        from cubinet._torch import operators
        from cubinet.cpp_extension import load_inline

        operators.plan = lambda name: (lambda *_: exit(f"{name} went through Python"), False)
        source = "at::Tensor f(at::Tensor x) { return (x.view({2, -1}).sum(0) * 2).add(x[0]); }"
        print(load_inline("direct", source, functions="f").f(torch.ones(4)).tolist())
    """
    assert run_python(program) == "[5.0, 5.0]"
