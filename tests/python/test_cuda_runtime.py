"""The CUDA runtime's rules, as the recording driver sees them.

tests/gpu/test_against_nvcc.py has the same rules from nvcc's own build.
"""

import ctypes
import itertools
import re
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import numpy as np
import pytest
import torch
from extensions import forget, inline, load_sample
from recording import ROOT, run_python, stream_of

import cubinet
from cubinet.cpp_extension import load

SIDE, OTHER_SIDE, BLOCKING = stream_of(0), stream_of(0, 2), stream_of(0, 0x800)
LEGACY, PER_THREAD = 1, 2
GREEN, OWN = 1, 2


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def module(shared_cache, driver):
    forget("ordering")
    loaded = load_sample("ordering", shared_cache)
    loaded.last_error()
    return loaded


@pytest.fixture
def go_to_stream(monkeypatch):
    def go(stream):
        monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", lambda _: stream, raising=False)

    return go


def work(driver):
    """Each launch, copy or wait as its name and stream, and each join as its two streams."""
    return [
        (each["first"], each["second"])
        if each["call"] == "join"
        else (each["call"], each["stream"])
        for each in driver.take()
        if each["call"] == "join" or "stream" in each
    ]


def test_a_plain_copy_or_fill_waits_unless_only_the_device_can_tell(module, driver):
    kinds = ["device", "pinned", "managed", "pageable"]
    for kind in kinds[:3]:
        module.fill(kind)
        assert bool(driver.take("wait")) == (kind != "device")
    for to, source, direction in itertools.product(kinds, kinds, [3, 4]):
        module.copy(to, source, direction)
        assert bool(driver.take("wait")) == (not to == source == "device")


def test_a_side_stream_gets_the_default_streams_order_once_that_can_matter(
    module, driver, go_to_stream
):
    go_to_stream(SIDE)
    module.launch(0)
    module.launch(OTHER_SIDE)
    module.launch_on_current()
    assert work(driver) == [("launch", SIDE), ("launch", OTHER_SIDE), ("launch", SIDE)]
    module.launch(BLOCKING)
    assert work(driver) == [(SIDE, LEGACY), ("launch", BLOCKING)]
    module.launch(0)
    assert work(driver) == [(LEGACY, SIDE), ("launch", SIDE), (SIDE, LEGACY)]
    module.query()
    assert work(driver) == [("query", SIDE), ("query", LEGACY)]


def test_a_variable_orders_calls_on_side_streams_but_not_in_a_graph(module, driver, go_to_stream):
    module.count()
    driver.take()
    go_to_stream(SIDE)
    module.launch(0)
    assert work(driver) == [(LEGACY, SIDE), ("launch", SIDE), (SIDE, LEGACY)]
    driver.library.test_capture(SIDE)
    module.launch(0)
    driver.library.test_capture(0)
    assert work(driver) == [("launch", SIDE)]


@pytest.mark.parametrize(
    "flags", [["--default-stream", "per-thread"], ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]]
)
def test_the_default_stream_is_per_thread_in_the_files_that_ask(
    flags, tree, driver, shared_cache, monkeypatch
):
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(shared_cache))
    root = tree(
        {
            "a.cu": "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); cudaStreamSynchronize(0); }",
            "b.cpp": """#include <cuda_runtime.h>
            #include <pybind11/pybind11.h>
            void f();
            PYBIND11_MODULE(own, m) { m.def("f", [] { f(); cudaStreamSynchronize(0); }); }""",
        }
    )
    load("own", [root / "a.cu", root / "b.cpp"], extra_cuda_cflags=flags).f()
    assert work(driver) == [("launch", PER_THREAD), ("wait", PER_THREAD), ("wait", LEGACY)]


@pytest.mark.linux
def test_errors_have_libcudarts_names_and_texts(module):
    path = distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/lib/libcudart.so.13")
    real = ctypes.CDLL(str(path))
    real.cudaGetErrorName.restype = real.cudaGetErrorString.restype = ctypes.c_char_p
    theirs = {
        status: (real.cudaGetErrorName(status).decode(), real.cudaGetErrorString(status).decode())
        for status in range(10001)
    }
    known = {status: pair for status, pair in theirs.items() if pair != theirs[9999]}
    assert len(known) > 100
    assert {status: module.describe(status) for status in known} == known
    assert module.describe(9999) == theirs[9999]


@pytest.mark.usefixtures("leaves_a_cuda_error")
def test_bad_directions_and_offsets_have_their_codes(module):
    assert module.copy("device", "pageable", 7) == module.write_counter(0, 2) == 21
    assert module.write_counter(1, 1) == module.write_counter(2**64 - 4, 1) == 1


def test_the_last_error_is_the_threads_and_lasts_until_it_is_reported(module):
    module.set_device(99)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(module.last_error).result() == 0
    assert (module.last_error(), module.last_error()) == (101, 0)
    with pytest.raises(RuntimeError, match="invalid device ordinal"):
        module.check_device(99)
    assert module.last_error() == 0


