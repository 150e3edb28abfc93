"""The cost of launching a tiny kernel, beside CuPy's RawKernel. Needs a GPU, torch and CuPy."""

import cupy
import numpy as np
import torch
from timing import report_call_costs

import cubinet

SOURCE = """
extern "C" __global__ void add(const float* a, const float* b, float* sum, int n) {
  if (threadIdx.x < n) sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
"""


def main() -> None:
    ours, theirs = cubinet.load_kernel(SOURCE, "add"), cupy.RawKernel(SOURCE, "add")
    a, b, c = torch.rand(3, 32, device="cuda")
    x, y, z = cupy.random.rand(3, 32, dtype="f4")
    n = np.int32(32)
    print(torch.cuda.get_device_name())
    report_call_costs(
        {
            "cubinet, torch tensors, checked": lambda: ours(a, b, c, 32, grid=1, block=32),
            "CuPy RawKernel, CuPy arrays, unchecked": lambda: theirs((1,), (32,), (x, y, z, n)),
            "cubinet, CuPy arrays, checked": lambda: ours(x, y, z, 32, grid=1, block=32),
        }
    )
    assert torch.equal(c, a + b)
    assert (z == x + y).all()


if __name__ == "__main__":
    main()
