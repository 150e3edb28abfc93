"""What the stand-ins do not serve is compiled against torch's own headers, with no setting."""

import ctypes
import datetime
import json
import re
import struct
import uuid

import pytest
import torch
from extensions import forget, inline
from recording import command, run_python, stream_of

import cubinet
from cubinet.cpp_extension import load

pytestmark = [pytest.mark.linux, pytest.mark.usefixtures("either_headers")]

LAYER = """auto f(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES(x.type(), "an old spelling", [] {});
  return torch::nn::ReLU()->forward(torch::fft::fft(x).abs() - %d);
}"""

# It includes none of torch's large headers, and so compiles quickly.
LAUNCHES = r"""
#include <c10/core/DeviceType.h>
#include <c10/util/Half.h>
#include <c10/util/SmallVector.h>
#include <thread>
c10::SmallVectorImpl<int>* only_torch_has_it = static_cast<c10::SmallVector<int, 4>*>(nullptr);
const auto name = c10::DeviceTypeName(c10::DeviceType::CUDA, true);
__global__ void k(c10::Half x, int y) {}
extern "C" int launch(int blocks, int threads, int bytes, cudaStream_t stream) {
  k<<<blocks, threads, bytes, stream>>>(1.5f, name.size());
  return cudaGetLastError();
}
extern "C" void on_a_thread() { std::thread([] { k<<<7, 1>>>(0.f, 0); }).join(); }
"""


def launches(tree, text=LAUNCHES):
    root = tree({"k.cu": text, "build/.keep": ""})
    name = f"launches_{uuid.uuid4().hex}"
    # It keeps the GIL.
    return ctypes.PyDLL(
        load(name, [root / "k.cu"], build_directory=root / "build", is_python_module=False)
    )


def test_torchs_modules_run_and_the_store_remembers_the_way(monkeypatch, capfd):
    x = torch.arange(4.0)
    assert inline(LAYER % 2, name="layer").f(x).equal((torch.fft.fft(x).abs() - 2).relu())
    forget("layer")
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    assert inline(LAYER % 2, name="layer").f(x)[0] == 4
    monkeypatch.delenv("CUBINET_COMPILE")
    monkeypatch.setenv("CUBINET_LOG", "1")
    assert inline(LAYER % 5, name="layer").f(x)[0] == 1
    assert re.search(
        "torch's headers for C.., once .* loaded from the store", capfd.readouterr().err
    )


