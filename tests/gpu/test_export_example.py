"""examples/export: AOTInductor's package calls an exported extension from a C++ program."""

import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("nvcc"), reason="AOTInductor needs a CUDA toolkit")
def test_the_server_gives_the_right_result(tmp_path):
    script = Path(__file__).parents[2] / "examples/export/run"
    result = subprocess.run(["bash", script, tmp_path], capture_output=True, text=True)
    assert result.stdout.endswith("the model's result is right\n"), result.stdout + result.stderr
