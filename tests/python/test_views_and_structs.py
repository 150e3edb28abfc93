"""Strided tensors, tuples, lists and tensor maps. ctypes says what the bytes must be."""

import ctypes
import struct

import numpy as np
import pytest
import torch
from recording import DlpackArray, InterfaceArray, address_of

import cubinet

ONE = {"grid": 1, "block": 1}


def load(parameters, before=""):
    return cubinet.load_kernel(f"{before}\n__global__ void k({parameters}) {{}}", "k")


def view(parameters):
    return load(parameters, "#include <cubinet/view.h>\nusing cubinet::View;")


@pytest.fixture
def pinned(driver):
    driver.register(1, 2**63, None)


@pytest.mark.parametrize("kind", [InterfaceArray, DlpackArray])
def test_a_view_gets_the_sizes_and_strides_of_any_array(driver, kind):
    kernel = view("View<const float, 2> x, View<float, 1, int> y")
    whole = np.zeros((6, 8), np.float32)
    driver.array(whole)
    for part in (whole, whole.T, whole[1::2, 3:], whole[::-1]):
        kernel(kind(part, 0, None), None, **ONE)
        strides = [each // 4 for each in part.strides]
        expected = [struct.pack("Q4q", part.ctypes.data, *part.shape, *strides), bytes(16)]
        assert driver.launch()["arguments"] == expected


def test_a_packed_accessor_takes_a_channels_last_tensor(driver, pinned):
    kernel = load(
        "at::PackedTensorAccessor32<at::Half, 4, at::RestrictPtrTraits> x", "#include <ATen/ATen.h>"
    )
    x = torch.zeros(2, 3, 4, 5).half().to(memory_format=torch.channels_last)
    kernel(x, **ONE)
    assert driver.launch()["arguments"] == [
        address_of(x) + struct.pack("8i", *x.shape, *x.stride())
    ]


@pytest.mark.parametrize(
    ("parameter", "tensor", "message"),
    [
        ("View<float, 2>", torch.zeros(4), "has 1 dimensions.\nReshape it to have 2"),
        ("View<float, 1>", torch.zeros(4).double(), "has dtype float64.\nConvert it to float32"),
        ("View<float4, 1>", torch.zeros(8), "has elements of 4 bytes, and the view's have 16"),
        ("View<float, 1>", torch.zeros(4)._neg_view(), "lazily negated"),
        ("View<float, 1, int>", torch.zeros(1).expand(2**31), "cannot be indexed with int32"),
        ("View<float, 1>", 3, "is an int.\nPass a CUDA tensor"),
    ],
    ids=range(6),
)
def test_a_view_is_checked(pinned, parameter, tensor, message):
    with pytest.raises(cubinet.ArgumentError, match=message):
        view(parameter)(tensor, **ONE)


def test_strided_keeps_every_check_but_contiguity(driver, pinned):
    kernel, x = load("float2* x"), torch.zeros(4, 4)
    kernel(cubinet.Strided(x.T), **ONE)
    assert driver.launch()["arguments"] == [address_of(x)]
    for given, message in (
        (x.T, "not contiguous.\n.*cubinet.Strided"),
        (cubinet.Strided(x.int().T), "has dtype int32"),
        (cubinet.Strided(x[:, 1:]), "not aligned to 8"),
    ):
        with pytest.raises(cubinet.ArgumentError, match=message):
            kernel(given, **ONE)
    with pytest.raises(cubinet.ArgumentError, match="Pass a tensor"):
        cubinet.Strided(4096)


def test_vector_types_take_tuples(driver):
    kernel = load("int2, float4, uchar3, dim3, __half2", "#include <cuda_fp16.h>")
    kernel((1, -2), [1, 2.5, 3, 4], (1, 2, 255), (7, 8, 9), (0.5, 2), **ONE)
    packed = [
        ("2i", 1, -2),
        ("4f", 1, 2.5, 3, 4),
        ("3B", 1, 2, 255),
        ("3I", 7, 8, 9),
        ("2e", 0.5, 2),
    ]
    assert driver.launch()["arguments"] == [struct.pack(*each) for each in packed]


STRUCTS = """
struct Inner { char flag; double weight; };
struct Outer { const float* __restrict__ in; short sizes[3]; Inner inner; int2 at; bool is_last = true; };
"""


def test_a_struct_takes_a_tuple_member_by_member(driver, pinned):
    class Inner(ctypes.Structure):
        _fields_ = (("flag", ctypes.c_byte), ("weight", ctypes.c_double))

    class Outer(ctypes.Structure):
        _fields_ = (
            *(("x", ctypes.c_void_p), ("sizes", ctypes.c_short * 3), ("inner", Inner)),
            *(("at", ctypes.c_int * 2), ("is_last", ctypes.c_bool)),
        )

    kernel, x = load("Outer outer", STRUCTS), torch.zeros(3)
    rest = (1, 2, 3), (4, 0.5), (5, 6), True
    for given in ((x, *rest), (x, rest[0], Inner(4, 0.5), *rest[2:]), Outer(x.data_ptr(), *rest)):
        kernel(given, **ONE)
        assert driver.launch()["arguments"] == [bytes(Outer(x.data_ptr(), *rest))]
    for given, message in (
        ((x.double(), *rest), r"\(Outer outer\), member 1 \(const float\*\) has dtype float64"),
        ((x, (1, 2, 70000), *rest[1:]), r"member 2 .*, member 3 \(int16_t\) is 70000"),
        ((x, *rest[:3]), "has 4 members.\nPass 5"),
    ):
        with pytest.raises(cubinet.ArgumentError, match=message):
            kernel(given, **ONE)


@pytest.mark.parametrize(
    ("declared", "layout"),
    [
        ("struct S { double d; char a; alignas(4) char b; };", "db3xb3x"),
        ("#pragma pack(1)\nstruct S { char a; double d; char b; };\n#pragma pack()", "=bdb"),
    ],
)
def test_members_go_where_the_compiler_put_them(driver, declared, layout):
    load("S s", declared)((1, 2, 3), **ONE)
    assert driver.launch()["arguments"] == [struct.pack(layout, 1, 2, 3)]


@pytest.mark.parametrize(
    "declared",
    [
        "struct S { int a : 3, b : 5; int c; };",
        "struct S { union { int a; float b; }; int c; };",
        "struct B { int a; }; struct S : B { int b; };",
        "struct S { S(int) {} int a, b; };",
        "union S { int a; double b; };",
    ],
)
def test_a_struct_that_is_not_plain_takes_only_its_bytes(driver, declared):
    kernel = load("S s", declared)
    kernel(b"12345678", **ONE)
    assert driver.launch()["arguments"] == [b"12345678"]
    with pytest.raises(cubinet.ArgumentError, match=r"members are not known.\nPass a buffer of 8"):
        kernel((1, 2), **ONE)


def test_a_tensor_in_a_struct_chooses_the_gpu(driver):
    kernel = load("S s, float* y", "struct S { float* x; };")
    x = driver.array(np.zeros(2, np.float32), device=1)
    kernel((x,), None, **ONE)
    assert driver.launch()["device"] == 1
    with pytest.raises(cubinet.ArgumentError, match="is on GPU 0, but an earlier one is on GPU 1"):
        kernel((x,), driver.array(np.zeros(2, np.float32)), **ONE)


def table_at(argument, count):
    return list((ctypes.c_uint64 * count).from_address(*struct.unpack("Q", argument)))


def test_a_list_of_tensors_becomes_a_table_on_the_gpu(driver, pinned):
    kernel = load("const float* const* ins, float** outs")
    tensors = list(torch.zeros(2000, 4))
    for count in (3, 2000):
        kernel(tensors[:count], [None, tensors[1]], **ONE)
        ins, outs = driver.launch()["arguments"]
        assert table_at(ins, count) == [each.data_ptr() for each in tensors[:count]]
        assert table_at(outs, 2) == [0, tensors[1].data_ptr()]
    with pytest.raises(cubinet.ArgumentError, match=r"member 2 \(float\*\) has dtype int32"):
        kernel([], [tensors[0], tensors[0].int()], **ONE)


def test_a_captured_launch_has_a_table_of_its_own(driver, pinned):
    kernel, (a, b) = load("float** x"), torch.zeros(2, 4)
    driver.library.test_capture(0x1001)
    try:
        kernel([a], stream=0x1001, **ONE)
    finally:
        driver.library.test_capture(0)
    (captured,) = driver.launch()["arguments"]
    kernel([b], stream=0x1001, **ONE)
    assert table_at(captured, 1) == [a.data_ptr()]


@pytest.mark.parametrize(
    ("declared", "name", "dtype"),
    [
        (
            "namespace cutlass { struct alignas(2) half_t { short bits; }; }",
            "cutlass::half_t",
            torch.half,
        ),
        (
            "namespace cutlass { struct float_e4m3_t { char bits; }; }",
            "cutlass::float_e4m3_t",
            torch.float8_e4m3fn,
        ),
        ("#include <cuda/std/complex>", "cuda::std::complex<double>", torch.complex128),
        ("#include <c10/util/BFloat16.h>", "c10::BFloat16", torch.bfloat16),
    ],
)
def test_a_librarys_scalar_type_is_checked_as_its_dtype(driver, pinned, declared, name, dtype):
    kernel, x = load(f"{name}* x", declared), torch.empty(4, dtype=dtype)
    kernel(x, **ONE)
    assert driver.launch()["arguments"] == [address_of(x)]
    with pytest.raises(cubinet.ArgumentError, match="has dtype float32"):
        kernel(torch.zeros(4), **ONE)


def test_a_tensor_map_is_encoded_from_the_innermost_dimension(driver):
    kernel = load("const __grid_constant__ CUtensorMap map", "#include <cuda.h>")
    whole = torch.zeros(3, 40, 128, dtype=torch.half).numpy()
    x = driver.array(whole[:, :, :96], device=1)
    kernel(cubinet.tensor_map(x, (1, 8, 64), swizzle=128), **ONE)
    made, launch = (each for each in driver.take() if each["call"] in ("map", "launch"))
    assert [made[key] for key in ("type", "sizes", "strides", "box", "swizzle")] == [
        6,
        [96, 40, 3],
        [256, 10240],
        [64, 8, 1],
        3,
    ]
    assert (
        launch["device"] == 1 and launch["arguments"][0][:16] == struct.pack("Q", x.address).hex()
    )
    for tensor, box, keywords, message in (
        (x, (8, 64), {}, "has 3 dimensions"),
        (x, (1, 8, 4), {}, "a row of the box has 8 bytes"),
        (x, (1, 8, 64), {"swizzle": 64}, "a row of the box has 128 bytes"),
        (x, (1, 300, 8), {}, "from 1 to 256"),
        (x, (1, 8, 8), {"swizzle": "128B"}, "as in swizzle=128"),
        (driver.array(whole[0].T), (8, 8), {}, "last stride is not 1"),
        (driver.array(whole[0].reshape(-1, 20)), (8, 8), {}, "dimension 0 is 40 bytes"),
        (driver.array(whole[0], device=2), (8, 8), {}, "need sm_90"),
    ):
        with pytest.raises(cubinet.ArgumentError, match=message):
            cubinet.tensor_map(tensor, box, **keywords)


def test_an_array_whose_interface_lacks_its_dtype_is_read_through_dlpack(driver):
    class Array(DlpackArray):
        @property
        def __cuda_array_interface__(self):
            raise AttributeError("not for bfloat16")

    x = driver.array(np.zeros(2, np.float32), kind=Array)
    load("const float* x")(x, **ONE)
    assert driver.launch()["arguments"] == [struct.pack("Q", x.address)]
