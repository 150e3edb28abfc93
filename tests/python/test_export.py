"""`cubinet export`: an extension's operators, in a program that has libtorch and no Python."""

import json
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
import torch
from recording import ROOT, STAND_INS, command

pytestmark = pytest.mark.linux

OPERATORS = """#include <torch/extension.h>
int launch(int);
int64_t counted(int64_t n) {
  int64_t sum = 0;
  #pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += 1;
  return at::ones({sum}).sum().item<int64_t>() + launch(n);
}
TORCH_LIBRARY(exported, m) { m.def("counted", counted); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("same", [](at::Tensor x) { return x; }); }
"""
KERNEL = """__global__ void k(int) {}
int launch(int n) { k<<<n, 1>>>(2 * n); return __CUDA_ARCH_LIST__; }"""


def manifest(tree, files, **more):
    load = {"extension": "ops", "sources": list(files), "extra_cflags": ["-fopenmp"], **more}
    return tree({**files, "m.json": json.dumps({"version": 1, "loads": [load]})}) / "m.json"


@pytest.fixture
def call(tmp_path):
    program = tmp_path / "caller"
    subprocess.run(
        ["gcc", ROOT / "tests/sources/export/caller.c", "-o", program, "-ldl"], check=True
    )
    libtorch = Path(torch.__file__).parent / "lib/libtorch_cpu.so"

    def run(library, **variables):
        return subprocess.run(
            [program, libtorch, library, "exported::counted", "5"],
            env={"LD_LIBRARY_PATH": str(STAND_INS), **variables},
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.slow
def test_an_export_serves_each_target_with_no_source_cache_or_python(
    either_headers, tree, tmp_path, call
):
    file = manifest(tree, {"ops.cpp": OPERATORS, "k.cu": KERNEL})
    command("export", file, "-o", tmp_path / "out", "--arch", "sm_80,sm_90")
    shutil.rmtree(file.parent)
    library = (tmp_path / "out").rename(tmp_path / "moved") / "ops.so"

    result, *records = call(library).stdout.splitlines()
    (launch,) = (each for each in map(json.loads, records) if each["call"] == "launch")
    assert (result, launch["grid"]) == ("905", [5, 1, 1])
    assert launch["arguments"] == [struct.pack("i", 10).hex()]
    assert "compiled for another GPU" in call(library, CUBINET_ARCH="sm_86").stderr
    assert "Export it again with --arch sm_75" in call(library, CUBINET_ARCH="sm_75").stderr

    library.with_suffix(".bundle").write_text("damaged")
    assert "ops.so did not start" in call(library).stderr


@pytest.mark.slow
def test_a_released_export_opens_and_serves_once_exported_again(either_headers, tmp_path, call):
    sample = ROOT / "tests/formats/export-1"
    assert json.loads(command("bundle", "list", sample / "ops.bundle", "--json"))
    command("export", sample / "manifest.json", "-o", tmp_path, "--arch=sm_90")
    assert call(tmp_path / "ops.so").stdout.splitlines()[0] == "6"


@pytest.mark.slow
def test_an_operator_that_calls_python_is_refused(either_headers, tree, tmp_path):
    source = OPERATORS.replace("int64_t sum = 0;", "py::gil_scoped_release free; int64_t sum = 0;")
    file = manifest(tree, {"ops.cpp": source, "k.cu": KERNEL})
    assert "call Python" in command(
        "export", file, "-o", tmp_path / "out", "--arch=sm_90", status=1
    )
    assert not (tmp_path / "out").exists()


def test_an_extension_with_no_operator_has_nothing_to_export(tree, tmp_path):
    file = manifest(tree, {"k.cu": KERNEL})
    assert "TORCH_LIBRARY" in command("export", file, "-o", tmp_path, "--arch=sm_90", status=1)