def test_the_stand_ins_come_first(monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    assert inline("int f(at::Tensor x) { return x.dim(); }").f(torch.ones(2, 2)) == 2
    assert "torch's headers" not in capfd.readouterr().err


def test_only_what_both_kinds_of_headers_refuse_is_a_mistake():
    text = """
    auto f() { return torch::nn::Linear(1, 2); }
    void removed(at::Tensor x) { AT_CHECK(x.dim(), "torch no longer has this macro"); }
    int g(at::Tensor x) { return x.numell(); }"""
    with pytest.raises(cubinet.CompileError) as raised:
        inline(text, functions="g")
    assert not isinstance(raised.value, cubinet.UnsupportedError)
    assert [each.line for each in raised.value.diagnostics] == [4]


def test_launches_reach_the_driver_from_any_thread(tree, driver):
    library = launches(tree)
    assert library.launch(2, 3, 64 << 10, ctypes.c_void_p(stream_of(0))) == 0
    launch = driver.launch()
    assert (launch["grid"], launch["stream"]) == ([2, 1, 1], stream_of(0))
    assert launch["arguments"] == [struct.pack("e", 1.5), struct.pack("i", 4)]
    library.on_a_thread()
    assert driver.launch()["grid"] == [7, 1, 1]
    assert library.launch(1, 4096, 0, None) != 0
    assert library.launch(1, 1, 0, None) == 0


def test_strict_launches_are_cudas(tree, monkeypatch, driver):
    monkeypatch.setenv("CUBINET_STRICT", "1")
    library = launches(tree)
    assert library.launch(1, 1, 48 << 10, None) == 0
    assert library.launch(1, 1, 64 << 10, None) != 0
    assert library.launch(0, 1, 0, None) != 0
    assert driver.launch()["shared_mem"] == 48 << 10


def test_a_strict_kernel_cannot_call_a_host_function(tree, monkeypatch):
    text = "int twice(int x) { return 2 * x; }\n__global__ void k(int* x) { *x = twice(*x); }"
    launches(tree, text)
    monkeypatch.setenv("CUBINET_STRICT", "1")
    with pytest.raises(cubinet.CompileError, match=r"k\.cu:2:.*host function 'twice'"):
        launches(tree, text)
    launches(tree, "__host__ __device__ " + text)


@pytest.mark.parametrize("variable", ["CUBINET_STRICT", "CUBINET_HEADERS"])
def test_a_bad_setting_is_named(monkeypatch, variable):
    monkeypatch.setenv(variable, "yes")
    with pytest.raises(cubinet.ArgumentError, match=f"{variable} is 'yes'"):
        inline("int f() { return 1; }")


C_MODULE = r"""
#include <Python.h>
static PyObject* as_set(PyObject* self, PyObject* items) { return PyFrozenSet_New(items); }
static PyMethodDef methods[] = {{"as_set", as_set, METH_O, NULL}, {NULL}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sets", .m_methods = methods};
PyMODINIT_FUNC PyInit_sets(void) { return PyModule_Create(&definition); }
"""


def test_a_bundle_carries_the_way_and_no_precompiled_header(tree, monkeypatch):
    root = tree({"sets.c": C_MODULE})
    program = (
        "import sys, cubinet.cpp_extension as c; print(c.load('sets', sys.argv[1]).as_set([3]))"
    )
    monkeypatch.setenv("CUBINET_ARCH", "sm_86")
    run_python(program, root / "sets.c", CUBINET_RECORD=root / "m.json")
    command("prewarm", root / "m.json", "--bundle", root / "b")
    served = run_python(
        program,
        root / "sets.c",
        CUBINET_BUNDLES=root / "b",
        CUBINET_COMPILE="never",
        CUBINET_CACHE_DIR=root / "empty",
    )
    assert served.strip() == "frozenset({3})"
    labels = [each["label"] for each in json.loads(command("bundle", "list", root / "b", "--json"))]
    assert labels == ["sets.c host c++", "sets.c library"]


def test_missing_python_headers_are_named(tree, monkeypatch):
    root = tree({"sets.c": C_MODULE, "lib/python3.99/os.py": ""})
    monkeypatch.syspath_prepend(root / "lib/python3.99")
    with pytest.raises(cubinet.ToolchainError, match=r"apt-get install python3\.99-dev"):
        load("sets", [root / "sets.c"])


@pytest.mark.slow
def test_casters_operators_and_threads_are_torchs(tmp_path):
    text = r"""
    #include <pybind11/chrono.h>
    struct Even { long half; };
    template <> struct pybind11::detail::type_caster<Even> {
      PYBIND11_TYPE_CASTER(Even, _("int"));
      bool load(handle given, bool) { value.half = given.cast<long>() / 2; return true; }
    };
    long f(Even x, std::chrono::seconds time) { return x.half + time.count(); }
    int threads() {
      std::atomic<int> most = 0;
      at::parallel_for(0, 64, 1, [&](long, long) { ++most; });
      return most;
    }
    at::Tensor scripted(at::Tensor x) {
      TORCH_CHECK_VALUE(x.dim() == 1, "not a vector");
      return torch::jit::compile("def g(x):\n  return x * 3\n")->run_method("g", x).toTensor();
    }
    TORCH_LIBRARY(real_headers, m) { m.def("scripted", scripted); }"""
    module = inline(text, functions=["f", "threads"], extra_cflags=["-fopenmp"])
    assert module.f(8, datetime.timedelta(seconds=3)) == 7
    assert torch.ops.real_headers.scripted(torch.ones(2)).tolist() == [3, 3]
    with pytest.raises(ValueError, match="not a vector"):
        torch.ops.real_headers.scripted(torch.ones(2, 2))
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        assert module.threads() == 3
    finally:
        torch.set_num_threads(before)


@pytest.mark.slow
def test_torchs_types_reach_a_kernel_with_their_own_layout(driver, monkeypatch):
    monkeypatch.setenv("CUBINET_HEADERS", "torch")
    text = """
    #include <ATen/cuda/detail/IndexUtils.cuh>
    __global__ void packed(at::PackedTensorAccessor32<float, 2> x) { x[0][1] = 1; }
    __global__ void informed(at::cuda::detail::TensorInfo<float, int> x) { x.data[0] = x.dims; }
    void f(at::Tensor x) {
      packed<<<1, 1>>>(x.packed_accessor32<float, 2>());
      informed<<<1, 1>>>(at::cuda::detail::getTensorInfo<float, int>(x));
    }"""
    x = torch.zeros(4, 6).t()
    inline("void f(at::Tensor);", text).f(x)
    packed, informed = (each["arguments"][0] for each in driver.take("launch"))
    assert bytes.fromhex(packed) == struct.pack("Q4i", x.data_ptr(), 6, 4, 1, 6)
    assert bytes.fromhex(informed)[:16] == struct.pack("Q2i", x.data_ptr(), 6, 4)


def test_nvrtc_compiles_a_kernel_that_takes_a_generators_state(driver, tree, monkeypatch):
    monkeypatch.setenv("CUBINET_HEADERS", "torch")
    text = """#include <cstdint>
    #include <ATen/cuda/PhiloxCudaState.h>
    __global__ void k(at::PhiloxCudaState state) {
    #if defined(__CUDA_ARCH__) && !defined(__CUDACC_RTC__)
    #error Clang has got it
    #endif
    }
    extern "C" void launch() { k<<<1, 1>>>(at::PhiloxCudaState(5, 7)); }"""
    launches(tree, text).launch()
    assert struct.unpack("3Q?7x", driver.launch()["arguments"][0]) == (5, 7, 0, False)
