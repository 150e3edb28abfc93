"""With -lineinfo, compute-sanitizer names the user's own file and line."""

import os
import shutil
import subprocess
import sys

import pytest

SOURCE = """#include "store.cuh"

__global__ void overrun(float* x) { store(x, 64); }
"""
HEADER = """// A comment, so that the line below is not the first.
__device__ inline void store(float* x, int index) { x[index] = 1; }
"""
BINDING = """#include <torch/extension.h>
PYBIND11_MODULE(m, m) { m.def("run", [](at::Tensor x) { overrun<<<1, 1>>>(x.data_ptr<float>()); }); }
"""
LAUNCHES = {
    "kernel": "cubinet.load_kernel('overrun.cu', options=['-lineinfo'])(x, grid=1, block=1)",
    "extension": "cubinet.cpp_extension.load('m', 'overrun.cu', [], ['-lineinfo']).run(x)",
}


@pytest.mark.parametrize("kind", LAUNCHES)
def test_a_bad_write_is_reported_at_its_line(kind, tmp_path):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("needs compute-sanitizer")
    (tmp_path / "overrun.cu").write_text(SOURCE + BINDING * (kind == "extension"))
    (tmp_path / "store.cuh").write_text(HEADER)
    program = f"import torch, cubinet.cpp_extension; x = torch.empty(4, device='cuda'); {LAUNCHES[kind]}; x.cpu()"
    report = subprocess.run(
        ["compute-sanitizer", sys.executable, "-c", program],
        cwd=tmp_path,
        env={**os.environ, "PYTORCH_NO_CUDA_MEMORY_CACHING": "1"},
        capture_output=True,
        text=True,
        timeout=180,
    ).stdout
    if "Device not supported" in report:
        pytest.skip("compute-sanitizer cannot attach to this GPU")
    assert "Invalid __global__ write" in report
    assert "store.cuh:2" in report and "overrun.cu:3" in report, report[:2000]


def nsight_report(program, *more):
    if not shutil.which("ncu"):
        pytest.skip("needs Nsight Compute")
    words = [
        "--clock-control=none",
        "--section=SourceCounters",
        "--page=source",
        "--print-source=cuda,sass",
        *more,
    ]
    report = subprocess.run(
        ["ncu", *words, sys.executable, "-c", program], capture_output=True, text=True, timeout=180
    ).stdout
    if "==ERROR==" in report:
        pytest.skip("Nsight Compute cannot profile this GPU")
    return " ".join(report.split())


def test_nsight_compute_finds_the_users_file(tmp_path):
    (tmp_path / "k.cu").write_text(
        "__global__ void k(float* x) {\n  *x = 1;  // the user's line\n}"
    )
    program = f"import torch, cubinet; cubinet.load_kernel('{tmp_path}/k.cu', options=['-lineinfo'])(torch.empty(1).cuda(), grid=1, block=1)"
    assert "the user's line" in nsight_report(program)


def test_nsight_compute_sees_an_nvtx_range_and_imports_inline_text():
    source = """#include <nvtx3/nvToolsExt.h>
    __global__ void outside() {}
    __global__ void inside(float* x) {
      if (x) *x = 1;  // the user's line
    }
    void f() {
      outside<<<1, 1>>>();
      nvtxRangePushA("mine"); inside<<<1, 1>>>(nullptr); nvtxRangePop();
      cudaDeviceSynchronize();
    }"""
    program = f"from cubinet.cpp_extension import load_inline; load_inline('m', 'void f();', {source!r}, functions='f', extra_cuda_cflags=['-lineinfo']).f()"
    report = nsight_report(program, "--nvtx", "--nvtx-include=mine/", "--import-source=yes")
    assert "the user's line" in report
    assert 'Profiling "inside' in report and 'Profiling "outside' not in report
