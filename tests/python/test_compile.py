"""What compiles, and what the compiler finds in it."""

import struct

import numpy as np
import pytest
import torch
from recording import ON_WINDOWS, ROOT

import cubinet

EMPTY = "__global__ void k() {}\n"
SAMPLES = ROOT / "tests/sources"


def test_an_ordinary_program_compiles_with_its_host_code():
    assert cubinet.compile_kernel(SAMPLES / "ordinary.cu").kernels == {
        "add": "add(const float* a, const float* b, float* sum, int n)",
        "fill<double>": "fill<double>(double* out, double value, int n)",
    }


@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
@pytest.mark.slow
def test_cuda_libraries_compile_beside_the_standard_headers(arch):
    kernels = cubinet.compile_kernel(SAMPLES / "libraries.cu", arch=arch).kernels
    assert set(kernels) == {"tile_product", "block_sum", "grid_sum", "small_floats"}


def test_every_stand_in_header_compiles_under_common_macros():
    table = (ROOT / "runtime/stand_ins/aliases.txt").read_text().splitlines()
    names = [name for line in table if line[0] != "#" for name in line.split()[1:]]
    rows = (ROOT / "runtime/stand_ins/on_demand.txt").read_text().splitlines()
    names += [
        f"cubinet/{row.split()[0]}" for row in rows if " after " in row and row[0] not in "#<"
    ]
    # Thrust's own headers use those names.
    source = "".join(f"#include <{name}>\n" for name in names if "thrust/" not in name) + EMPTY
    defines = dict.fromkeys(["N", "C", "B", "H", "BLOCK", "SIZE", "n"], 4)
    binary = cubinet.compile_kernel("using namespace std;\n" + source, defines=defines)
    assert list(binary.kernels) == ["k"]
    assert "warning" not in binary.log


def test_hopper_instructions_need_no_flag():
    source = '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }'
    assert cubinet.compile_kernel(source).arch == "sm_90"
    with pytest.raises(cubinet.CompileError, match="wgmma"):
        cubinet.compile_kernel(source, arch="sm_80")


def test_arch_beats_the_variable_which_beats_the_gpu(monkeypatch, driver):
    driver.current = 2
    assert cubinet.compile_kernel(EMPTY).arch == "sm_80"
    monkeypatch.setenv("CUBINET_ARCH", "8.6")
    assert cubinet.compile_kernel(EMPTY).arch == "sm_86"
    assert cubinet.compile_kernel(EMPTY, arch="sm_75").arch == "sm_75"


def test_a_bad_target_is_named():
    with pytest.raises(cubinet.ArgumentError, match="'hopper' is not a GPU architecture"):
        cubinet.compile_kernel(EMPTY, arch="hopper")
    with pytest.raises(cubinet.ToolchainError, match=r"no NVRTC for sm_35(.|\n)*needs sm_(50|75)"):
        cubinet.compile_kernel(EMPTY, arch="sm_35")


@pytest.mark.parametrize(
    ("argument", "spelled"),
    [
        (torch.float32, "float"),
        (torch.float16, "__half"),
        (torch.bfloat16, "__nv_bfloat16"),
        (torch.float8_e4m3fn, "__nv_fp8_e4m3"),
        (torch.int64, "long long" if ON_WINDOWS else "long"),
        (np.uint8, "unsigned char"),
        (np.dtype("float64"), "double"),
        ("at::Half", "c10::Half"),
    ],
)
def test_template_args_take_dtypes_and_type_names(argument, spelled):
    source = "template <class T, int N, bool B> __global__ void k(T* out) {}"
    kernel = cubinet.load_kernel(source, template_args=[argument, np.int32(-3), True])
    assert kernel.signature == f"k<{spelled}, -3, true>({spelled}* out)"


NAMED = """
namespace a::b { template <int N> __global__ void nested(int x) {} }
namespace { __global__ void hidden(int y) {} }
namespace c { extern "C" __global__ void plain(int z) {} }
static __global__ void __launch_bounds__(64) bounded(float (*rows)[4], int) {}
#define MAKE(name) __global__ void name##_made(int w) {}
MAKE(macro)
"""


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("a::b::nested<2>", "a::b::nested<2>(int x)"),
        ("nested<2>", "a::b::nested<2>(int x)"),
        ("hidden", "hidden(int y)"),
        ("plain", "c::plain(int z)"),
        ("bounded", "bounded(float (*) [4] rows, int)"),
        ("macro_made", "macro_made(int)"),
    ],
)
def test_kernels_are_found_however_they_are_declared(name, signature):
    assert cubinet.load_kernel(NAMED, name).signature == signature


