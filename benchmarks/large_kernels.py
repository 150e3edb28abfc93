"""The run time of a few large kernels, beside nvcc's build of them.

It needs sm_90, and what scripts/corpus downloads. nvcc's whole builds take too long, so
both builders get a small file that launches the kernel which the package would choose.
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch.utils.cpp_extension
from timing import gpu_seconds

import cubinet.cpp_extension

ROOT = Path(__file__).parents[1]
FLAGS = [
    *("-O3", "--use_fast_math", "--expt-relaxed-constexpr", "--expt-extended-lambda"),
    *(
        f"-U__CUDA_NO_{each}__"
        for each in (
            "HALF_OPERATORS",
            "HALF_CONVERSIONS",
            "HALF2_OPERATORS",
            "BFLOAT16_CONVERSIONS",
        )
    ),
]
ATTENTION = """
#include <torch/extension.h>
#include "flash_fwd_launch_template.h"
void run(at::Tensor q, at::Tensor k, at::Tensor v, at::Tensor out, at::Tensor sums) {
  flash::Flash_fwd_params p = {};
  p.q_ptr = q.data_ptr(), p.k_ptr = k.data_ptr(), p.v_ptr = v.data_ptr(), p.o_ptr = out.data_ptr();
  p.softmax_lse_ptr = sums.data_ptr();
  p.q_batch_stride = p.k_batch_stride = p.v_batch_stride = p.o_batch_stride = q.stride(0);
  p.q_row_stride = p.k_row_stride = p.v_row_stride = p.o_row_stride = q.stride(1);
  p.q_head_stride = p.k_head_stride = p.v_head_stride = p.o_head_stride = q.stride(2);
  p.b = q.size(0), p.h = p.h_k = q.size(2), p.h_h_k_ratio = 1, p.d = p.d_rounded = 64;
  p.seqlen_q = p.seqlen_k = p.seqlen_q_rounded = p.seqlen_k_rounded = q.size(1);
  p.scale_softmax = 0.125f, p.scale_softmax_log2 = 0.125f * M_LOG2E, p.window_size_left = -1;
  using Traits = Flash_fwd_kernel_traits<64, 128, 128, 4, false, false, cutlass::half_t>;
  auto kernel =
      &flash::flash_fwd_kernel<Traits, false, true, false, false, true, true, false, false>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Traits::kSmemSize);
  kernel<<<dim3(p.seqlen_q / 128, p.b, p.h), Traits::kNThreads, Traits::kSmemSize>>>(p);
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", run); }
"""
SCAN = """
#include <torch/extension.h>
#include "selective_scan_fwd_kernel.cuh"
void run(at::Tensor u, at::Tensor delta, at::Tensor a, at::Tensor b, at::Tensor state,
         at::Tensor out) {
  SSMParamsBase p = {};
  p.batch = u.size(0), p.dim = p.dim_ngroups_ratio = u.size(1), p.seqlen = u.size(2);
  p.dstate = a.size(1), p.n_groups = p.n_chunks = 1, p.is_variable_B = p.is_variable_C = true;
  p.u_ptr = u.data_ptr(), p.delta_ptr = delta.data_ptr(), p.A_ptr = a.data_ptr();
  p.B_ptr = p.C_ptr = b.data_ptr(), p.x_ptr = state.data_ptr(), p.out_ptr = out.data_ptr();
  p.u_batch_stride = p.delta_batch_stride = p.out_batch_stride = u.stride(0);
  p.u_d_stride = p.delta_d_stride = p.out_d_stride = u.stride(1);
  p.A_d_stride = a.stride(0), p.A_dstate_stride = 1, p.delta_softplus = true;
  p.B_batch_stride = p.C_batch_stride = b.stride(0);
  p.B_dstate_stride = p.C_dstate_stride = b.stride(1);
  selective_scan_fwd_launch<128, 16, float, float>(p, nullptr);
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", run); }
"""
Run = Callable[[], torch.Tensor]


def attention(module: Any) -> Run:
    q, k, v, out = torch.randn(4, 4, 4096, 16, 64, dtype=torch.float16)
    sums = torch.empty(4, 16, 4096)
    return lambda: module.run(q, k, v, out, sums) or out


def scan(module: Any) -> Run:
    (u, delta, out), a, b = (
        torch.randn(3, 8, 2048, 2048),
        -torch.rand(2048, 16),
        torch.randn(8, 16, 2048),
    )
    state = torch.empty(8, 2048, 32)
    return lambda: module.run(u, delta, a, b, state, out) or out


def gemm(module: Any) -> Run:
    return partial(module.multiply, *torch.randn(2, 4096, 4096, dtype=torch.float16))


# The source, the archive and its folders of headers, and what makes the call.
KERNELS = {
    "flash_attn": (
        ATTENTION,
        "flash_attn",
        ["*/csrc/flash_attn/src", "*/csrc/cutlass/include"],
        attention,
    ),
    "mamba": (SCAN, "mamba_ssm", ["*/csrc/selective_scan"], scan),
    "cutlass": (
        (ROOT / "tests/sources/extensions/gemm_sm90.cu").read_text(),
        "nvidia_cutlass",
        ["cutlass_library/source/include"],
        gemm,
    ),
}


def build(name: str, archives: Path, folder: Path) -> list[Any]:
    source, package, headers, _ = KERNELS[name]
    archive = next(archives.glob(f"{package}-*"))
    shutil.unpack_archive(archive, folder, "zip" if archive.suffix == ".whl" else None)
    (folder / "k.cu").write_text(source)
    keywords = {
        "extra_cuda_cflags": FLAGS,
        "extra_include_paths": [str(next(folder.glob(each))) for each in headers],
    }
    with ThreadPoolExecutor() as pool:
        theirs = pool.submit(
            torch.utils.cpp_extension.load,
            f"{name}_nvcc",
            str(folder / "k.cu"),
            build_directory=str(folder),
            **keywords,
        )
        return [cubinet.cpp_extension.load(name, folder / "k.cu", **keywords), theirs.result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archives", type=Path, default=ROOT / "build/corpus")
    arguments = parser.parse_args()
    os.environ["TORCH_CUDA_ARCH_LIST"] = "9.0a"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        built = list(
            pool.map(lambda name: build(name, arguments.archives, Path(folder, name)), KERNELS)
        )
        torch.set_default_device("cuda")
        print("| Kernel | cubinet, µs | nvcc, µs | Ratio |\n|---|---|---|---|")
        for (name, (*_, make)), modules in zip(KERNELS.items(), built, strict=True):
            runs = [torch.manual_seed(0) and make(module) for module in modules]
            torch.testing.assert_close(*(run() for run in runs), atol=1e-2, rtol=1e-2)
            ours, theirs = map(
                min, zip(*([gpu_seconds(run) for run in runs] for _ in range(3)), strict=True)
            )
            print(
                f"| {name} | {ours * 1e6:.0f} | {theirs * 1e6:.0f} | {ours / theirs:.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
