"""A long compile says so where a person is watching, and nowhere else."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from recording import STAND_INS

pytestmark = pytest.mark.linux

COMPILE = """
import contextlib, cubinet
with contextlib.suppress(cubinet.CompileError):
    cubinet.compile_kernel("__global__ void k() {}", "k", arch="sm_90")
"""
IN_A_NOTEBOOK = "import sys; sys.modules['ipykernel'] = sys; sys.stderr = sys.stdout"
SHOWN_THEN_ERASED = r"(\rcubinet: \d+ s, compiling <source> kernels k for sm_90)+\r +\r"


@pytest.fixture
def slow_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("CUBINET_NVRTC", str(STAND_INS / "libfaulty_nvrtc.so"))
    monkeypatch.setenv("FAULT", str(tmp_path / "worker"))
    monkeypatch.setenv("CUBINET_COMPILE_TIMEOUT", "3")


def shown_on_a_terminal(program):
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-c", program], stderr=terminal, check=True)
    os.write(terminal, b".")
    text = b""
    while not text.endswith(b"."):
        text += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return text[:-1].decode()


def test_a_terminal_shows_one_line_that_is_erased_at_the_end(slow_compiler):
    assert re.fullmatch(SHOWN_THEN_ERASED, shown_on_a_terminal(COMPILE))


def test_a_notebook_shows_it_too(slow_compiler):
    shown = subprocess.check_output([sys.executable, "-c", IN_A_NOTEBOOK + COMPILE])
    assert re.fullmatch(SHOWN_THEN_ERASED, shown.decode())


def test_a_build_whose_output_is_hidden_shows_it_on_the_installers_terminal(slow_compiler):
    installer = f"""
import os, subprocess, sys
from cubinet._core.status import terminal_variables
variables = os.environ | terminal_variables()
subprocess.run([sys.executable, "-c", {COMPILE!r}], env=variables, capture_output=True)
"""
    assert re.fullmatch(SHOWN_THEN_ERASED, shown_on_a_terminal(installer))


def test_a_log_file_gets_none_of_it(slow_compiler):
    result = subprocess.run([sys.executable, "-c", COMPILE], capture_output=True, check=True)
    assert result.stdout + result.stderr == b""


def test_prewarming_counts_the_passes_that_have_not_begun(slow_compiler, tree, monkeypatch):
    monkeypatch.setenv("MAX_JOBS", "1")
    # Clang needs CUDA's headers, which lie beside an NVRTC.
    real = Path(distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include"))
    root = tree({"lib/libnvrtc.so": (STAND_INS / "libfaulty_nvrtc.so").read_bytes()})
    (root / "include").symlink_to(real)
    monkeypatch.setenv("CUBINET_NVRTC", str(root / "lib/libnvrtc.so"))
    files = {f"{name}.cu": f"__global__ void {name}() {{}}" for name in "abc"}
    manifest = {"version": 1, "loads": [{"extension": "e", "sources": list(files)}]}
    path = tree(files | {"m.json": json.dumps(manifest)}) / "m.json"
    words = [sys.executable, "-m", "cubinet", "prewarm", str(path), "--arch", "sm_90"]
    shown = shown_on_a_terminal(f"import subprocess; subprocess.run({words!r})")
    # Three objects, three cubins and the library.
    assert re.search(r"0 of 1 loads, \d+ s, 3 of 7 done, compiling a.cu cubin for sm_90", shown)
