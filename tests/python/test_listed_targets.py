"""`-gencode` and `-arch` choose `__CUDA_ARCH__` as under nvcc, and GPUs may be newer than NVRTC."""

import re
import struct

import pytest
from extensions import inline
from recording import command, nvrtc_12, run_python

import cubinet

ARCH = "__global__ void k(int (*)[__CUDA_ARCH__]) {}"
LINKED = [
    "__device__ int f(); __global__ void k(int* x) { *x = f(); }",
    "__device__ int f() { return 1; }",
]


def gencode(arch, code=None):
    return f"-gencode=arch=compute_{arch},code={code or f'sm_{arch}'}"


def capability_of(cubin):
    (flags,) = struct.unpack_from("I", cubin, 48)
    return (flags >> 8 if cubin[8] >= 8 else flags) & 0xFF


def arch_seen(gpu, *flags):
    binary = cubinet.compile_kernel(ARCH, "k", arch=f"sm_{gpu}", options=flags)
    assert capability_of(binary.cubin) == int(gpu.rstrip("f")) and "warning" not in binary.log
    return int(re.search(r"_Z1kPA(\d+)_i", binary.ptx)[1])


@pytest.mark.parametrize(
    ("gpu", "flags", "expected"),
    [
        ("90", [gencode(80, "compute_80")], 800),
        (
            "90",
            ["-gencode", 'arch=compute_86,code=\\"sm_86,compute_86\\"', gencode(80, "compute_80")],
            860,
        ),
        ("90", ["-arch=sm_80"], 800),
        ("90", ["--gpu-architecture=compute_75", "--gpu-code=sm_75,compute_75"], 750),
        ("90", [gencode(80, "[sm_80,sm_90]")], 800),
        ("89", [gencode(80), gencode(86, "compute_86")], 800),  # a cubin beats PTX
        ("121", [gencode("120f")], 1200),
        ("120", ["-arch=sm_90a"], 900),
        # The GPU's own is listed, or nothing would serve it.
        ("90", [gencode(80, "compute_80"), gencode("90a")], 900),
        ("90", [gencode(80), gencode(100, "compute_100")], 900),
        ("121", [gencode("120a"), gencode("100f", "compute_100f")], 1210),
        ("90", ["-arch=native"], 900),
        ("90", [gencode(35, "compute_35")], 900),
    ],
)
def test_a_kernel_sees_the_target_that_the_driver_would_choose(gpu, flags, expected):
    assert arch_seen(gpu, *flags) == expected


def test_each_choice_has_its_own_entry():
    assert [arch_seen("90", *flags) for flags in ([], ["-arch=sm_80"], ["-arch=sm_86"], [])] == [
        900,
        800,
        860,
        900,
    ]


@pytest.mark.parametrize("more", ["", "-rdc=true"])
def test_an_extensions_kernel_has_the_body_of_the_listed_target(more):
    source = """__global__ void k(int* x) {
    #if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900
      __shared__ int all[100];
      all[x[0]] = 1;
      __syncthreads();
      x[0] = all[x[1]];
    #endif
    }
    int f() { cudaFuncAttributes a; cudaFuncGetAttributes(&a, k); return a.sharedSizeBytes; }"""
    flags = [gencode(80, "compute_80"), more]
    assert inline("int f();", source, extra_cuda_cflags=flags).f() > 0
    assert inline("int f();", source, extra_cuda_cflags=[more]).f() == 0


def test_a_family_serves_its_members_alone(tree, monkeypatch):
    root = tree(
        {
            "k.cu": ARCH,
            "m.json": '{"version": 1, "loads": [{"source": "k.cu", "options": ["-arch=sm_100f"]}]}',
        }
    )
    command("prewarm", root / "m.json", "--arch=sm_100f", "--bundle", root / "b")
    monkeypatch.setenv("CUBINET_BUNDLES", str(root / "b"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    assert cubinet.compile_kernel(
        root / "k.cu", arch="sm_103", options=["-arch=sm_100f"]
    ).from_cache
    with pytest.raises(cubinet.CompileError, match="the target is sm_101, but was sm_100f"):
        cubinet.compile_kernel(root / "k.cu", arch="sm_101", options=["-arch=sm_100f"])


@pytest.mark.parametrize("gpu", ["sm_101", "sm_150"])
def test_a_gpu_of_an_unknown_family_gets_ptx(gpu, tree):
    source = "__global__ void k(float* x, int n) {}"
    ptx = cubinet.compile_kernel(source, arch="sm_80").ptx
    for given in (source, tree({"k.ptx": ptx}) / "k.ptx"):
        binary = cubinet.compile_kernel(given, arch=gpu)
        assert b".entry _Z1kPfi" in binary.cubin and binary.kernels["k"].startswith("k(float*")


def test_linked_code_is_never_labelled_as_a_gpus_that_cannot_run_it():
    assert capability_of(cubinet.compile_kernel(LINKED, arch="sm_129").cubin) == 120
    with pytest.raises(cubinet.ToolchainError, match="cannot make code for sm_150"):
        cubinet.compile_kernel(LINKED, arch="sm_150")


@pytest.mark.linux
def test_a_double_is_added_atomically_before_sm_60(monkeypatch):
    monkeypatch.setenv("CUBINET_NVRTC", nvrtc_12())
    source = """#include <ATen/cuda/Atomic.cuh>
    __global__ void k(double* x) { gpuAtomicAdd(x, 1.0); atomicAdd(x + 1, 2.0); }"""
    old, new = (cubinet.compile_kernel(source, "k", arch=each).ptx for each in ("sm_52", "sm_60"))
    assert ".cas.b64" in old and ".cas" not in new


def test_flags_in_a_file_are_refused():
    with pytest.raises(cubinet.ArgumentError, match="flags from a file"):
        cubinet.load_kernel(ARCH, options=["--options-file", "flags.txt"])


def test_torchs_list_names_the_targets_only_where_there_is_no_gpu(tree):
    program = "import cubinet; print(cubinet.compile_kernel('__global__ void k() {}').arch)"
    listed = {"TORCH_CUDA_ARCH_LIST": "Turing;8.6+PTX"}
    assert run_python(program, **listed) == "sm_86"
    assert run_python(program, driver=True, **listed) == "sm_90"
    manifest = (
        tree({"m.json": '{"version": 1, "loads": [{"text": "__global__ void k2() {}"}]}'})
        / "m.json"
    )
    assert command("prewarm", manifest, **listed).startswith("2 passes")
    errors = command("prewarm", manifest, status=1, TORCH_CUDA_ARCH_LIST="fast")
    assert "TORCH_CUDA_ARCH_LIST is 'fast'" in errors
