"""Kernels and host code for each target that the NVRTC in use knows."""

import re
import struct

import pytest
from against_gcc import WRITTEN, from_cubinet, from_gcc
from extensions import load_sample
from recording import ROOT, command

import cubinet

# The first and the last release that know each.
KNOWN = {61: (12.0, 12.9), 100: (12.8, 99), 120: (12.8, 99)}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    report = command("doctor", CUBINET_ARCH="sm_80", CUBINET_CACHE_DIR=cache)
    return float(re.search(r"NVRTC +([\d.]+),", report)[1])


@pytest.fixture(params=[61, 75, 80, 86, 89, 90, 100, 120])
def target(request, release, monkeypatch):
    first, last = KNOWN.get(request.param, (0, 99))
    if not first <= release <= last:
        pytest.skip(f"NVRTC {release} does not know sm_{request.param}")
    monkeypatch.setenv("CUBINET_ARCH", f"sm_{request.param}")
    return request.param


def test_kernels_compile_to_a_cubin_of_that_target(target):
    binary = cubinet.compile_kernel(ROOT / "tests/sources/ordinary.cu")
    (flags,) = struct.unpack_from("I", binary.cubin, 48)
    assert (flags >> 8 if binary.cubin[8] >= 8 else flags) & 0xFF == target
    assert binary.kernels["fill<double>"] == "fill<double>(double* out, double value, int n)"


def test_host_code_runs(target, cache, tmp_path_factory):
    assert load_sample("launches", cache).side() == 0
    expected = from_gcc(WRITTEN["language"], tmp_path_factory.getbasetemp())
    assert from_cubinet(WRITTEN["language"]) == expected
