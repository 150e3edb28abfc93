"""The bytes that each kind of argument becomes, and what is refused."""

import ctypes
import struct
from fractions import Fraction

import numpy as np
import pytest
import torch
from recording import DlpackArray, InterfaceArray

import cubinet

PREAMBLE = """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <c10/util/Half.h>
enum class Mode : unsigned char { a, b };
struct Point { char tag; double x; };
struct Opaque;
"""


@pytest.fixture
def passing(driver):
    """`passing(type)(value)` gives the bytes that a parameter of that type received."""

    def load(parameter_type):
        kernel = cubinet.load_kernel(f"{PREAMBLE} __global__ void k({parameter_type} p) {{}}", "k")

        def call(value):
            try:
                kernel(value, grid=1, block=1)
            except cubinet.ArgumentError:
                assert not driver.take("launch")
                raise
            return driver.launch()["arguments"][0]

        return call

    return load


def refused(reason):
    return pytest.raises(cubinet.ArgumentError, match=rf"k: argument 1 \(.* p\) {reason}")


def address(value):
    return struct.pack("Q", value)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [(f"{sign}int{bits}_t", f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
    + [("Mode", "uint8")],
)
def test_an_integer_must_be_in_range(passing, name, dtype):
    call, limits = passing(name), np.iinfo(dtype)
    for value in (limits.min, limits.max, np.dtype(dtype).type(limits.max), True):
        assert call(value) == np.array(value, dtype).tobytes()
    for value in (limits.min - 1, limits.max + 1, 1 << 200):
        with refused("is .*out of range"):
            call(value)
    for value in (1.0, np.float32(1), "1", None, torch.tensor(1)):
        with refused(r"is .*\nPass an integer"):
            call(value)


def test_a_bool_is_zero_or_one(passing):
    call = passing("bool")
    assert [call(True), call(np.False_), call(1)] == [b"\1", b"\0", b"\1"]
    with refused("is 2, which is out of range"):
        call(2)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("float", torch.float32),
        ("double", torch.float64),
        ("__half", torch.float16),
        ("at::Half", torch.float16),
        ("__nv_bfloat16", torch.bfloat16),
    ],
)
def test_a_real_rounds_as_torch_does(passing, name, dtype):
    call = passing(name)
    random = np.random.default_rng(0)
    values = (random.normal(size=300) * 2.0 ** random.integers(-30, 20, 300)).astype("f4").tolist()
    for value in [
        *values,
        0,
        -0.0,
        -1,
        2049,
        2051,
        65520,
        2**70,
        float("inf"),
        np.float16(3),
        Fraction(1, 4),
    ]:
        expected = torch.tensor([float(value)], dtype=torch.float64).to(dtype)
        assert call(value) == expected.view(torch.uint8).numpy().tobytes(), value
    with refused("is a complex"):
        call(1j)


def test_a_struct_takes_a_buffer_of_its_size(passing):
    class Point(ctypes.Structure):
        _fields_ = (("tag", ctypes.c_char), ("x", ctypes.c_double))

    call, expected = passing("Point"), struct.pack("cd", b"a", 1.5)
    record = np.frombuffer(expected, np.dtype([("tag", "S1"), ("x", "f8")], align=True))[0]
    assert call(expected) == call(Point(b"a", 1.5)) == expected
    assert call(record)[8:] == expected[8:]
    with refused(r"has 9 bytes.\nPass exactly 16"):
        call(bytes(9))
    with refused("is an int"):
        call(16)


@pytest.mark.parametrize("kind", [InterfaceArray, DlpackArray])
@pytest.mark.parametrize(
    ("name", "fits", "does_not"),
    [
        ("float*", ["f4"], ["f8", "i4", "c8"]),
        ("const __half* __restrict__", ["f2"], ["i2"]),
        ("long long*", ["i8"], ["u8", "i4"]),
        ("uint8_t*", ["u1"], ["i1", "?", "f4"]),
        ("int8_t*", ["i1"], ["u1"]),
        ("bool*", ["?"], ["u1"]),
        ("float4*", ["f4"], ["i4"]),
        ("float2*", ["f4", "c8"], ["f8"]),
        ("float**", ["i8"], ["f4"]),
        *[
            (name, ["f4", "u1"], [])
            for name in ("void*", "char*", "std::byte*", "Point*", "Opaque*")
        ],
    ],
)
def test_a_pointer_checks_the_dtype(passing, driver, kind, name, fits, does_not):
    call = passing(name)
    for dtype in fits:
        array = driver.array(np.zeros(64, dtype), kind=kind)
        assert call(array) == address(array.address)
    for dtype in does_not:
        with refused(f"has dtype {np.dtype(dtype).name}"):
            call(driver.array(np.zeros(64, dtype), kind=kind))


