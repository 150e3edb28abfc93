"""The programs of tests/python/test_standard_library.py, with more seeds and compilers."""

from importlib.metadata import distribution

import pytest
from against_gcc import LIBRARY, from_cubinet, from_gcc

SEEDS = range(100)
NVRTC_12 = distribution("nvidia-cuda-nvrtc-cu12").locate_file(
    "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
)


# From sm_100 on, NVRTC has another back end.
@pytest.mark.parametrize("compiler", ["13-sm_90", "13-sm_120", "12-sm_75"])
@pytest.mark.parametrize("name", sorted(LIBRARY))
def test_many_seeds_give_what_libstdcxx_gives(name, compiler, monkeypatch, tmp_path_factory):
    major, arch = compiler.split("-")
    monkeypatch.setenv("CUBINET_ARCH", arch)
    if major == "12":
        monkeypatch.setenv("CUBINET_NVRTC", str(NVRTC_12))
    expected = from_gcc(LIBRARY[name], tmp_path_factory.getbasetemp(), SEEDS)
    assert from_cubinet(LIBRARY[name], seeds=SEEDS) == expected
