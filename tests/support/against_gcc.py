"""Runs a host program through g++ and through cubinet. It defines `run(seed)`."""

import subprocess
import uuid
from functools import cache

from extensions import forget
from recording import ROOT

from cubinet.cpp_extension import load_inline

SEEDS = range(12)
MAIN = """
#include <cstdio>
int main() { for (int i = 0; i < SEEDS; ++i) printf("%s\\f", run(i).c_str()); }
"""
BINDING = '\n#include <pybind11/pybind11.h>\nPYBIND11_MODULE(program, m) { m.def("run", run); }'
WRITTEN = {path.stem: path.read_text() for path in (ROOT / "tests/sources/host").iterdir()}
WATCHING = ROOT / "tests/sources/library/watching.h"
LIBRARY = {
    path.stem: WATCHING.read_text() + path.read_text() for path in WATCHING.parent.glob("*.cpp")
}


@cache
def from_gcc(program, folder, seeds=SEEDS):
    # -fno-builtin: g++ would fold constant calls of libm more exactly than libm computes them.
    flags = ["-std=c++17", "-w", "-fno-builtin", "-ffp-contract=off", f"-DSEEDS={len(seeds)}"]
    command = ["g++", *flags, "-xc++", "-", "-o", folder / "a"]
    subprocess.run(command, input=program + MAIN, text=True, check=True)
    return subprocess.check_output(folder / "a", text=True).split("\f")[:-1]


def from_cubinet(program, cuda_flags=None, seeds=SEEDS):
    """With `cuda_flags`, the program is a CUDA file."""
    texts = ("", program + BINDING) if cuda_flags else (program + BINDING,)
    name, runs = f"program_{uuid.uuid4().hex}", []
    for _ in ("cold", "warm"):
        forget(name)
        module = load_inline(name, *texts, extra_cuda_cflags=cuda_flags, no_implicit_headers=True)
        runs.append([module.run(seed) for seed in seeds])
    assert runs[0] == runs[1]
    return runs[0]