@pytest.mark.parametrize("kind", [InterfaceArray, DlpackArray])
def test_a_pointer_checks_layout_and_writability(passing, driver, kind):
    call, data = passing("float4*"), np.zeros((8, 8), "f4")
    with refused("is not contiguous"):
        call(driver.array(data.T, kind=kind))
    with refused("is not aligned to 16"):
        call(driver.array(data.ravel()[1:], kind=kind))
    assert call(driver.array(data[2:3:5], kind=kind)) == address(data[2].ctypes.data)
    if kind is DlpackArray and np.__version__ < "2":
        return  # it exports no read-only array
    data.flags.writeable = False
    with refused("is read-only"):
        call(driver.array(data, kind=kind))
    assert passing("const float*")(driver.array(data, kind=kind)) == address(data.ctypes.data)


def pinned(driver, tensor):
    driver.register(tensor.data_ptr(), tensor.nbytes, None)
    return tensor


def test_cpu_memory_must_be_pinned(passing, driver):
    call = passing("float*")
    for pageable in (torch.zeros(4), np.zeros(4, "f4")):
        with refused("is in pageable CPU memory"):
            call(pageable)
    tensor = pinned(driver, torch.nn.Parameter(torch.zeros(4)))
    assert call(tensor[1:]) == address(tensor.data_ptr() + 4)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("__nv_bfloat16*", torch.bfloat16),
        ("at::BFloat16*", torch.bfloat16),
        ("__nv_fp8_e4m3*", torch.float8_e4m3fn),
        ("__nv_fp8_e5m2*", torch.float8_e5m2),
    ],
)
def test_torchs_own_dtypes_are_told_apart(passing, driver, name, dtype):
    call, tensor = passing(name), pinned(driver, torch.zeros(4, dtype=dtype))
    assert call(tensor) == address(tensor.data_ptr())
    with refused("has dtype float16"):
        call(tensor.view(torch.float16))


def test_tensors_whose_memory_is_not_their_value_are_refused(passing, driver):
    call, tensor = passing("void*"), pinned(driver, torch.ones(1, dtype=torch.complex64))
    for lazy in (tensor.conj(), tensor.conj().imag):
        with refused("is a lazily negated or conjugated view"):
            call(lazy)
    for unreadable in (torch.eye(2).to_sparse(), torch.zeros(2, device="meta")):
        with refused("cannot be read as an array"):
            call(unreadable)


def test_pointer_passes_anything_unchecked(passing, driver):
    call, array = passing("float*"), driver.array(np.zeros((4, 4), "i2").T)
    assert call(None) == address(0)
    assert call(cubinet.Pointer(2**64 - 1)) == address(2**64 - 1)
    assert call(cubinet.Pointer(array)) == address(array.address)
    with refused(r"is an int.\nPass a CUDA tensor, None, or an address in cubinet.Pointer"):
        call(4096)
    for target in (-1, 1.0, "x", None):
        with pytest.raises(cubinet.ArgumentError, match="is not an address"):
            cubinet.Pointer(target)


def test_a_wrong_count_shows_the_signature():
    kernel = cubinet.load_kernel("__global__ void k(int a, float* b) {}")
    with pytest.raises(TypeError, match=r"takes 2 arguments, but got 1.\n.*k\(int a, float\* b\)"):
        kernel(1, grid=1, block=1)


def test_many_parameters_keep_their_order(driver):
    parameters = ", ".join(f"short p{i}" for i in range(70))
    cubinet.load_kernel(f"__global__ void k({parameters}) {{}}")(*range(70), grid=1, block=1)
    assert b"".join(driver.launch()["arguments"]) == np.arange(70, dtype="i2").tobytes()


class _AsJaxHasIt(DlpackArray):
    @property
    def __cuda_array_interface__(self):
        return {**self.data.__array_interface__, "version": 2}


@pytest.mark.parametrize(("given", "asked"), [(None, 1), (0x1001, 0x1001)])
def test_an_array_whose_interface_names_no_stream_is_ordered_through_dlpack(driver, given, asked):
    array = driver.array(np.zeros(2, np.float32), kind=_AsJaxHasIt)
    cubinet.load_kernel("__global__ void k(const float* x) {}")(
        array, grid=1, block=1, stream=given
    )
    assert array.asked_for_stream == asked
    calls = [(each["call"], each["stream"]) for each in driver.take() if "stream" in each]
    assert calls == [("launch", given or 0), ("wait", given or 0)]
