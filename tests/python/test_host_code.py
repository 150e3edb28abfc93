"""The same host programs through g++ and through the interpreter give the same text."""

import subprocess
from functools import cache
from importlib.metadata import distribution

import pytest
from host_programs import generate
from recording import ROOT

from cubinet.cpp_extension import load_inline

SEEDS = range(12)
MAIN = f"""
#include <cstdio>
int main() {{ for (int i = 0; i < {len(SEEDS)}; ++i) printf("%s\\f", run(i).c_str()); }}
"""
BINDING = '\n#include <pybind11/pybind11.h>\nPYBIND11_MODULE(program, m) { m.def("run", run); }'
PROGRAMS = {path.stem: path.read_text() for path in (ROOT / "tests/sources/host").iterdir()}
PROGRAMS.update({f"generated-{seed}": generate(seed) for seed in range(6)})


@cache
def from_gcc(program, folder):
    # -fno-builtin: g++ would fold constant calls of libm more exactly than libm computes them.
    command = [
        "g++",
        "-std=c++17",
        "-w",
        "-fno-builtin",
        "-ffp-contract=off",
        "-xc++",
        "-",
        "-o",
        folder / "a",
    ]
    subprocess.run(command, input=program + MAIN, text=True, check=True)
    return subprocess.check_output(folder / "a", text=True).split("\f")[:-1]


# From sm_100 on, NVRTC has another back end, whose PTX differs.
@pytest.fixture(params=["13-sm_90", "13-sm_120", "12-sm_75"])
def compiler(request, monkeypatch):
    major, arch = request.param.split("-")
    monkeypatch.setenv("CUBINET_ARCH", arch)
    if major == "12":
        library = distribution("nvidia-cuda-nvrtc-cu12").locate_file(
            "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
        )
        monkeypatch.setenv("CUBINET_NVRTC", str(library))


@pytest.mark.parametrize("name", sorted(PROGRAMS))
def test_a_program_gives_what_gcc_gives(name, compiler, tmp_path_factory):
    module = load_inline("program", PROGRAMS[name] + BINDING, no_implicit_headers=True)
    assert [module.run(seed) for seed in SEEDS] == from_gcc(
        PROGRAMS[name], tmp_path_factory.getbasetemp()
    )


def test_device_flags_do_not_touch_host_arithmetic(compiler, tmp_path_factory):
    program = PROGRAMS["generated-0"]
    module = load_inline(
        "program",
        "",
        program + BINDING,
        extra_cuda_cflags=["--use_fast_math"],
        no_implicit_headers=True,
    )
    assert [module.run(seed) for seed in SEEDS] == from_gcc(program, tmp_path_factory.getbasetemp())
