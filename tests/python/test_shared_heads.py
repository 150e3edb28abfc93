"""Files that start with the same includes share Clang's reading of them, and none can tell."""

import os
import signal

import pytest
from extensions import forget
from recording import finish, start_python
from watching import children_of, has_ended, wait_for

import cubinet
from cubinet.cpp_extension import load

pytestmark = pytest.mark.linux

HEADER = """#pragma once
#include <string>
#include <cuda_fp16.h>
__device__ int shift = 3;
static int calls = __COUNTER__;
struct Named { virtual std::string name() { return __FILE__; } };
template <int N> __global__ void k(half* x) { *x = __int2half_rn(N + shift); }
template <int N> int run() { k<N><<<N, 1>>>(nullptr); return ++calls * STEP + N; }
"""
HEAD = '// The {n}th file.\n#define STEP {step}\n#include "common.cuh"  /* {n} */\n'
TAIL = "int f{n}() {{ return run<{n}>() + 1000 * __LINE__ + 10000 * __COUNTER__; }}\n"
BOUND = """#include <torch/extension.h>
int f1(), f2(), f3(), f4();
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("f", [] { return std::vector{f1(), f2(), f3(), f4()}; });
}"""


@pytest.fixture
def sources(tree, monkeypatch):
    """Writes four CUDA files, which one worker compiles. `changes` replace some of them."""
    monkeypatch.setenv("MAX_JOBS", "1")

    def write(**changes):
        files = {f"f{n}": (HEAD + TAIL).format(n=n, step=100) for n in range(1, 5)} | changes
        named = {f"{name}.cu": text for name, text in files.items()} | {"bound.cpp": BOUND}
        root = tree(named | {"common.cuh": HEADER})
        forget("shared")
        return [str(root / name) for name in named]

    return write


def test_each_file_has_its_own_variables_lines_and_kernels(sources, driver):
    module = load("shared", sources(f3=(HEAD + TAIL).format(n=3, step=200)))
    assert module.f() == [14101, 14102, 14203, 14104]
    assert [each["grid"][0] for each in driver.take("launch")] == [1, 2, 3, 4]


def test_the_bytes_are_those_of_files_that_share_nothing(sources, tmp_path, monkeypatch):
    stores = []
    for jobs in ("1", "4"):
        stores.append(store := tmp_path / f"cache{jobs}")
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(store))
        monkeypatch.setenv("MAX_JOBS", jobs)
        load("shared", sources())
    first, second = ({each.name: each.read_bytes() for each in s.rglob("*.entry")} for s in stores)
    assert len(first) == 10 and first == second


def test_a_mistake_is_reported_at_its_own_file_and_line(sources):
    with pytest.raises(cubinet.CompileError, match=r"f3\.cu:5.*undeclared identifier 'oops'"):
        load("shared", sources(f3=HEAD.format(n=3, step=100) + "\nint f3() { return oops; }"))


def test_a_header_that_the_head_lacks_is_reported_where_it_is_included(sources):
    files = {f"f{n}": "\n" * n + "#include <nowhere.h>\nint x;" for n in range(1, 5)}
    with pytest.raises(cubinet.CompileError, match=r"f1\.cu:2.*nowhere\.h"):
        load("shared", sources(**files))


def test_a_file_that_needs_a_repair_keeps_its_head(sources):
    tail = "int f2() { k<2><<<{2, 2}, 1>>>(nullptr); return STEP; }"
    assert load("shared", sources(f2=HEAD.format(n=2, step=100) + tail)).f()[1] == 100


@pytest.mark.parametrize("name", ['"f2.cu"', "SELF", "__FILE__"])
def test_a_file_that_includes_itself_reads_its_head_again(sources, name):
    head = '#undef STEP\n#define STEP 100\n#include "common.cuh"\n'
    files = {f"f{n}": head + TAIL.format(n=n) for n in (1, 3, 4)}
    files["f2"] = f"""{head}int f2();
    #ifndef SELF
    #define SELF "f2.cu"
    #undef STEP
    #define STEP 7
    #include {name}
    int f2() {{ return STEP; }}
    #endif"""
    assert load("shared", sources(**files)).f()[1] == 100


def start_a_long_compile(sources):
    tail = "constexpr int spin() { for (;;); }\nstatic_assert(spin());"
    program = """import cubinet, sys
    from cubinet.cpp_extension import load
    try:
        load("shared", sys.argv[1:])
    except cubinet.CompileError as error:
        print(error)"""
    files = sources(**{f"f{n}": HEAD.format(n=n, step=100) + tail for n in range(1, 5)})[:4]
    return start_python("\n    " + program, *files, CUBINET_ARCH="sm_90")


def copy_of_a_worker(process, other_than=None):
    def find():
        copies = [copy for worker in children_of(process.pid) for copy in children_of(worker)]
        return next((each for each in copies if each != other_than), None)

    return wait_for(find)


def test_a_copy_ends_with_the_program(sources):
    with start_a_long_compile(sources) as process:
        copy = copy_of_a_worker(process)
        process.kill()
    assert wait_for(lambda: has_ended(copy))


def test_a_copy_that_dies_is_a_crash_of_the_compiler(sources):
    process = start_a_long_compile(sources)
    os.kill(first := copy_of_a_worker(process), signal.SIGKILL)
    os.kill(copy_of_a_worker(process, first), signal.SIGKILL)
    assert "crashed (signal 9" in finish(process)
