"""A cubin holds what was asked for, and little else."""

import re
import struct

import pytest

import cubinet


def sections_of(cubin):
    (table,) = struct.unpack_from("Q", cubin, 0x28)
    size, count, names = struct.unpack_from("3H", cubin, 0x3A)
    headers = [struct.unpack_from("I20xQQ", cubin, table + size * i) for i in range(count)]
    strings = cubin[headers[names][1] :]
    return {
        strings[name : strings.index(0, name)].decode(): cubin[start : start + length]
        for name, start, length in headers
    }


def code_of(source, name, **keywords):
    """The machine code of each function, and the whole cubin."""
    cubin = cubinet.compile_kernel(source, name, arch="sm_90", **keywords).cubin
    sections = sections_of(cubin).items()
    return {key[6:]: value for key, value in sections if key.startswith(".text.")}, cubin


WANTED = 'extern "C" __global__ void wanted(int* out) { out[threadIdx.x] *= 3; }\n'


@pytest.mark.parametrize(
    "others",
    [
        "__global__ void other(int* out) { *out = 1; }",
        "#define MAKE(name) __global__ void name(int* out) { *out = 1; }\nMAKE(one) MAKE(two)",
        "template <int N> __global__ void bad() { static_assert(N < 0); }\n"
        "template __global__ void bad<1>();",
    ],
)
def test_a_named_kernel_is_compiled_alone(others):
    assert code_of(WANTED + others, "wanted")[0] == {"wanted": code_of(WANTED, None)[0]["wanted"]}


def test_other_instances_of_a_named_template_are_left_out():
    source = """
    template <int N> __global__ void k(int* out) { static_assert(N == 2); *out = N; }
    template __global__ void k<1>(int*);
    """
    assert list(code_of(source, "k", template_args=[2])[0]) == ["_Z1kILi2EEvPi"]


def test_a_named_kernel_keeps_the_variable_that_it_uses(driver):
    source = """
    __constant__ int table[2] = {0x1234567, 0x7654321};
    __global__ void other(int* out) { *out = 1; }
    __global__ void reader(int* out) { *out = table[*out]; }
    """
    assert struct.pack("2i", 0x1234567, 0x7654321) in code_of(source, "reader")[1]


CONSTANTS = """
template <int N> struct Number { static constexpr int value = N; };
template <int N> __device__ constexpr Number<N> unused_constant{};
template <int N> __device__ int sum(int x) {
  if constexpr (N == 0) return x;
  else return [](const auto& a, const auto& b, const auto& c, const auto& d) {
    return a.value - b.value + c.value - d.value + 2;
  }(unused_constant<4 * N>, unused_constant<4 * N + 1>, unused_constant<4 * N + 2>,
    unused_constant<4 * N + 3>) + sum<N - 1>(x);
}
__device__ int used[2] = {0x1234567, 0x7654321};
__global__ void k(int* out) { *out = sum<DEPTH>(used[*out]); }
"""


@pytest.mark.parametrize("options", [[], ["-lineinfo"]])
def test_many_unused_constants_are_dropped_and_the_code_stays_the_same(options):
    few, untrimmed = code_of(CONSTANTS, "k", defines={"DEPTH": 10}, options=options)
    many, trimmed = code_of(CONSTANTS, "k", defines={"DEPTH": 150}, options=options)
    assert len(set(re.findall(rb"unused_constantILi\d+", untrimmed))) == 40
    assert b"unused_constant" not in trimmed
    assert struct.pack("2i", 0x1234567, 0x7654321) in trimmed
    assert many == few
