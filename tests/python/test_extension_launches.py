"""What an extension's host code asks of the driver."""

import struct
from importlib.metadata import distribution

import pytest
import torch
from extensions import inline, load_sample
from recording import stream_of

import cubinet
from cubinet.cpp_extension import load


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("launches", tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(
    ("dtype", "mangled"), [(torch.float64, "mixedId"), (torch.float16, "mixedIN3c104Half")]
)
def test_a_launch_has_its_shape_and_argument_bytes(module, driver, dtype, mangled):
    x = torch.zeros(3, 5, dtype=dtype)
    module.dispatch(x, stream_of(0))
    launch = driver.launch()
    assert mangled in launch["kernel"]
    assert (launch["grid"], launch["block"], launch["shared_mem"], launch["stream"]) == (
        [3, 2, 1],
        [5, 1, 1],
        16,
        stream_of(0),
    )
    letter, pointer, odd, *rest = launch["arguments"]
    assert (letter, pointer) == (b"a", struct.pack("Q", x.data_ptr()))
    assert struct.unpack("cdh6x", odd) == (b"b", 0.5, -2)
    assert rest == [struct.pack("e", 1.5), b"\1", struct.pack("l", 15)]


def test_a_packed_accessor_has_torchs_layout(module, driver):
    x = torch.zeros(4, 6).t()
    module.indexed(x)
    assert driver.launch()["arguments"] == [struct.pack("Q4i", x.data_ptr(), 6, 4, 1, 6)]


def test_a_kernel_launches_by_pointer(module, driver):
    assert module.by_pointer(9) == 0
    launch = driver.launch()
    assert (launch["grid"][0], launch["block"][0], launch["arguments"]) == (
        3,
        4,
        [struct.pack("i", 9)],
    )


@pytest.mark.usefixtures("leaves_a_cuda_error")
def test_stream_zero_is_torchs_current_stream(module, driver, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", stream_of, raising=False)
    module.unchecked(1)
    module.memory()
    assert {record["stream"] for record in driver.take() if "stream" in record} == {stream_of(0)}


def test_a_failed_launch_raises_unless_host_code_asks_about_it(module):
    with pytest.raises(cubinet.LaunchError, match="limit is 64"):
        module.unchecked(65)
    assert (module.checked(64), module.checked(65)) == (
        "cudaSuccess 0",
        "cudaErrorInvalidValue 0",
    )
    with pytest.raises(RuntimeError, match="CUDA error: invalid argument"):
        module.launch_check(65)


def test_a_guard_switches_the_device_and_restores_it_even_after_a_raise(module, driver):
    driver.current = 1
    module.guarded(2, False)
    launch = driver.launch()
    assert (launch["device"], launch["arguments"], driver.current) == (2, [struct.pack("i", 8)], 1)
    with pytest.raises(RuntimeError, match="on purpose"):
        module.guarded(0, True)
    assert driver.current == 1


def test_a_load_after_the_named_target_is_unset_follows_the_device(driver, cache, monkeypatch):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    load_sample("launches", cache)
    monkeypatch.delenv("CUBINET_ARCH")
    load_sample("launches", cache).guarded(2, False)
    assert driver.launch()["device"] == 2


@pytest.mark.usefixtures("leaves_a_cuda_error")
def test_memory_symbols_and_attributes_go_through_the_driver(module):
    assert module.memory() == [1, 0, 1, 2, 2, 1]
    assert module.attributes() == (64, 132, 1)


def test_host_code_takes_the_hosts_side_of_a_conditional(module):
    assert module.side() == 0
    source = "int f() {\n#if defined(__CUDACC__) || defined(__CUDA_ARCH__)\nreturn 1;\n#endif\nreturn 0; }"
    assert inline(source).f() == 0


def test_files_share_kernels_and_inline_state_but_not_their_private_names(tree, driver):
    private = "namespace { __global__ void own(TYPE) {} }\n__device__ int helper() { return 1; }\n"
    shared = "inline int count() { static int calls = 0; return ++calls; }\n"
    root = tree(
        {
            "a.cu": private.replace("TYPE", "int")
            + shared
            + "__global__ void k(short) {}\nint a() { own<<<1, 1>>>(1); return count(); }",
            "b.cu": private.replace("TYPE", "int")
            + shared
            + """
            #include <torch/extension.h>
            __global__ void k(short);
            int a();
            PYBIND11_MODULE(siblings, m) { m.def("f", [] { a(); own<<<1, 1>>>(2); k<<<1, 1>>>(3); return count(); }); }""",
        }
    )
    assert load("siblings", [root / "a.cu", root / "b.cu"]).f() == 2
    records = driver.take()
    assert [each["arguments"] for each in records if each["call"] == "launch"] == [
        ["01000000"],
        ["02000000"],
        ["0300"],
    ]
    assert sum(each["call"] == "load" for each in records) == 2


def test_rwkvs_operator_launches_from_torchscript(driver):
    folder = distribution("rwkv").locate_file("rwkv/cuda")
    load(
        "wkv7s",
        [folder / "rwkv7_op.cpp", folder / "rwkv7.cu"],
        extra_cuda_cflags=["-D_N_=64"],
        is_python_module=False,
    )
    step = torch.jit.CompilationUnit(
        "def f(s, x):\n  torch.ops.wkv7s.forward_fp16(1, 3, 128, 2, s, x, x, x, x, x, x, x)\n"
    ).f
    state, x = torch.zeros(1), torch.zeros(1).half()
    for _ in range(4):  # TorchScript optimises after its first runs
        step(state, x)
        launch = driver.launch()
        assert (launch["grid"][0], launch["block"][0]) == (2, 64)
        assert b"".join(launch["arguments"]) == struct.pack(
            "4i8Q", 1, 3, 128, 2, state.data_ptr(), *[x.data_ptr()] * 7
        )


@pytest.mark.parametrize("device", [None, 1, 2])
def test_kernels_are_loaded_at_their_first_launch(driver, device):
    driver.current = device
    module = inline("void f();", "__global__ void k() {} void f() { k<<<1, 1>>>(); }")
    assert (driver.take("load"), driver.current) == ([], device)
    module.f()
    assert [each["device"] for each in driver.take("load")] == [device or 0]


def test_torchs_block_reductions_compile(cache, driver):
    load_sample("reductions", cache).reduce_all(torch.zeros(96))
    launch = driver.launch()
    assert "reduce_allIf" in launch["kernel"] and launch["block"] == [96, 1, 1]


def test_a_project_may_bring_its_own_thc_functions():
    module = inline("""
        struct THCState;
        void* THCudaMalloc(THCState*, size_t bytes) { return (void*)bytes; }
        size_t f() { THCState* state = nullptr; return (size_t)THCudaMalloc(state, 24); }""")
    assert module.f() == 24


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("", 3),
        ("template <class T> __host__ __device__ T THCCeilDiv(T a, T b) { return a + b; }", 10),
    ],
)
def test_thcs_division_is_ours_unless_the_project_has_its_own(driver, own, expected):
    cuda = f"""#include <THC/THC.h>
    {own}
    __global__ void k(long* x) {{ *x = THCCeilDiv(*x, 3L); }}
    void f() {{ k<<<THCCeilDiv<long>(7, 3), 1>>>(nullptr); }}"""
    inline("void f();", cuda).f()
    assert driver.launch()["grid"] == [expected, 1, 1]


def test_a_projects_own_thc_functions_are_called_with_no_state_too():
    module = inline("""
        struct THCState;
        size_t freed;
        void* THCudaMalloc(THCState*, size_t bytes) { return (void*)bytes; }
        void THCudaFree(THCState*, void* memory) { freed = (size_t)memory; }
        size_t f() { return THCudaFree(NULL, THCudaMalloc(nullptr, 24)), freed; }""")
    assert module.f() == 24
