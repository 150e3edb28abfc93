"""Loads the kernels for a checkpoint's sizes. It also writes their manifest."""

import argparse
import json
import os
from pathlib import Path
from types import SimpleNamespace

import torch

import cubinet

from .checkpoint import Sizes, read, sizes_of

HERE = Path(__file__).parent
# For each kernel: its file, and its name there.
KERNELS = {
    **{name: ("decode.cu", name) for name in ("project", "recur", "expand", "predict")},
    "add_attention": ("decode.cu", "accumulate<WIDTH>"),
    "add_hidden": ("decode.cu", "accumulate<HIDDEN>"),
    **{
        name: ("prefill.cu", name)
        for name in ("normalise", "shift_tokens", "prepare_steps", "scan", "finish_steps")
    },
    "shift_to_attend": ("batch.cu", "shift_rows<0>"),
    "shift_to_expand": ("batch.cu", "shift_rows<1>"),
    **{name: ("batch.cu", name) for name in ("recur_rows", "square_positives")},
    "sample": ("sample.cu", "sample"),
}


def macros(sizes: Sizes, real: object) -> dict[str, object]:
    return {"REAL": real, **{name.upper(): size for name, size in sizes._asdict().items()}}


def load(sizes: Sizes, dtype: torch.dtype) -> SimpleNamespace:
    if dtype not in (torch.float16, torch.bfloat16):
        raise ValueError(f"the kernels cannot run {dtype}.\nUse torch.float16 or torch.bfloat16.")
    return SimpleNamespace(
        **{
            use: cubinet.load_kernel(HERE / file, name, defines=macros(sizes, dtype))
            for use, (file, name) in KERNELS.items()
        }
    )


def write_manifest(sizes: Sizes, path: Path) -> None:
    """For fp16 and bf16."""
    defines = macros(sizes, ["__half", "__nv_bfloat16"])
    loads = [
        json.dumps(
            {"source": os.path.relpath(HERE / file, path.parent), "name": name, "defines": defines}
        )
        for file, name in KERNELS.values()
    ]
    path.write_text('{"version": 1, "loads": [\n' + ",\n".join(loads) + "\n]}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes a manifest for cubinet prewarm.")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("manifest", type=Path)
    arguments = parser.parse_args()
    write_manifest(sizes_of(read(arguments.checkpoint)), arguments.manifest)