def test_with_no_name_every_kernel_is_listed():
    assert set(cubinet.compile_kernel(NAMED).kernels) == {
        "hidden",
        "c::plain",
        "bounded",
        "macro_made",
    }


def test_overloads_are_told_apart_by_parameter_types():
    module = cubinet.load_module("__global__ void k(int) {}\n__global__ void k(const float*) {}")
    assert module["k(const float*)"].signature == "k(const float*)"
    with pytest.raises(cubinet.ArgumentError, match=r"could be 2 kernels"):
        module["k"]


def test_a_kernel_on_a_lambda_does_not_hide_the_others():
    source = """
    template <class F> __global__ void apply(F f) { f(); }
    void host() { apply<<<1, 1>>>([] __device__ () {}); }
    __global__ void k() {}
    """
    binary = cubinet.compile_kernel(source, options=["--extended-lambda"])
    assert list(binary.kernels) == ["k"]
    assert "cannot be named" in binary.log


def test_a_signature_too_long_to_demangle_keeps_its_types():
    parameters = ", ".join(f"const float* p{i}" for i in range(120))
    assert (
        cubinet.load_kernel(f"__global__ void k({parameters}) {{}}").signature == f"k({parameters})"
    )


def test_resources_are_reported():
    kernel = cubinet.load_kernel("""
    __global__ void __launch_bounds__(128) k(float* out) {
      __shared__ float tile[100];
      tile[threadIdx.x] = out[0];
      __syncthreads();
      out[1] = tile[3];
    }""")
    assert (kernel.static_shared_mem, kernel.max_threads_per_block) == (400, 128)
    assert 4 <= kernel.registers <= 32


def test_defines_and_flags_reach_the_source():
    source = """
    static_assert(A == 1 && B == 2 && C == 3 && count == 4 && D == 0.5 && E == 1 && F == 0, "");
    static_assert(sizeof(TYPE) == 2 && sizeof(TEXT) == 4 && __cplusplus == 201703, "");
    #ifdef GONE
    #error
    #endif
    __global__ void k() {}
    """
    options = ["-t 4", "", "-D A=1", "-D", "B=2", "-Xcompiler", "-fPIC,-DC=3", "-DGONE -UGONE"]
    options += [
        "-DTYPE=unsigned short",
        '-DTEXT="a b"',
        "-std=c++14",
        "-gencode arch=compute_70,code=sm_70",
    ]
    defines = {"count": 4, "D": 0.5, "E": None, "F": False}
    assert cubinet.compile_kernel(source, options=options, defines=defines).arch == "sm_90"


def test_flags_change_the_code():
    source = "__global__ void k(float* x) { x[0] = sinf(x[1]) / x[2]; }"
    spellings = ([], ["--use_fast_math"], ["-Xptxas -O0"])
    assert len({cubinet.compile_kernel(source, options=each).cubin for each in spellings}) == 3


def test_an_unknown_flag_gets_one_warning():
    with pytest.warns(UserWarning, match="'--frobnicate 3' is unknown") as caught:
        cubinet.compile_kernel(EMPTY, options=["--frobnicate 3", "-O3", "--frobnicate", "3"])
    assert [warning.filename for warning in caught] == [__file__]


def test_equal_inputs_give_equal_cubins(monkeypatch, tmp_path):
    first = cubinet.compile_kernel(NAMED, options=["-lineinfo"])
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "other"))
    second = cubinet.compile_kernel(NAMED, options=["-lineinfo"])
    assert not second.from_cache
    assert first.cubin == second.cubin
    assert first.cubin.startswith(b"\x7fELF")


def test_a_byte_order_mark_and_crlf_are_read(tree):
    root = tree({"k.cu": b"\xef\xbb\xbf#define A \\\r\n 1\r\n__global__ void k(int a = A) {}"})
    assert cubinet.load_kernel(str(root / "k.cu")).signature == "k(int a)"


def test_the_stand_ins_constants_reach_a_cubin_only_if_their_address_is_taken():
    source = """#include <limits>
    #if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
    __global__ void keeps_every_constant() {}
    #endif
    __global__ void k(const int** out) { *out = USE std::numeric_limits<float>::digits; }"""
    name = b"E6digits"
    by_value = cubinet.compile_kernel(source, defines={"USE": "*out +"})
    by_address = cubinet.compile_kernel(source, defines={"USE": "&"})
    assert name in by_address.cubin
    assert (name in by_value.cubin) == ("keeps_every_constant" in by_value.kernels)


