"""Each way of getting one tiny kernel from source to the GPU.

A launcher imports what it needs and returns `load(extra)`, which is timed. That returns a function
that launches `total = a + b + extra`, so another `extra` is another kernel.
"""

import ctypes
import importlib
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from torch import Tensor

Load = Callable[[int], Callable[[], object]]
BINDING = """
void run(const at::Tensor& a, const at::Tensor& b, const at::Tensor& total, int n) {
  add<<<1, 32>>>(a.data_ptr<float>(), b.data_ptr<float>(), total.data_ptr<float>(), n);
}
"""
TVM_BINDING = """
void run(tvm::ffi::TensorView a, tvm::ffi::TensorView b, tvm::ffi::TensorView total, int n) {
  add<<<1, 32>>>((float*)a.data_ptr(), (float*)b.data_ptr(), (float*)total.data_ptr(), n);
}
"""


def source(extra: int) -> str:
    return f"""
    extern "C" __global__ void add(const float* a, const float* b, float* total, int n) {{
      if (threadIdx.x < n) total[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x] + {extra};
    }}"""


def with_cubinet(a: Tensor, b: Tensor, total: Tensor) -> Load:
    import cubinet

    def load(extra: int) -> Callable[[], object]:
        kernel = cubinet.load_kernel(source(extra), "add")
        return lambda: kernel(a, b, total, 32, grid=1, block=32)

    return load


def with_cubinet_on_cupy(*tensors: Tensor) -> Load:
    import cupy

    return with_cubinet(*map(cupy.asarray, tensors))


def with_cupy(*tensors: Tensor) -> Load:
    import cupy

    (a, b, total), n = map(cupy.asarray, tensors), np.int32(32)

    def load(extra: int) -> Callable[[], object]:
        kernel = cupy.RawKernel(source(extra), "add")
        return lambda: kernel((1,), (32,), (a, b, total, n))

    return load


def with_cuda_core(*tensors: Tensor) -> Load:
    from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch

    device = Device()
    device.set_current()
    stream, shape = device.default_stream, LaunchConfig(grid=1, block=32)
    (a, b, total), n = map(Tensor.data_ptr, tensors), np.int32(32)

    def load(extra: int) -> Callable[[], object]:
        program = Program(source(extra), "c++", ProgramOptions(arch=f"sm_{device.arch}"))
        kernel = program.compile("cubin").get_kernel("add")
        return lambda: launch(stream, shape, kernel, a, b, total, n)

    return load


def with_compile_kernel(a: Tensor, b: Tensor, total: Tensor) -> Load:
    import torch.utils.cpp_extension  # it would import this at its first use

    def load(extra: int) -> Callable[[], object]:
        kernel = torch.cuda._compile_kernel(source(extra), "add")
        return lambda: kernel(grid=(1, 1, 1), block=(32, 1, 1), args=[a, b, total, 32])

    return load


def with_triton(a: Tensor, b: Tensor, total: Tensor) -> Load:
    from triton_add import add

    return lambda extra: lambda: add[1,](a, b, total, 32, extra, num_warps=1)


def with_load_inline(builder: str, a: Tensor, b: Tensor, total: Tensor) -> Load:
    load_inline = importlib.import_module(f"{builder}.cpp_extension").load_inline

    def load(extra: int) -> Callable[[], object]:
        declaration = BINDING.partition("{")[0] + ";"
        name = f"{builder.partition('.')[0]}_add{extra}"
        run = load_inline(name, declaration, source(extra) + BINDING, functions="run").run
        return lambda: run(a, b, total, 32)

    return load


def with_tvm_ffi(a: Tensor, b: Tensor, total: Tensor) -> Load:
    from tvm_ffi.cpp import load_inline

    def load(extra: int) -> Callable[[], object]:
        text = source(extra) + TVM_BINDING
        run = load_inline(f"add{extra}", cuda_sources=text, functions="run").run
        return lambda: run(a, b, total, 32)

    return load


NVCC = "cpp_extension"
LAUNCHERS: dict[str, Callable[..., Load]] = {
    "cubinet": with_cubinet,
    "CuPy RawKernel": with_cupy,
    "cuda.core": with_cuda_core,
    "torch _compile_kernel": with_compile_kernel,
    "Triton": with_triton,
    "cubinet load_inline": partial(with_load_inline, "cubinet"),
    "tvm-ffi load_inline": with_tvm_ffi,
    NVCC: partial(with_load_inline, "torch.utils"),
}


def floor(*tensors: Tensor) -> Callable[[int], None]:
    """A function that makes a number of launches from C."""
    import cubinet

    with tempfile.TemporaryDirectory() as folder:
        words = ["g++", "-O2", "-shared", "-fPIC", Path(__file__).with_name("floor.cpp")]
        subprocess.run([*words, "-o", f"{folder}/floor.so"], check=True)
        loop = ctypes.CDLL(f"{folder}/floor.so").launch_many
    driver, module, kernel = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
    driver.cuModuleLoadData(ctypes.byref(module), cubinet.compile_kernel(source(0)).cubin)
    driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"add")
    values = [*(ctypes.c_void_p(each.data_ptr()) for each in tensors), ctypes.c_int(32)]

    def launch_many(count: int) -> None:
        arguments = (ctypes.c_void_p * 4)(*map(ctypes.addressof, values))
        if loop(driver.cuLaunchKernel, kernel, arguments, count) != 0:
            raise RuntimeError("cuLaunchKernel failed")

    return launch_many
