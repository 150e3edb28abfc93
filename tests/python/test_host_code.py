"""The same host programs through g++ and through the interpreter give the same text."""

from importlib.metadata import distribution

import pytest
from against_gcc import WRITTEN, from_gcc, from_interpreter
from host_programs import generate

PROGRAMS = WRITTEN | {f"generated-{seed}": generate(seed) for seed in range(6)}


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


@pytest.mark.filterwarnings("ignore:.*in a chain such as")  # sequencing.cpp has such a constant
@pytest.mark.parametrize("name", sorted(PROGRAMS))
def test_a_program_gives_what_gcc_gives(name, compiler, tmp_path_factory):
    expected = from_gcc(PROGRAMS[name], tmp_path_factory.getbasetemp())
    assert from_interpreter(PROGRAMS[name]) == expected


def test_device_flags_do_not_touch_host_arithmetic(compiler, tmp_path_factory):
    expected = from_gcc(PROGRAMS["generated-0"], tmp_path_factory.getbasetemp())
    assert from_interpreter(PROGRAMS["generated-0"], ["--use_fast_math"]) == expected
