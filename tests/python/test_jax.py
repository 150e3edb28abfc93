"""`jax_op` on JAX's CPU platform, whose arrays the recording driver takes for pinned memory."""

import struct

import pytest
from recording import run_python

import cubinet

jax = pytest.importorskip("jax")
SOURCE = "template <class T> __global__ void k(const T* x, T* y, float by, int2 size) {}"


def operator(source=SOURCE, **keywords):
    defaults = {"shapes": lambda x, *_: x, "grid": lambda x, y, *_: y.size, "block": 2}
    return cubinet.jax_op(cubinet.load_kernel(source), **defaults | keywords)


@pytest.fixture(autouse=True)
def pinned(driver):
    driver.register(1, 2**63, None)


def test_a_launch_under_jit_gets_xlas_buffers_and_the_traced_numbers(driver):
    scale = operator()
    run = jax.jit(lambda x: scale(x, 0.5, (1, 2)))
    for x in (jax.numpy.ones((2, 3)), jax.numpy.ones(5, jax.numpy.bfloat16)):
        y = run(x).block_until_ready()
        launch = driver.launch()
        assert (y.shape, y.dtype, launch["grid"][0]) == (x.shape, x.dtype, x.size)
        addresses = (each.unsafe_buffer_pointer() for each in (x, y))
        assert b"".join(launch["arguments"]) == struct.pack("2Qf2i", *addresses, 0.5, 1, 2)
    assert "bfloat16" in launch["kernel"]


def test_vmap_launches_once_for_each_row_and_a_view_gets_its_sizes(driver):
    source = "#include <cubinet/view.h>\n__global__ void k(cubinet::View<const float, 2> x, int* a, int* b) {}"
    made = jax.ShapeDtypeStruct((3,), "int32")
    both = jax.block_until_ready(
        jax.vmap(operator(source, shapes=lambda x: (made, made)))(jax.numpy.ones((4, 5, 6)))
    )
    launches = driver.take("launch")
    assert [each.shape for each in both] == [(4, 3)] * 2 and len(launches) == 4
    assert bytes.fromhex(launches[0]["arguments"][0])[8:] == struct.pack("4q", 5, 6, 6, 1)


def test_a_backward_gets_the_inputs_and_the_gradient():
    scale = operator(backward=lambda inputs, y, gradient: gradient * inputs[0] * inputs[1])
    gradient = jax.jit(jax.grad(lambda x: scale(x, 3.0, (0, 0)).sum()))
    assert gradient(jax.numpy.arange(3.0)).tolist() == [0, 3, 6]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: operator()(x, 1), "takes 3 arguments, but got 2"),
        (lambda x: operator()(x, x[0], (1, 2)), "by is a JAX array, and must be known"),
        (lambda x: operator()(x, 1, (1, 2.5)), r"member 2 \(int32_t\) is a float"),
        (lambda x: operator(shapes=lambda x, *_: (x, x))(x, 1, (1, 2)), "shapes gave 2"),
        (lambda x: operator("__global__ void k(const int*, int*) {}")(x), "has dtype float32"),
        (lambda x: operator("__global__ void k(const int*) {}"), "writes to no array"),
    ],
)
def test_a_mistake_is_refused_while_tracing(call, message):
    with pytest.raises(cubinet.ArgumentError, match=message):
        jax.make_jaxpr(call)(jax.numpy.ones(2))


def test_a_failed_launch_is_xlas_error(driver):
    driver.library.test_forget_memory()
    with pytest.raises(Exception, match="is in pageable CPU memory"):
        operator()(jax.numpy.ones(2), 1, (1, 2)).block_until_ready()


def test_importing_cubinet_imports_no_framework():
    program = "import sys, cubinet; print({'jax', 'numpy', 'torch', 'paddle'} & {*sys.modules})"
    assert run_python(program) == "set()"
