"""Paddle's custom operators: on the CPU beside its own build, and on the recording driver."""

import struct

import paddle
import psutil
import pytest
from paddle.utils import cpp_extension
from paddle_calls import CALLS, leaf, seen
from recording import ROOT, command

import cubinet
from cubinet.paddle_extension import load

SOURCES = ROOT / "tests/sources/paddle"


@pytest.fixture(scope="module")
def ours():
    return load("ours", [SOURCES / "operators.cc", SOURCES / "launches.cu"])


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("build"))
    sources = [str(SOURCES / "operators.cc")]
    return cpp_extension.load("theirs", sources, ["-O0", "-g0"], build_directory=folder)


@pytest.mark.parametrize("call", CALLS)
def test_results_and_gradients_are_those_of_paddles_build(ours, theirs, call):
    assert seen(call, ours) == seen(call, theirs)


@pytest.mark.parametrize(
    ("call", "kind", "text"),
    [
        (lambda ops: ops.cube(leaf(), -1.0), OSError, "by is -1"),
        (lambda ops: ops.cube(paddle.ones([1], "int32"), 1.0), OSError, "data type `int32`"),
        (lambda ops: ops.add_to(leaf(dtype="float64") * 1, leaf()), ValueError, "float64"),
        (lambda ops: ops.add_to(leaf(), leaf()), ValueError, "Leaf Var"),
    ],
)
def test_errors_are_those_of_paddles_build(ours, theirs, call, kind, text):
    for each in (ours, theirs):
        with pytest.raises(kind, match=text):
            call(each)


@pytest.mark.parametrize(("dtype", "mangled"), [("float64", "twiceId"), ("float16", "Half")])
def test_a_forward_and_its_backward_launch(ours, driver, dtype, mangled):
    x = leaf().detach().astype(dtype)
    x.stop_gradient = False
    y = ours.my_twice(x)
    launch = driver.launch()
    assert mangled in launch["kernel"] and (launch["grid"][0], launch["block"][0]) == (2, 6)
    assert b"".join(launch["arguments"]) == struct.pack("QQq", x.data_ptr(), y.data_ptr(), 6)
    assert (y.dtype, y.shape) == (x.dtype, x.shape)
    y.backward()
    assert mangled in driver.launch()["kernel"] and x.grad.shape == x.shape


def test_what_would_be_wrong_is_refused(ours, driver):
    x = leaf() * 1
    y = ours.cube(x, 1.0)
    x.scale_(2)
    with pytest.raises(Exception, match="changed in place"):
        y.backward()
    with pytest.raises(cubinet.ArgumentError, match="not contiguous"):
        ours.add_to(x.T, x.T)
    with pytest.raises(cubinet.UnsupportedError, match="assigned another tensor"):
        ours.assign(x)
    with pytest.raises(cubinet.Error, match="returned 1 tensors"):
        ours.too_few(x)
    with pytest.raises(cubinet.ArgumentError, match="no tensor"):
        ours.cube(2.0, 1.0)
    with paddle.pir_utils.IrGuard(), pytest.raises(cubinet.UnsupportedError, match="dynamic mode"):
        ours.cube(x, 1.0)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("DenseTensor", "phi::DenseTensor* held;"),
        ("Array", "phi::Array<int, 2> pair;"),
        ("is_selected_rows", "bool f(paddle::Tensor x) { return x.is_selected_rows(); }"),
        ("PADDLE_ENFORCE_NOT_NULL", 'void f(int* x) { PADDLE_ENFORCE_NOT_NULL(x, "null"); }'),
    ],
)
def test_a_name_that_cubinet_lacks_is_not_blamed_on_the_source(name, code, tmp_path):
    (tmp_path / "a.cc").write_text(f'#include "paddle/extension.h"\n{code}')
    with pytest.raises(cubinet.UnsupportedError, match=rf"(?s){name}.*only a part of Paddle"):
        load("lacking", [tmp_path / "a.cc"])


def test_a_mistake_in_the_source_is_not_blamed_on_cubinet(tmp_path):
    (tmp_path / "a.cc").write_text('#include "paddle/extension.h"\nint x = mistyped;')
    with pytest.raises(cubinet.CompileError, match="mistyped") as raised:
        load("mistaken", [tmp_path / "a.cc"])
    assert not isinstance(raised.value, cubinet.UnsupportedError)


def test_a_second_gradient_follows_a_saved_result(ours):
    def gradients(grow):
        x = leaf(0.5)
        held = x * 2
        y = grow(held)
        (slope,) = paddle.grad((y * y).sum(), x, create_graph=True)
        (slope * slope).sum().backward()
        return [*slope.flatten().tolist(), *x.grad.flatten().tolist()]

    assert gradients(ours.grow) == pytest.approx(gradients(paddle.exp), rel=1e-5)


@pytest.mark.parametrize(
    "call", [lambda ops, x: ops.blend([x], None, 0, 1.0), lambda ops, x: ops.grow(x)]
)
def test_a_saved_result_is_freed_without_a_backward(ours, call):
    x = paddle.zeros([2**21])
    x.stop_gradient = False
    sizes = []
    for _ in range(40):
        call(ours, x)
        sizes.append(psutil.Process().memory_info().rss)
    assert sizes[-1] - sizes[9] < 8 * 2**23


def test_cubinet_run_patches_load_and_imports_no_torch(tmp_path):
    (tmp_path / "main.py").write_text(f"""
import sys
sys.modules["torch"] = None
import paddle
from paddle.utils.cpp_extension import load
ops = load(name="mine", sources=[{str(SOURCES / "operators.cc")!r}])
assert ops.cube.__module__.startswith("cubinet")
print(ops.cube(paddle.to_tensor(2.0), 0.5).item())
""")
    assert "4.0" in str(command("run", tmp_path / "main.py", CUBINET_ARCH="sm_86"))
