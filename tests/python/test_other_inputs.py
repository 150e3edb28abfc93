"""PTX, cubins, and sources that are linked."""

import ctypes
import json
import struct

import numpy as np
import pytest
import torch
from recording import address_of, command

import cubinet

ONE = {"grid": 1, "block": 1}
SOURCE = """
__constant__ float weights[3];
namespace mine {
__global__ void __launch_bounds__(128) typed(const float* x, short n) {
  __shared__ float all[40];
  all[n] = *x * weights[n];
  __syncthreads();
  *const_cast<float*>(x) = all[0];
}
}
extern "C" __global__ void bare(float* x, float factor, int n) { x[n] *= factor; }
"""


@pytest.fixture(params=["k.ptx", "k.cubin"])
def path(request, tmp_path, driver):
    driver.register(1, 2**63, None)
    binary = cubinet.compile_kernel(SOURCE)
    (tmp_path / "k.ptx").write_text(binary.ptx)
    (tmp_path / "k.cubin").write_bytes(binary.cubin)
    return tmp_path / request.param


def test_a_mangled_name_gives_the_checks(path, driver):
    kernel, original = (cubinet.load_kernel(each, "typed") for each in (str(path), SOURCE))
    assert kernel.signature == "mine::typed(const float*, short)"
    assert (kernel.static_shared_mem, kernel.max_threads_per_block) == (160, 128)
    assert kernel.registers == pytest.approx(original.registers, abs=2 * (path.suffix == ".ptx"))
    kernel(x := torch.zeros(2), -3, **ONE)
    assert driver.launch()["arguments"] == [address_of(x), struct.pack("h", -3)]
    with pytest.raises(cubinet.ArgumentError, match="has dtype float64"):
        kernel(x.double(), 1, **ONE)


def test_without_one_each_value_must_fit_its_size(path, driver):
    module, x = cubinet.load_module(path), torch.zeros(2, 2)
    assert module.weights.nbytes == 12
    half, one = np.float32(0.5), np.int32(1)
    is_ptx = path.suffix == ".ptx"
    for numbers in [
        (half, np.int32(-3)),
        (0.5, -3) if is_ptx else (ctypes.c_float(0.5), ctypes.c_int(-3)),
    ]:
        module.bare(x, *numbers, **ONE)
        assert b"".join(driver.launch()["arguments"]) == struct.pack("Qfi", x.data_ptr(), 0.5, -3)
    for arguments in (
        (x, half, 2**40),
        (x, half, x),
        (x.T, half, one),
        (x, half, np.int64(1)),
        (x, half, 1.0),
        (x, half),
    ):
        with pytest.raises(cubinet.ArgumentError):
            module.bare(*arguments, **ONE)
    if is_ptx:
        module.bare(x, 2, 1, **ONE)
        assert driver.launch()["arguments"][1] == struct.pack("f", 2)
    else:
        with pytest.raises(cubinet.ArgumentError, match=r"numpy\.float32"):
            module.bare(x, 2, one, **ONE)


def test_what_is_wrong_with_a_compiled_file_is_said(tree):
    other = cubinet.compile_kernel(SOURCE, arch="sm_80")
    files = {"old.cubin": other.cubin, "cut.cubin": other.cubin[:900], "old.ptx": other.ptx}
    root = tree({**files, "bad.ptx": other.ptx.replace("mul.f32", "mull.f32", 1)})
    line = other.ptx[: other.ptx.index("mul.f32")].count("\n") + 1
    assert cubinet.compile_kernel(root / "old.ptx").arch == "sm_90"
    for name, message in (
        ("old.cubin", "is for sm_80, and cannot run on sm_90"),
        ("cut.cubin", "is damaged"),
        ("bad.ptx", f"bad.ptx:{line}: error"),
    ):
        with pytest.raises(cubinet.CompileError, match=message):
            cubinet.load_module(root / name)
    with pytest.raises(cubinet.ArgumentError, match="takes no template_args or defines"):
        cubinet.load_module(root / "old.ptx", defines={"N": 1})


LINKED = {
    "twice.CU": "__device__ int calls;\n__device__ float twice(float x) { return ++calls, 2 * x; }",
    "k.cu": """extern __device__ int calls;
        __device__ float twice(float);
        template <class T> __global__ void k(T* x) { *x = twice(*x) + calls; }
        template __global__ void k(double*);""",
}


def test_a_list_of_sources_is_linked(tree, driver, monkeypatch):
    root = tree(LINKED)
    monkeypatch.setenv("CUBINET_RECORD", str(root / "manifest.json"))
    sources = [str(root / name) for name in LINKED]
    module = cubinet.load_module(sources, options=["-rdc=true"])
    assert (dir(module), module.calls.nbytes) == (["k<double>"], 4) and module.k.registers > 0
    cubinet.load_kernel(sources, "k")(driver.array(np.zeros(1, np.float32)), **ONE)
    assert driver.launch()["kernel"] == "_Z1kIfEvPT_"
    assert json.loads((root / "manifest.json").read_text())["loads"][0]["linked"] == ["k.cu"]
    assert "0 passes compiled" in command("prewarm", root / "manifest.json", "--arch=sm_90")
    with pytest.raises(cubinet.CompileError, match="twice"):
        cubinet.load_module([sources[1], "__device__ int calls;"])
