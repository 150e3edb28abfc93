"""Times what the calls to libtorch by mangled name save. It needs a GPU."""

from functools import partial

import torch
from timing import medians_in_turns

import cubinet
from cubinet._core import frameworks
from cubinet.cpp_extension import load_inline

SOURCE = """
at::Tensor view(at::Tensor x) { return x.view({2, -1}); }
at::Tensor mean(at::Tensor x) { return x.mean(0); }
"""


class Direct(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl


class Public(Direct):
    """cubinet decides once for each type of tensor, and for this one finds no way into libtorch."""


def main() -> None:
    kernel = cubinet.load_kernel("__global__ void k(float*, float*, float*) {}")
    module = load_inline("views", SOURCE, functions=["view", "mean"])
    handle = frameworks.torch_handle
    frameworks.torch_handle = lambda x: None if isinstance(x, Public) else handle(x)
    tensors = [torch.rand(8, device="cuda").as_subclass(kind) for kind in (Direct, Public)]
    print("| Call | By mangled name, µs | By public means, µs |\n|---|---|---|")
    for title, call in (
        ("A launch with three tensors", lambda x: kernel(x, x, x, grid=1, block=1)),
        ("`view` in host code", module.view),
        ("`mean` in host code", module.mean),
    ):
        direct, public = medians_in_turns([partial(call, x) for x in tensors], 300)
        print(f"| {title} | {direct * 1e6:.2f} | {public * 1e6:.2f} |")


if __name__ == "__main__":
    main()
