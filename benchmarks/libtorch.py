"""Times what the calls to libtorch by mangled name save. It needs a GPU."""

import timeit

import torch

import cubinet
from cubinet._core import frameworks
from cubinet.cpp_extension import load_inline

SOURCE = """
at::Tensor view(at::Tensor x) { return x.view({2, -1}); }
at::Tensor pick(at::Tensor x) { return x.select(0, 1); }
"""


class Direct(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl


class Public(Direct):
    """cubinet decides once for each type of tensor, and for this one finds no way into libtorch."""


def main() -> None:
    kernel = cubinet.load_kernel("__global__ void k(float*, float*, float*) {}")
    module = load_inline("views", SOURCE, functions=["view", "pick"])
    handle = frameworks.torch_handle
    frameworks.torch_handle = lambda x: None if isinstance(x, Public) else handle(x)
    tensors = [torch.rand(8, device="cuda").as_subclass(kind) for kind in (Direct, Public)]
    print("| Call | By mangled name, µs | By public means, µs |\n|---|---|---|")
    for title, statement in (
        ("A launch with three tensors", "kernel(x, x, x, grid=1, block=1)"),
        ("`view` in host code", "module.view(x)"),
        ("`select` in host code", "module.pick(x)"),
    ):
        timers = [
            timeit.Timer(
                statement,
                torch.cuda.synchronize,
                globals={"x": x, "kernel": kernel, "module": module},
            )
            for x in tensors
        ]
        rounds = [[timer.timeit(300) / 300 * 1e6 for timer in timers] for _ in range(60)]
        direct, public = (sorted(each)[30] for each in zip(*rounds, strict=True))
        print(f"| {title} | {direct:.2f} | {public:.2f} |")


if __name__ == "__main__":
    main()
