"""`custom_op`, and kernels inside compiled models. The recording driver runs no kernel, so what is
checked of one is its launch. tests/gpu checks the values."""

import os
import struct
import uuid

import pytest
import torch
from extensions import inline
from torch.fx.experimental.proxy_tensor import make_fx

import cubinet

pytestmark = pytest.mark.skipif(torch.__version__ < "2.4", reason="custom_op needs torch 2.4")

SOURCE = "__global__ void k(const float* in, float* out, float* spare, float scale, int n, bool) {}"


@pytest.fixture
def name():
    return f"test_{uuid.uuid4().hex}::op"


@pytest.fixture
def kernel(driver):
    driver.register(1, 2**63, None)  # all memory is pinned
    return cubinet.load_kernel(SOURCE, "k")


def schema(name):
    return str(torch._C._get_schema(name, "")).removeprefix(name)


def compiled(function):
    return torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=True)


def test_a_kernels_signature_gives_the_schema(kernel, name, driver):
    operator = cubinet.custom_op(
        name, kernel, grid=lambda x, *_: len(x), block=(4, 2), shared_mem=8
    )
    assert schema(name) == (
        "(Tensor? in_, Tensor(a1!)? out, Tensor(a2!)? spare, float scale, SymInt n, bool argument_6) -> ()"
    )
    x, y = torch.zeros(3), torch.zeros(3)
    operator(x, y, None, 0.5, 7, True)
    launch = driver.launch()
    assert (launch["grid"], launch["block"], launch["shared_mem"]) == ([3, 1, 1], [4, 2, 1], 8)
    assert b"".join(launch["arguments"]) == struct.pack(
        "3Qfi?", x.data_ptr(), y.data_ptr(), 0, 0.5, 7, True
    )
    assert (x._version, y._version) == (0, 1)
    torch.library.opcheck(operator, (x, y, None, 0.5, 7, True))


def test_a_compiled_model_keeps_the_launch_and_follows_its_sizes(kernel, name, driver):
    operator = cubinet.custom_op(name, kernel, mutates=["out"], grid=lambda x, *_: len(x), block=1)
    assert "Tensor? spare" in schema(name)
    model = compiled(lambda x, y: operator(x + 1, y, None, 1, len(x), False))
    for size in (3, 5):
        model(torch.zeros(size), torch.zeros(size))
        launch = driver.launch()
        assert (launch["grid"][0], launch["arguments"][4]) == (size, struct.pack("i", size))


def test_shapes_turn_what_a_kernel_writes_into_results(kernel, name, driver):
    def shapes(x, scale, n, flag):
        return x.new_zeros(n), x.new_zeros(2, n)

    operator = cubinet.custom_op(
        name,
        kernel,
        shapes=shapes,
        backward=lambda _, a, b: (b[0] * 3, None, None, None),
        grid=1,
        block=1,
    )
    assert schema(name).endswith("in_, float scale, SymInt n, bool argument_6) -> (Tensor, Tensor)")
    x = torch.zeros(4, requires_grad=True)
    out, spare = operator(x, 1, 4, False)
    assert b"".join(driver.launch()["arguments"][:3]) == struct.pack(
        "3Q", *(each.data_ptr() for each in (x, out, spare))
    )
    compiled(lambda x: operator(x, 1, len(x), False)[1].sum())(x).backward()
    assert x.grad.tolist() == [3] * 4
    torch.library.opcheck(operator, (x, 1, 4, False))


def test_a_function_passes_opcheck_gradcheck_and_a_full_graph(name):
    cube = inline("torch::Tensor f(torch::Tensor x) { return x * x * x; }").f

    def forward(x: torch.Tensor) -> torch.Tensor:
        return cube(x)

    operator = cubinet.custom_op(
        name,
        forward,
        mutates=[],
        shapes=torch.empty_like,
        setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
        backward=lambda ctx, grad: 3 * ctx.saved_tensors[0] ** 2 * grad,
    )
    x = torch.randn(5, dtype=torch.float64, requires_grad=True)
    torch.library.opcheck(operator, (x,))
    assert torch.autograd.gradcheck(operator, (x,))
    torch.testing.assert_close(compiled(lambda x: operator(x + 1) * 2)(x), (x + 1) ** 3 * 2)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_bare_calls_in_a_compiled_model_run_in_order_every_time(kernel, driver):
    bump = inline("void f(torch::Tensor x) { x.data_ptr<float>()[0] += 10; }").f

    @torch.compile(backend="aot_eager")
    def model(x):
        y = x + 1
        bump(y)
        kernel(y, None, None, 1, 1, True, grid=1, block=1)
        return y * 2, y

    for _ in range(3):
        doubled, y = model(torch.zeros(2))
        assert doubled.tolist() == [22, 2]
        assert driver.launch()["arguments"][0] == struct.pack("Q", y.data_ptr())


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        (SOURCE, {"grid": None}, "Give grid= and block="),
        (SOURCE, {"mutates": ["in"]}, "mutates has in"),
        (SOURCE, {"mutates": []}, "writes to no tensor"),
        (SOURCE, {"backward": print}, "writes to out, so torch allows it no backward"),
        ("__global__ void k(int* x, int2 size) {}", {}, "takes size as a struct"),
        (None, {}, "give mutates="),
        (None, {"mutates": []}, "is a function"),
    ],
)
def test_what_cannot_be_an_operator_is_refused(name, source, keywords, message):
    target = cubinet.load_kernel(source, "k") if source else print
    with pytest.raises(cubinet.ArgumentError, match=message):
        cubinet.custom_op(name, target, **{"grid": 1, "block": 1, **keywords})


