"""Where and how a kernel is launched."""

import struct
import uuid
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from recording import DlpackArray, InterfaceArray, run_python, stream_of

import cubinet


@pytest.fixture
def kernel():
    """One that this process has not loaded on any device."""
    return cubinet.load_kernel(f"""
    __global__ void __launch_bounds__(512) k{uuid.uuid4().hex}(float* a, float* b) {{
      __shared__ float tile[256];
      tile[threadIdx.x] = *a;
      __syncthreads();
      *b = tile[1];
    }}""")


def floats(driver, **where):
    return driver.array(np.zeros(4, "f4"), **where)


def test_the_shape_reaches_the_driver(kernel, driver):
    kernel(
        None,
        None,
        grid=(4, np.int64(2)),
        block=[8, 4, 2],
        shared_mem=64,
        cluster=2,
        cooperative=True,
    )
    launch = driver.launch()
    assert (launch["grid"], launch["block"], launch["shared_mem"]) == ([4, 2, 1], [8, 4, 2], 64)
    assert (launch["cluster"], launch["cooperative"]) == ([2, 1, 1], 1)


def test_overlap_is_asked_for_only_where_the_gpu_has_it(kernel, driver):
    asked = []
    for device, overlap in [(0, True), (0, False), (2, True)]:
        kernel(floats(driver, device=device), None, grid=1, block=1, overlap=overlap)
        asked.append(driver.launch().get("overlap"))
    assert asked == [1, None, None]


def test_an_empty_grid_does_nothing(kernel, driver):
    kernel(None, None, grid=(3, 0), block=1)
    assert not driver.take("launch")


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"grid": -1}, r"grid.x is -1.\n.* 0 to 2147483647"),
        ({"grid": 2**32 + 1}, "grid.x is 4294967297"),
        ({"grid": 2**80}, "to 2147483647"),
        ({"grid": (1, 65536)}, r"grid.y is 65536.\n.* to 65535"),
        ({"block": 0}, r"block.x is 0.\n.* 1 to 1024"),
        ({"block": (1, 1, 65)}, r"block.z is 65.\n.* to 64"),
        ({"block": (32, 17)}, r"544 threads.\n.*limit is 512"),
        (
            {"shared_mem": 231425},
            "0 to 231424: the GPU's limit is 232448 and the kernel declares 1024",
        ),
        ({"grid": 3, "cluster": 2}, "does not divide the grid"),
    ],
)
def test_a_shape_past_a_limit_names_it(kernel, shape, message):
    with pytest.raises(cubinet.LaunchError, match=message):
        kernel(None, None, **{"grid": 1, "block": 1, **shape})


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"grid": 1}, "Give grid= and block="),
        ({"grid": 4 / 2, "block": 1}, "grid holds a float"),
        ({"grid": 1, "block": (1, 1, 1, 1)}, "block has 4 extents"),
        ({"grid": 1, "block": 1, "blocks": 1}, "no keyword 'blocks'"),
        ({"grid": 1, "block": 1, "stream": "s"}, "stream is a str"),
    ],
)
def test_a_malformed_shape_is_refused(kernel, keywords, message):
    with pytest.raises(cubinet.ArgumentError, match=message):
        kernel(None, None, **keywords)


def test_shared_memory_may_reach_the_devices_limit(kernel, driver):
    for size in (48 * 1024, 232448 - 1024):
        kernel(None, None, grid=1, block=1, shared_mem=size)
        assert driver.launch()["shared_mem"] == size


@pytest.mark.parametrize("before", [None, 0])
def test_a_launch_follows_its_tensors_and_leaves_the_current_device(kernel, driver, before):
    driver.current = before
    array = floats(driver, device=1, stream=stream_of(1))
    kernel(None, cubinet.Pointer(array), grid=1, block=1)
    launch = driver.launch()
    assert (launch["device"], launch["stream"]) == (1, stream_of(1))
    assert driver.current == before


def test_each_device_loads_once_with_code_for_its_own_architecture(kernel, driver):
    for device in (0, 1, 2, 0, 1, 2):
        kernel(floats(driver, device=device), None, grid=1, block=1)
    loads = [(load["device"], load["arch"], load["capture_mode"]) for load in driver.take("load")]
    assert loads == [(0, 90, 2), (1, 90, 2), (2, 80, 2)]


def test_loading_a_kernel_again_does_not_load_it_on_the_device_again(driver):
    source = f"__global__ void k{uuid.uuid4().hex}() {{}}"
    for _ in range(3):
        cubinet.load_kernel(source)(grid=1, block=1)
    assert len(driver.take("load")) == 1


def test_code_for_a_named_target_says_so_on_another_gpu(monkeypatch):
    monkeypatch.setenv("CUBINET_ARCH", "sm_75")
    with pytest.raises(cubinet.LaunchError, match="unset CUBINET_ARCH"):
        cubinet.load_kernel("__global__ void k() {}")(grid=1, block=1)


