"""Seeing what the compiler made, and what it warned of."""

import pickle
import re
import shutil
import subprocess
import warnings

import pytest
from recording import command

import cubinet
from cubinet._core import inspection

TWO = """
__global__ void one(float* x) { *x = sqrtf(*x); }
__global__ void other(int* x) { atomicAdd(x, 1); }
"""
SPILLING = """
__global__ void __launch_bounds__(1024, 2) k(float* x) {
  float kept[64];
  for (int i = 0; i < 64; ++i) kept[i] = x[i * 9];
  __syncthreads();
  for (int i = 0; i < 64; ++i) x[i] = kept[i] * kept[63 - i];
}"""


@pytest.mark.linux
def test_ptx_and_sass_hold_just_the_kernel():
    for made in (cubinet.load_kernel(TWO, "one"), cubinet.compile_kernel(TWO, "one")):
        assert re.findall(r"\.entry (\w+)", made.ptx) == ["_Z3onePf"]
        assert made.ptx.count("{") == made.ptx.count("}") and "cubinet" not in made.ptx
        assert "MUFU" in made.sass and "probe" not in made.sass and "_Z5other" not in made.sass
    assert "MUFU" not in cubinet.load_module(TWO).other.sass


def test_sass_says_how_to_get_nvdisasm(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(cubinet.ToolchainError, match="pip install nvidia-cuda-nvdisasm"):
        _ = cubinet.load_kernel(TWO, "one").sass


def test_spills_are_the_assemblers_and_occupancy_the_drivers():
    kernel, binary = cubinet.load_kernel(SPILLING), cubinet.compile_kernel(SPILLING)
    stores = int(re.search(r"(\d+) bytes spill stores", binary.log)[1])
    assert kernel.spill_bytes == binary.spill_bytes == stores > 0
    assert cubinet.load_kernel(TWO, "one").spill_bytes == 0
    assert (kernel.occupancy((16, 16)), kernel.occupancy(64, shared_mem=10**6)) == (8, 0)


def test_a_binary_is_still_a_tuple_of_five_and_prints_briefly():
    binary = cubinet.compile_kernel(TWO, arch="sm_80")
    cubin, arch, _, _, _ = binary
    assert repr(binary) == f"<cubinet.Binary 2 kernels for {arch}, {len(cubin)} bytes>"
    assert pickle.loads(pickle.dumps(binary)).ptx == binary.ptx


@pytest.mark.linux
def test_the_command_writes_what_the_suffix_says(tree):
    root = tree({"k.cu": SPILLING})
    for suffix, start in ((".ptx", b"//"), (".sass", b"\t."), (".cubin", b"\x7fELF")):
        report = command("compile", root / "k.cu", "--arch=sm_90", "-o", root / f"k{suffix}")
        assert (root / f"k{suffix}").read_bytes().startswith(start)
    assert re.search(r"[1-9]\d* bytes spilled; its registers allow an occupancy of 100%", report)
    assert "8 blocks of 256" in command("compile", root / "k.cu", "--block=256", driver=True)


@pytest.mark.linux
@pytest.mark.parametrize(
    ("arch", "flag"), [("sm_80", "-lineinfo"), ("sm_100", "-lineinfo"), ("sm_90", "-G")]
)
def test_line_information_names_the_real_files_wherever_they_move(tree, cache, arch, flag):
    source = '#include "inc/twice.cuh"\n__global__ void k(int* x) {\n  *x = twice(*x);\n}\n'
    root = tree(
        {
            "k.cu": source,
            "inc/twice.cuh": "\n__noinline__ __device__ int twice(int x) { return 2 * x; }",
        }
    )
    for is_moved in (False, True):
        binary = cubinet.compile_kernel(root / "k.cu", arch=arch, options=[flag])
        (root / "k.cubin").write_bytes(binary.cubin)
        listing = subprocess.check_output(
            [inspection._find_nvdisasm(), "-g", root / "k.cubin"], text=True
        )
        assert f'"{root}/k.cu", line 3' in listing and f'"{root}/inc/twice.cuh", line 2' in listing
        assert binary.from_cache == is_moved
        root = root.rename(root.with_name(f"{root.name} moved"))
    assert not any(bytes(root.parent) in each.read_bytes() for each in cache.rglob("*.entry"))


def warned(*arguments, **keywords):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cubinet.compile_kernel(*arguments, **keywords)
    return [str(each.message) for each in caught]


UNUSED = "static __device__ int helper() { return 1; }\n__global__ void k() {\n  int spare;\n}\n__global__ void j(int* x) { *x = helper(); }"


def test_a_warning_is_shown_once_at_its_line(tree):
    path = tree({"k.cu": "#include <ATen/ATen.h>\n#pragma GCC diagnostic push\n" + UNUSED}) / "k.cu"
    assert warned(path, "k") == [
        f'cubinet: {path}:5: variable "spare" was declared but never referenced.'
    ]
    assert warned(path, "k") == []


@pytest.mark.parametrize("flag", ["-w", "-diag-suppress 177", "-Xcudafe --diag_suppress=177"])
def test_a_warning_can_be_turned_off(tree, flag):
    assert warned(tree({"k.cu": UNUSED}) / "k.cu", options=[flag, "-Werror", "all-warnings"]) == []


@pytest.mark.parametrize("flags", [["-Werror"], ["--Werror=all-warnings"], ["-Werror", "-O3"]])
def test_werror_fails_a_cached_load_too(flags):
    for _ in range(2):
        with pytest.raises(cubinet.CompileError, match='variable "spare"') as caught:
            cubinet.load_kernel(UNUSED, "k", options=flags)
        assert caught.value.diagnostics[0].line == 3


def test_the_assemblers_report_is_printed_if_it_is_asked_for(capfd):
    cubinet.load_kernel(TWO, "one")
    assert capfd.readouterr().err == ""
    cubinet.load_kernel(TWO, "one", options=["-Xptxas", "-v"])
    assert re.search(r"ptxas info *: Used \d+ registers", capfd.readouterr().err)


@pytest.mark.parametrize(
    ("lines", "line"),
    [("#define N 4", 1), ("#undef N\n#define N 4", 2), ("#ifndef N\n#define N 4\n#endif", None)],
)
def test_a_source_that_redefines_a_given_macro_is_told(tree, lines, line):
    path = tree({"k.cu": lines + "\n__global__ void k(int* x) { *x = N; }"}) / "k.cu"
    said = [each.partition(", so")[0] for each in warned(path, "k", defines={"N": 8})]
    assert said == ([f"cubinet: {path}:{line}: this redefines N"] if line else [])


@pytest.mark.parametrize(
    ("parameters", "header"),
    [("half* x", "cuda_fp16.h"), ("int n, const __nv_bfloat16* x", "cuda_bf16.h")],
)
def test_a_type_without_its_header_names_the_header(parameters, header):
    with pytest.raises(cubinet.CompileError, match=f"Add #include <{header}>") as caught:
        cubinet.load_kernel(f"__global__ void k({parameters}) {{ x[0] + 1; }}")
    assert len(caught.value.diagnostics) == 1 and "does not apply" not in str(caught.value)


def test_bad_inline_ptx_is_reported_at_its_line(tree):
    header = '__device__ inline int get() {\n  int x;\n  asm("mov.b33 %0, 1;" : "=r"(x));\n  return x;\n}'
    root = tree(
        {"k.cu": '#include "get.cuh"\n__global__ void k(int* x) { *x = get(); }', "get.cuh": header}
    )
    with pytest.raises(cubinet.CompileError, match="Unknown modifier") as caught:
        cubinet.load_kernel(root / "k.cu")
    assert caught.value.diagnostics[0][:2] == (str(root / "get.cuh"), 3)


def test_a_misspelt_command_is_named_beside_the_real_ones():
    assert "no command 'comple'.\nUse one of: compile, prewarm" in command("comple", status=2)
    assert "cache has no command 'lsit'" in command("cache", "lsit", status=2)
