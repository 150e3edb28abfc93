"""Choosing among NVRTCs, and `cubinet doctor`."""

import shutil
import warnings
from importlib.metadata import distribution

import pytest
from recording import command

import cubinet

SOURCE = "__global__ void k(int* x) { *x = __CUDA_ARCH__; }"


@pytest.mark.linux
def test_a_gpu_too_old_for_torchs_nvrtc_gets_another():
    binary = cubinet.compile_kernel(SOURCE, arch="sm_61")
    assert (binary.kernels, binary.cubin[:4]) == ({"k": "k(int* x)"}, b"\x7fELF")


def test_a_gpu_newer_than_nvrtc_gets_a_cubin_of_its_family_or_else_ptx():
    assert (
        cubinet.compile_kernel(SOURCE, arch="sm_85").cubin
        == cubinet.compile_kernel(SOURCE, arch="sm_80").cubin
    )
    future = cubinet.compile_kernel(SOURCE, arch="sm_990")
    assert b".target sm_120\n" in future.cubin
    assert future.kernels == {"k": "k(int* x)"}


def verdicts(output):
    return [tuple(line.split()[:2]) for line in output.splitlines() if line[0] != " "]


def test_the_doctor_passes_a_machine_that_only_builds():
    found = verdicts(command("doctor", CUBINET_ARCH="sm_86"))
    assert {("ok", "torch"), ("ok", "install"), ("note", "disabled"), ("note", "GPU")} <= {*found}
    assert found[-1] == ("ok", "compile")


@pytest.mark.parametrize(
    ("variables", "subject", "remedy"),
    [
        ({"CUBINET_ARCH": ""}, "GPU", "nvidia-smi"),
        ({"CUBINET_NVRTC": "/missing"}, "NVRTC", "unset it"),
        ({"CUBINET_CACHE_DIR": "/proc/none"}, "cache", "Set CUBINET_CACHE_DIR"),
        ({"CUBINET_CACHE_SIZE": "lots"}, "settings", "such as 500M"),
        ({"CUBINET_BUNDLES": "/missing"}, "settings", "cannot be read"),
    ],
)
def test_the_doctor_names_a_fault_and_its_remedy(variables, subject, remedy):
    output = command("doctor", status=1, **{"CUBINET_ARCH": "sm_86", **variables})
    assert [each for verdict, each in verdicts(output) if verdict == "FAIL"] == [subject]
    assert remedy in output


def test_the_doctor_checks_the_result_of_a_real_launch():
    # The recording driver takes the launch, but runs nothing.
    output = command("doctor", status=1, driver=True)
    assert "2: Stand-in, sm_80" in output
    assert verdicts(output)[-2:] == [("ok", "compile"), ("FAIL", "launch")]


def test_a_stale_toolkit_does_no_harm(tree):
    names = ("lib64/libnvrtc.so.11.2", "bin/nvrtc64_112_0.dll", "bin/nvcc", "include/cuda_fp16.h")
    root = tree(dict.fromkeys(names, "#error stale"))
    stale = {"CUDA_HOME": str(root), "CUDA_PATH": str(root), "PATH": str(root / "bin")}
    report = command("doctor", CUBINET_ARCH="sm_86", **stale)
    assert root.as_posix() not in report
    assert verdicts(report)[-1] == ("ok", "compile")


@pytest.mark.linux
def test_a_header_that_its_adjustment_no_longer_matches_says_so(tmp_path, monkeypatch):
    real = distribution("nvidia-cuda-nvrtc").locate_file("nvidia/cu13")
    (tmp_path / "lib").mkdir()
    for name in ("libnvrtc.so.13", "libnvrtc-builtins.so.13.0"):
        shutil.copy(real / "lib" / name, tmp_path / "lib")  # a link would lead to the real headers
    (tmp_path / "include").mkdir()
    (tmp_path / "include/cuda_fp16.h").touch()
    header = tmp_path / "include/cuda_pipeline_helpers.h"
    monkeypatch.setenv("CUBINET_NVRTC", str(tmp_path / "lib/libnvrtc.so.13"))
    source = f"#include <{header.name}>\n{SOURCE}"
    message = f"<{header.name}>, which its adjustment of that header no longer matches"

    header.write_text("typedef unsigned long long uint64_t, wide_t;\n#error it clashes\n")
    with pytest.raises(cubinet.CompileError, match=message):
        cubinet.compile_kernel(source, arch="sm_90")
    header.write_text("namespace own { typedef unsigned long long uint64_t, wide_t; }")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        cubinet.compile_kernel(SOURCE, arch="sm_90")
    with pytest.warns(UserWarning, match=message):
        cubinet.compile_kernel(source, arch="sm_90")