def test_a_new_thread_can_launch(kernel, driver):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(kernel, floats(driver, device=1), None, grid=1, block=1).result()
    assert driver.launch()["device"] == 1


def test_tensors_on_two_gpus_are_refused(kernel, driver):
    with pytest.raises(cubinet.ArgumentError, match=r"\(float\* b\) is on GPU 1.*GPU 0"):
        kernel(floats(driver), floats(driver, device=1), grid=1, block=1)


def test_two_frameworks_need_a_stream(kernel, driver):
    interface = vars(InterfaceArray)["__cuda_array_interface__"]
    members = {"__module__": "other", "__init__": InterfaceArray.__init__}
    foreign = type("Array", (), {**members, "__cuda_array_interface__": interface})
    arrays = floats(driver), floats(driver, kind=foreign)
    with pytest.raises(cubinet.ArgumentError, match=r"from other, .* from recording"):
        kernel(*arrays, grid=1, block=1)
    handle = stream_of(0)
    protocol = SimpleNamespace(__cuda_stream__=lambda: (0, handle))
    for stream in (
        handle,
        SimpleNamespace(cuda_stream=handle),
        SimpleNamespace(ptr=handle),
        protocol,
    ):
        kernel(*arrays, grid=1, block=1, stream=stream)
        assert driver.launch()["stream"] == handle


def test_a_dlpack_producer_is_told_the_stream(kernel, driver):
    array = floats(driver, kind=DlpackArray)
    kernel(array, None, grid=1, block=1, stream=stream_of(0))
    assert array.asked_for_stream == stream_of(0)


def test_with_no_tensor_the_stream_or_torch_or_the_thread_chooses(kernel, driver, monkeypatch):
    def position(**keywords):
        kernel(None, None, grid=1, block=1, **keywords)
        launch = driver.launch()
        return launch["device"], launch["stream"]

    driver.current = 1
    assert position() == (1, 0)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", stream_of, raising=False)
    assert position() == (0, stream_of(0))
    assert position(stream=stream_of(2)) == (2, stream_of(2))


def test_a_driver_failure_is_a_launch_error(kernel, driver):
    driver.library.test_fail_next_launch(700)
    with pytest.raises(cubinet.LaunchError, match=r"(?s)cannot launch k.*earlier kernel"):
        kernel(None, None, grid=1, block=1)


MODULE = """
__constant__ float scale[2] = {1.5f, 2.5f};
namespace state { __device__ int count; }
__device__ const int fixed[2] = {1, 2};
template <class T> __global__ void apply(T* x) { *x *= scale[fixed[state::count]]; }
template __global__ void apply<float>(float*);
"""


def test_a_module_has_kernels_and_variables_by_name(driver):
    module = cubinet.load_module(MODULE)
    assert module.apply.signature == module["apply<float>"].signature == "apply<float>(float* x)"
    assert module.scale.read() == struct.pack("2f", 1.5, 2.5)
    module["state::count"].write(np.int32(7))
    assert module.count.read() == struct.pack("i", 7)
    assert [record["call"] for record in driver.take()][-2:] == ["copy", "wait"]
    assert cubinet.load_module(MODULE).count.read() == bytes(4)
    assert not hasattr(module, "absent")
    with pytest.raises(KeyError, match="It has: apply<float>"):
        module["absent"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("scale", bytes(4), "has 8 bytes, but the buffer has 4"),
        ("scale", np.zeros(1), "holds float32, but the buffer holds float64"),
        ("scale", [1.0, 2.0], "from a list"),
        ("fixed", bytes(8), "is const"),
    ],
)
def test_a_wrong_write_is_refused(name, data, message):
    with pytest.raises(cubinet.ArgumentError, match=message):
        cubinet.load_module(MODULE)[name].write(data)


def test_importing_touches_neither_torch_nor_cuda():
    program = """
    import ctypes, cubinet, sys
    print({"torch", "numpy"} & set(sys.modules))
    if sys.platform == "win32":  # where the driver is found only because it is loaded already
        take = ctypes.CDLL("nvcuda.dll").test_take_records
        take.restype = ctypes.c_char_p
        print(bool(take()))
    else:
        print("libcuda" in open("/proc/self/maps").read())
    """
    assert run_python(program, driver=True).split() == ["set()", "False"]


def test_with_no_gpu_a_named_target_loads_and_only_the_launch_fails():
    output = run_python("""
    import cubinet, os
    try:
        cubinet.load_kernel("__global__ void k() {}")
    except cubinet.NoDeviceError as error:
        print("CUBINET_ARCH=" in str(error))
    os.environ["CUBINET_ARCH"] = "sm_86"
    kernel = cubinet.load_kernel("__global__ void k() {}")
    try:
        kernel(grid=1, block=1)
    except cubinet.NoDeviceError:
        print(kernel.signature)
    """)
    assert output.split() == ["True", "k()"]
