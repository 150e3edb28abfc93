"""Real extensions, from the PyPI packages that requirements.txt pins."""

import importlib
import shutil
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import torch

FAST = ["--use_fast_math", "-O3", "--extra-device-vectorization"]


class Extension(NamedTuple):
    # Takes torch's module, patched or not, and a folder. Returns a function for each kind of call.
    load: Callable[[Any, Path], dict[str, Any]]
    # Takes 1 for the least work, and `LARGE` to time the kernel.
    arguments: Callable[[int], tuple[object, ...]]


LARGE = 1024


def locate(package: str, folder: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{folder}")))


def random(*shape: int) -> torch.Tensor:
    return torch.rand(shape, device="cuda")


def copy_sources(folder: Path) -> None:
    """torch cannot build the attention until a removed spelling is replaced in its copy."""
    shutil.copytree(locate("rwkv", "cuda"), folder / "rwkv")
    for builder in ("cubinet", "torch"):
        shutil.copytree(locate("transformers", "kernels/deta"), folder / builder)
    for path in (folder / "torch/cuda").glob("*.cu*"):
        path.write_text(path.read_text().replace("(value.type(),", "(value.scalar_type(),"))


def load_wkv(builder: Any, folder: Path) -> dict[str, Any]:
    names = "wrapper.cpp", "operators.cu", "gemm_fp16_cublas.cpp"
    files = [f"{folder.parent}/rwkv/{name}" for name in names]
    module = builder.load("wkv_cuda", files, extra_cuda_cflags=FAST)
    return {"pybind11": module.wkv_forward, "torch.ops": torch.ops.rwkv.wkv_forward}


def load_wkv7(builder: Any, folder: Path) -> dict[str, Any]:
    files = [f"{folder.parent}/rwkv/{name}" for name in ("rwkv7_op.cpp", "rwkv7.cu")]
    flags = ["-res-usage", *FAST, "-Xptxas -O3", "-D_N_=64"]
    builder.load("wkv7s", files, extra_cuda_cflags=flags, is_python_module=False)
    return {"torch.ops": torch.ops.wkv7s.forward_fp32}


def load_attention(builder: Any, folder: Path) -> dict[str, Any]:
    names = "vision.cpp", "cpu/ms_deform_attn_cpu.cpp", "cuda/ms_deform_attn_cuda.cu"
    files = [str(folder / name) for name in names]
    module = builder.load("deta", files, ["-DWITH_CUDA=1"], extra_include_paths=[str(folder)])
    return {"pybind11": module.ms_deform_attn_forward}


def load_scan(builder: Any, folder: Path) -> dict[str, Any]:
    return {"pybind11": importlib.import_module("accelerated_scan.warp").warpscan_forward}


def wkv_arguments(size: int) -> tuple[object, ...]:
    width = 32 if size == 1 else 4096
    return 1, size, width, *-random(2, width), *random(3, size, width), *random(3, width)


def wkv7_arguments(size: int) -> tuple[object, ...]:
    heads = 1 if size == 1 else 32
    return 1, size, heads * 64, heads, random(heads, 64, 64), *random(7, size, heads * 64) / 64


def attention_arguments(size: int) -> tuple[object, ...]:
    queries = 1 if size == 1 else 32 * size
    levels, starts = torch.tensor([[64, 64]]).cuda(), torch.tensor([0]).cuda()
    where, weight = random(2, queries, 8, 1, 4, 2), random(2, queries, 8, 1, 4)
    return random(2, 4096, 8, 32), levels, starts, where, weight, 2


def scan_arguments(size: int) -> tuple[object, ...]:
    return *random(3, 1 if size == 1 else 64, size, max(size, 32)), False


EXTENSIONS = {
    "wkv_cuda": Extension(load_wkv, wkv_arguments),
    "wkv7s": Extension(load_wkv7, wkv7_arguments),
    "deta": Extension(load_attention, attention_arguments),
    "accelerated-scan": Extension(load_scan, scan_arguments),
}
