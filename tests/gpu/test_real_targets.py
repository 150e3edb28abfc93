"""Listed targets choose the code that nvcc's build would run, and PTX serves an unknown GPU."""

import shutil
import subprocess

import pytest
import torch
from extensions import inline
from recording import ROOT

import cubinet
from cubinet.cpp_extension import load

KERNEL = """__global__ void k(int* x) {
#ifdef __CUDA_ARCH__
  *x = __CUDA_ARCH__;
#endif
}"""
MAIN = "int main() { int* x; cudaMallocHost(&x, 4); k<<<1, 1>>>(x); cudaDeviceSynchronize(); return *x / 10; }"


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
@pytest.mark.parametrize(
    "flags",
    [
        "-gencode=arch=compute_80,code=compute_80",
        "-arch=sm_75",
        "-gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_80,code=[sm_80,compute_80]",
        "-arch=compute_80 -rdc=true",
    ],
)
def test_a_kernel_sees_the_arch_of_nvccs_build(flags, tmp_path):
    (tmp_path / "k.cu").write_text(KERNEL + MAIN)
    subprocess.run(["nvcc", *flags.split(), "k.cu", "-o", "k"], cwd=tmp_path, check=True)
    expected = 10 * subprocess.run(tmp_path / "k").returncode
    x, y = torch.zeros(2, 1, dtype=torch.int32, device="cuda")
    cubinet.load_kernel(KERNEL, options=[flags])(x, grid=1, block=1)
    launch = "void f(at::Tensor x) { k<<<1, 1>>>(x.data_ptr<int>()); }"
    inline("void f(at::Tensor);", KERNEL + launch, extra_cuda_cflags=[flags]).f(y)
    assert x.item() == y.item() == expected > 0


def test_cub_is_right_under_an_earlier_target():
    source = ROOT / "tests/sources/extensions/device_wide.cu"
    module = load("device_wide_80", source, extra_cuda_cflags=["-arch=compute_80"])
    x = torch.randint(9, (1_000_000,), dtype=torch.int32, device="cuda")
    assert torch.equal(module.scan(x), x.cumsum(0).int())


def test_ptx_that_was_kept_for_an_unknown_gpu_runs(tmp_path, monkeypatch):
    (tmp_path / "k.ptx").write_text(cubinet.compile_kernel(KERNEL, arch="sm_75").ptx)
    monkeypatch.setenv("CUBINET_ARCH", "sm_150")
    x = torch.zeros(1, dtype=torch.int32, device="cuda")
    cubinet.load_kernel(tmp_path / "k.ptx")(x, grid=1, block=1)
    assert x.item() == 750
