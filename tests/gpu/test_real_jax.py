import os

import pytest

import cubinet

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
jax = pytest.importorskip("jax")
SOURCE = """
template <class T> __global__ void cube(const T* x, T* y, float by) {
  for (const auto start = clock64(); clock64() - start < 200000;) {}  // so that a wrong stream shows
  const float value = x[blockIdx.x];
  y[blockIdx.x] = value * value * value * by;
}
template <class T> __global__ void slope(const T* x, const T* dy, T* dx, float by) {
  const float value = x[blockIdx.x];
  dx[blockIdx.x] = 3 * value * value * by * float(dy[blockIdx.x]);
}"""


def test_a_direct_launch_waits_for_xla_and_keeps_its_array():
    import torch

    copy = cubinet.load_kernel("""__global__ void copy(const float* x, float* y) {
      for (const auto start = clock64(); clock64() - start < 20000000;) {}
      y[threadIdx.x] = x[threadIdx.x];
    }""")
    slow = jax.jit(lambda x: (x @ x @ x @ x)[0, :64] / 4096.0**3)
    y = torch.zeros(64, device="cuda")
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    for value in (1.0, 2.0, 0.5, 4.0):
        copy(slow(jax.numpy.full((4096, 4096), value)), y, grid=1, block=64, stream=stream)
        others = [jax.numpy.full(64, -1.0) for _ in range(8)]
        stream.synchronize()
        assert (y.tolist(), others[0][0]) == ([value**4] * 64, -1)


def operator(name, **keywords):
    shape = {"shapes": lambda x, *_: x, "grid": lambda x, *_: x.size, "block": 1}
    return cubinet.jax_op(cubinet.load_kernel(SOURCE, name), **shape, **keywords)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("bfloat16", 5e-2)])
def test_it_agrees_with_jax_under_jit_vmap_and_grad(dtype, tolerance):
    slope = operator("slope")
    cube = operator("cube", backward=lambda inputs, y, dy: slope(inputs[0], dy, inputs[1]))
    x = jax.random.uniform(jax.random.key(0), (4, 6, 5), dtype)

    def results(f):
        def loss(row):
            return f(f(row.T + 0.1, 0.5), 2.0).sum()

        return f(x, 2.0), jax.jit(loss)(x[0]), jax.jit(jax.vmap(jax.grad(loss)))(x)

    for ours, theirs in zip(results(cube), results(lambda x, by: x**3 * by), strict=True):
        assert ours.dtype == dtype and abs(ours - theirs).max() <= tolerance * abs(theirs).max()
