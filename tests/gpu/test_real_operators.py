"""`custom_op`, and bare kernels, in models that are compiled for a real GPU."""

import pytest
import torch

import cubinet

SOURCE = """
__global__ void cube(const double* x, double* y) { y[blockIdx.x] = pow(x[blockIdx.x], 3); }
"""


@pytest.fixture(scope="module")
def cube():
    return cubinet.custom_op(
        "real::cube",
        cubinet.load_kernel(SOURCE),
        shapes=torch.empty_like,
        setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
        backward=lambda ctx, grad: 3 * ctx.saved_tensors[0] ** 2 * grad,
        grid=lambda x, y: x.numel(),
        block=1,
    )


def sample(**keywords):
    return torch.randn(9, dtype=torch.float64, device="cuda", **keywords)


def test_it_passes_opcheck_and_gradcheck(cube):
    torch.library.opcheck(cube, (sample(requires_grad=True),))
    assert torch.autograd.gradcheck(cube, (sample(requires_grad=True),))


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_it_compiles_into_one_graph(cube, mode):
    model = torch.compile(lambda x: cube(x + 1) * 2, fullgraph=True, mode=mode)
    for x in (sample() for _ in range(4)):
        torch.testing.assert_close(model(x), (x + 1) ** 3 * 2)


def test_a_bare_kernel_is_right_in_a_compiled_model_and_named_in_the_profiler():
    kernel = cubinet.load_kernel(SOURCE)

    @torch.compile
    def model(x):
        y = torch.zeros_like(x)
        kernel(x + 1, y, grid=len(x), block=1)
        return y * 2

    x = sample()
    with torch.profiler.profile() as profile:
        torch.testing.assert_close(model(x), (x + 1) ** 3 * 2)
    assert any(event.name.startswith("cube(") for event in profile.events())
