"""The unedited `rwkv` package gives the same logits under cubinet as when nvcc builds it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

SCRIPT = Path(__file__).with_name("rwkv_logits.py")


@pytest.mark.parametrize("version", [4, 5, 6, 7])
def test_logits_equal_the_nvcc_builds(version, tmp_path):
    if not all(map(shutil.which, ["nvcc", "ninja", "g++"])):
        pytest.skip("the reference build needs nvcc, ninja and g++")
    bare = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CUDA_HOME", "CUDA_PATH"))
    }
    runs = {"theirs": ([], os.environ), "ours": (["-m", "cubinet", "run"], {**bare, "PATH": ""})}
    processes = []
    for name, (words, variables) in runs.items():
        (folder := tmp_path / name).mkdir()
        with (folder / "log").open("w") as log:
            command = [sys.executable, *words, SCRIPT, str(version), folder]
            environment = {**variables, "TORCH_EXTENSIONS_DIR": str(folder / "built")}
            processes.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
    for name, process in zip(runs, processes, strict=True):
        assert process.wait() == 0, (tmp_path / name / "log").read_text()[-3000:]
    assert [any((tmp_path / name).rglob("*.so")) for name in runs] == [True, False]

    theirs, ours = (torch.load(tmp_path / name / "logits.pt") for name in runs)
    for precision, (prompt, steps) in theirs.items():
        assert prompt.isfinite().all() and prompt.std() > 0.1
        # With int8 weights, a single token's product is summed with atomics.
        tolerance = 0.02 if precision == "fp16i8" else 0
        torch.testing.assert_close(ours[precision][0], prompt, rtol=0, atol=0)
        torch.testing.assert_close(ours[precision][1], steps, rtol=0, atol=tolerance)
