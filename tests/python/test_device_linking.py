"""`-rdc=true`, as far as the recording driver shows it. tests/gpu runs the same files' kernels."""

import re

import pytest
from extensions import forget
from recording import ROOT, command

import cubinet
from cubinet.cpp_extension import load

FOLDER = ROOT / "tests/sources/runtime"
SOURCES = [str(FOLDER / name) for name in ("linked_first.cu", "linked_second.cu", "binding.cpp")]
FLAGS = ["-rdc=true", "-DLINKED"]

pytestmark = pytest.mark.linux


def variables_after_a_change(module, capfd):
    """`scale` and `own`, as the first file and then the second reads them."""
    for step in ("change_from_second", "look_from_first", "look_from_second"):
        module.observe(step)
    return list(map(int, re.findall(r"get\((?:scale|own)\) = (-?\d+)", capfd.readouterr().out)))


@pytest.mark.usefixtures("leaves_a_cuda_error")
def test_without_rdc_an_extern_variable_is_out_of_reach(capfd, driver):
    assert variables_after_a_change(load("apart", SOURCES), capfd) == [5, 1, -1, 7]
    assert len(driver.take("load")) == 2


def test_linked_files_share_what_is_extern_and_a_bundle_serves_them(
    capfd, driver, tmp_path, monkeypatch
):
    manifest, bundle = tmp_path / "manifest.json", tmp_path / "linked.bundle"
    monkeypatch.setenv("CUBINET_RECORD", str(manifest))
    module = load("linked", SOURCES, extra_cuda_cflags=FLAGS)
    monkeypatch.delenv("CUBINET_RECORD")
    assert variables_after_a_change(module, capfd) == [6, 1, 6, 7]
    records = driver.take()
    assert sum(each["call"] == "load" for each in records) == 1
    kernels = {each["kernel"] for each in records if each["call"] == "launch"}
    assert [sum(name in each for each in kernels) for name in ("tell_number", "tell_tag")] == [2, 2]

    command("prewarm", manifest, "--arch", "sm_90", "--bundle", bundle)
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_NVRTC", str(tmp_path / "absent"))
    forget("linked")
    module = load("linked", SOURCES, extra_cuda_cflags=FLAGS)
    assert variables_after_a_change(module, capfd) == [6, 1, 6, 7]


def test_what_cannot_be_linked_is_named(tree):
    root = tree(
        {
            "a.cu": """
            extern __constant__ int absent;
            __device__ int twice();
            __global__ void first(int* out) { *out = absent; }
            __global__ void second(int* out) { *out = twice(); }""",
            "b.cu": "__device__ int twice() { return 1; }",
            "c.cu": "__device__ int twice() { return 2; }",
            "nested.cu": "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }",
        }
    )
    with pytest.raises(cubinet.CompileError) as caught:
        load("bad", [root / f"{name}.cu" for name in "abc"], extra_cuda_cflags=["-rdc=true"])
    assert "absent, which no CUDA file of the extension defines" in str(caught.value)
    assert "twice(), which two files define" in str(caught.value)
    with pytest.raises(cubinet.UnsupportedError, match="calls in device code"):
        load("nested", [root / "nested.cu"], extra_cuda_cflags=["-rdc=true"])