def test_a_failed_launch_raises_only_if_its_status_is_ignored(module, driver):
    module.fall_back(2000)
    assert (driver.launch()["block"], module.last_error()) == ([1, 1, 1], 1)
    with pytest.raises(cubinet.LaunchError, match=r"block\.x is 2000"):
        module.ignore_status(2000)
    assert module.last_error() == 0


def test_an_extension_uses_the_threads_context(module, driver):
    seen = []
    for kind in (GREEN, 0, OWN, OWN, "destroyed", GREEN):
        if kind == "destroyed":
            driver.library.test_destroy_context()
        driver.enter(0, OWN if kind == "destroyed" else kind)
        module.guard(0, -1)
        seen.append((driver.launch()["context_kind"], module.count()))
    assert seen == [(GREEN, 1), (0, 2), (OWN, 1), (OWN, 2), (OWN, 1), (GREEN, 3)]


def test_a_kernel_uses_the_context_of_its_stream_or_else_of_its_thread(driver):
    module = cubinet.load_module(f"__device__ int x; __global__ void k() {{}} // {uuid.uuid4()}")
    seen = []
    for kind, stream in [(GREEN, None), (OWN, None), (OWN, SIDE), (0, None)]:
        driver.enter(0, kind)
        module.k(grid=1, block=1, stream=stream)
        seen.append(driver.launch()["context_kind"])
        module.x.write(np.int32(kind))
    assert seen == [GREEN, OWN, 0, 0]
    driver.enter(0, OWN)
    assert module.x.read() == np.int32(OWN).tobytes()


def test_a_guard_puts_back_the_very_context(module, driver):
    for inside, then in [(1, -1), (0, 1)]:
        driver.enter(0, GREEN)
        module.guard(inside, then)
        assert driver.launch()["device"] == 1
        module.launch(0)
        assert driver.launch()["context_kind"] == GREEN
    assert module.have_one_default_stream(1, 1)
    assert not module.have_one_default_stream(0, 1)


def test_a_stream_can_be_a_key(module):
    assert module.count_default_streams([0, 1, 0, 1, 1]) == 2


@pytest.mark.linux
def test_an_import_starts_no_cuda_and_a_guard_makes_no_context_on_gpu_0(module, shared_cache):
    program = """
    import ctypes, sys
    sys.path.append(sys.argv[2])
    import extensions, recording
    driver = recording.Driver()
    sys.path.append(str(recording.ROOT / "tests/formats/installed-1"))
    for _ in "cold", "warm":
        import sample_extension
        del sys.modules["sample_extension"]
    print(driver.take())
    extensions.load_sample("ordering", sys.argv[1]).guard(1, -1)
    exists = ctypes.c_int()
    driver.library.cuDevicePrimaryCtxGetState(0, None, ctypes.byref(exists))
    print(driver.launch()["device"], driver.current, exists.value)
    """
    output = run_python(program, shared_cache, ROOT / "tests/support", driver=True)
    assert output.splitlines() == ["[]", "1 None 0"]


@pytest.mark.linux
def test_constants_and_sizes_are_those_of_cudas_headers(tmp_path):
    folder = distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include")
    header = (folder / "driver_types.h").read_text()
    enums = "Error|MemcpyKind|DeviceAttr|FuncAttribute|FuncCache|SharedMemConfig|SharedCarveout"
    bodies = "".join(re.findall(rf"enum [^\n]* cuda(?:{enums})\s*{{(.*?)}};", header, re.DOTALL))
    names = [
        *re.findall(r"^\s*(cuda\w+)\s*=", bodies, re.MULTILINE),
        *re.findall(r"#define (cuda(?:Event|Stream|MemAttach|HostAlloc)\w+) +0x", header),
        "CUDART_VERSION",
        *(f"sizeof({name})" for name in ("cudaError_t", "cudaStream_t", "cudaEvent_t", "dim3")),
        *(f"alignof({name})" for name in ("dim3", "char3", "int2", "float4", "double2", "long2")),
    ]
    names.remove("cudaDevAttrGPUDirectRDMAFlushWritesOptions")  # NVRTC lacks it, so it is refused
    assert len(names) > 280
    values = ", ".join(f"(long){name}" for name in names)
    source = tmp_path / "values.cpp"
    source.write_text(f"""#include <cuda_runtime.h>
    #include <cstdio>
    int main() {{ const long all[] = {{{values}}}; for (long each : all) printf("%ld ", each); }}""")
    subprocess.run(["g++", "-w", f"-I{folder}", source, "-o", tmp_path / "values"], check=True)
    theirs = subprocess.check_output(tmp_path / "values").split()
    ours = inline(
        f"#include <cuda_runtime.h>\nstd::vector<long> f() {{ return {{{values}}}; }}"
    ).f()
    assert dict(zip(names, ours, strict=True)) == dict(zip(names, map(int, theirs), strict=True))