@pytest.mark.parametrize(
    "body",
    [
        "#ifndef M_PI\n#error no M_PI\n#endif",
        "static_assert(sizeof(fmax(1.0f, 2)) == sizeof(double) && sizeof(sqrt(2)) == 8);",
        "static_assert(sizeof(timeval) == 16 && sizeof(int64_t) == 8);",
        "#ifndef CUDART_VERSION\n#error no CUDART_VERSION\n#endif",
        "static_assert(sizeof(texCubemap<float>(0, 0, 0, 0)) == 4);",
        "static_assert(sizeof(cudaError_t) == 4);",
        "#define GLUE(a, b) a##b\n#if !GLUE(INT_, MAX)\n#error no INT_MAX\n#endif",
    ],
)
def test_a_source_that_includes_nothing_still_sees_the_libraries(body):
    source = f"__global__ void k() {{\n{body}\n}}"
    assert list(cubinet.compile_kernel(source, "k").kernels) == ["k"]


@pytest.mark.parametrize("options", [[], ["--use_fast_math"]])
def test_a_lean_compile_gives_the_instructions_of_a_full_one(options):
    source = """extern "C" __global__ void k(float* x, double* y, int4* z, int n) {
      __shared__ float all[64];
      all[threadIdx.x] = expf(x[n]) / sinf(__ldg(x)) + powf(x[1], 3) + min(n, 2u) + abs(x[2]);
      __syncthreads();
      atomicAdd(y, __shfl_xor_sync(~0u, all[n], 1) + rsqrt(*y) + max(*x, *y) + __popc(n));
      *z = make_int4(warpSize, blockDim.x, clock(), __float_as_int(*x));
    }"""
    lean, full = (
        cubinet.compile_kernel(text, "k", arch="sm_90", options=options).cubin
        # The full prelude has a `timeval` of its own.
        for text in ("using timeval = int;\n" + source, "#include <cmath>\n" + source)
    )
    assert section(lean, b".text.k") == section(full, b".text.k")


def section(cubin, name):
    (table,), (size, count, names) = (
        struct.unpack_from("Q", cubin, 40),
        struct.unpack_from("3H", cubin, 58),
    )
    headers = [struct.unpack_from("I20x2Q", cubin, table + size * i) for i in range(count)]
    start = headers[names][1]
    (found,) = (
        cubin[offset : offset + length]
        for at, offset, length in headers
        if cubin.startswith(name + b"\0", start + at)
    )
    return found


@pytest.mark.parametrize(
    ("more", "names", "runs"),
    [
        ("", ["k"], 1),
        ('namespace own { extern "C" __global__ void other(int*) {} }', ["k", "own::other"], 1),
        ("#if 0\n__global__ void absent() {}\n#endif", ["k"], 2),
        ("#include <cub/warp/warp_reduce.cuh>", ["k"], 1),
        ("#define OPEN namespace a {\nOPEN __global__ void hidden() {} }", ["a::hidden", "k"], 4),
        ("#define KERNEL(name) __global__ void name() {}\nKERNEL(made)", ["k", "made"], 2),
        ("__device__ int counter;", ["k"], 2),
    ],
)
def test_kernels_that_the_text_shows_need_no_second_pass(monkeypatch, capfd, more, names, runs):
    monkeypatch.setenv("CUBINET_LOG", "1")
    binary = cubinet.compile_kernel("__global__ void k(const float* x, int n) {}\n" + more)
    assert sorted(binary.kernels) == names
    assert str(binary.kernels["k"]) == "k(const float* x, int n)"
    # NVRTC 12.1 keeps every constant, and variables need the second pass.
    least = 2 if ".version 8.1\n" in binary.ptx else 1
    assert capfd.readouterr().err.count(": run ") == max(runs, least)


@pytest.mark.parametrize(
    "value", ["std::array<int, 2>{1, 7007}[1]", "std::get<0>(std::tuple<int>(7007))"]
)
def test_a_standard_class_may_be_used_without_its_header(value):
    source = f"__global__ void k(int* out) {{ *out = {value}; }}"
    assert " 7007;" in cubinet.compile_kernel(source=source, name="k", arch="sm_80").ptx