def test_shapes_must_give_each_result(kernel, name):
    operator = cubinet.custom_op(name, kernel, shapes=lambda x, *_: x + 0, grid=1, block=1)
    with pytest.raises(cubinet.ArgumentError, match="shapes gave 1 tensors"):
        operator(torch.zeros(1), 1, 1, True)


@pytest.mark.filterwarnings("ignore")
def test_a_compiled_model_does_not_trace_into_cubinet(kernel, driver):
    grow = inline("auto f(at::Tensor x) { return at::zeros({2}, x.options()) + x.cumsum(0); }").f
    traced = []

    def backend(graph, inputs):
        traced.extend(node.meta.get("stack_trace") or "" for node in graph.graph.nodes)
        return graph

    class FirstSeenHere(torch.nn.Parameter):
        pass

    @torch.compile(backend=backend)
    def model(x, weights):
        kernel(weights, None, None, 1, 1, True, grid=1, block=1)
        return grow(x + 1) * 2

    weights = FirstSeenHere(torch.zeros(2), requires_grad=False)
    assert model(torch.zeros(2), weights).tolist() == [2, 4]
    assert traced and not [each for each in traced if os.path.dirname(cubinet.__file__) in each]


def test_an_operator_takes_every_launch_keyword(kernel, name, driver):
    shape = {
        "cluster": lambda x, *_: len(x),
        "cooperative": True,
        "overlap": True,
        "stream": 0x1001,
    }
    cubinet.custom_op(name, kernel, grid=4, block=1, **shape)(
        torch.zeros(2), None, None, 1, 1, True
    )
    launch = driver.launch()
    assert [launch[word] for word in shape] == [[2, 1, 1], 1, 1, 0x1001]


@pytest.fixture
def trainable(kernel, name):
    """The recording driver writes nothing, so each result is what `shapes` fills it with."""
    source = """#include <cubinet/view.h>
        template <class T> __global__ void k(const T* x, cubinet::View<const T, 1> y, T* out) {}"""

    def make(suffix, **keywords):
        keywords |= {"shapes": lambda x, y: torch.full_like(x, 3), "grid": 1, "block": 1}
        return cubinet.custom_op(name + suffix, cubinet.load_kernel(source), **keywords)

    backward = make("_backward")
    return make("", backward=lambda _, grad: (backward(grad, grad.flatten()), None))


def test_only_what_a_plain_pointer_cannot_read_is_copied(trainable, driver):
    x, y = torch.zeros(2, 3).T.requires_grad_(), torch.zeros(8)[::2]
    result = trainable(x, y)
    copied, viewed, _ = driver.launch()["arguments"]
    assert copied != struct.pack("Q", x.data_ptr()) and result.is_contiguous()
    assert viewed == struct.pack("Q2q", y.data_ptr(), 4, 2)
    result.sum().backward()
    assert x.grad.unique().tolist() == [3]
    torch.library.opcheck(trainable, (x, y))


def test_one_operator_serves_every_dtype_and_autocast(trainable, driver):
    x = torch.zeros(4)
    trainable(x.double(), x.double())
    assert "kIdE" in driver.launch()["kernel"]
    with torch.autocast("cpu"):
        assert trainable(x, x).dtype == torch.float32
        for call in (trainable, compiled(trainable)):
            assert call(x, x.bfloat16()).dtype == torch.bfloat16
    with pytest.raises(cubinet.ArgumentError, match="cannot deduce T"):
        trainable(x, x.bfloat16())


@pytest.mark.filterwarnings("ignore:There is a performance drop")
def test_an_operator_works_under_torch_func(trainable):
    gradient = torch.func.grad(lambda x: trainable(x, y=torch.zeros(1)).sum() * 1)
    assert gradient(torch.zeros(2)).tolist() == [3, 3]
    assert torch.vmap(gradient)(torch.zeros(2, 1)).tolist() == [[3], [3]]


def test_a_tuned_kernel_is_an_operator_too(kernel, name, driver):
    shape = {"key": lambda *_: 0, "grid": 1, "block": lambda config, *_: config["N"]}
    operator = cubinet.custom_op(name, cubinet.autotune(SOURCE, configs={"N": [64, 32]}, **shape))
    assert "Tensor(a2!)? spare, float scale, SymInt n, bool argument_6" in schema(name)
    operator(None, torch.zeros(1), None, 1, 1, True)
    assert driver.take("launch")[-1]["block"] == [32, 1, 1]


@pytest.mark.filterwarnings("ignore")
def test_a_tracer_records_an_operator_and_refuses_a_bare_launch(kernel, name, driver):
    operator = cubinet.custom_op(name, kernel, shapes=lambda x, *_: (x + 0, x + 0), grid=1, block=1)

    def bare(x):
        kernel(x, x, None, 1, 1, True, grid=1, block=1)
        return x + 1

    class Function(torch.autograd.Function):
        forward = staticmethod(lambda ctx, x: bare(x))

    x = torch.zeros(2)
    # torch 2.16 has none.
    with_jit = [lambda f: torch.jit.trace(f, x)] if hasattr(torch.jit, "trace") else []
    tracers = [
        *with_jit,
        lambda f: make_fx(f)(x),
        lambda f: make_fx(f, pre_dispatch=True)(x),
    ]
    for trace in tracers:
        with pytest.raises(cubinet.LaunchError, match="would leave out this launch of k"):
            trace(bare)
    for traced in (
        *(trace(lambda x: operator(x, 1, 1, True)) for trace in tracers),
        *(trace(lambda x: Function.apply(x)) for trace in with_jit),
    ):
        driver.take()
        traced(x)
        assert len(driver.take("launch")) == 1
