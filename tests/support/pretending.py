"""Tensors that host code takes to be on the recording driver's GPU 0."""

import torch

from cubinet._torch import values


class _OnGpu(torch.Tensor):
    """With no exchange API, it is described through `values.describe_tensor`."""

    __dlpack_c_exchange_api__ = None
    __torch_function__ = torch._C._disabled_torch_function_impl


class _GpuGenerator(torch.Generator):
    device = torch.device("cuda", 0)


def make_zeros(patch):
    """Returns a maker of them. What host code allocates on that GPU is on the CPU."""
    describe = values.describe_tensor

    def describe_as_on_gpu(tensor):
        facts = describe(tensor)
        return (*facts[:3], 1, 0, *facts[5:]) if isinstance(tensor, _OnGpu) else facts

    patch(values, "describe_tensor", describe_as_on_gpu)
    patch(values, "make_device", lambda kind, index: torch.device("cpu"))
    patch(torch, "default_generator", _GpuGenerator())
    return lambda *sizes, **keywords: torch.zeros(sizes, **keywords).as_subclass(_OnGpu)
