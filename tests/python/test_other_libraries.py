"""Other people's headers and libraries, C files, and the library in a build folder."""

import ctypes
import json
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest
import torch
from extensions import inline
from recording import ROOT, command, run_python

import cubinet
from cubinet.cpp_extension import load

pytestmark = pytest.mark.linux

EIGEN = Path("/usr/include/eigen3")
needs_eigen = pytest.mark.skipif(not EIGEN.exists(), reason="needs Debian's libeigen3-dev")
CALLER = 'extern "C" int answer(); int f() { return answer(); }'


def make_library(folder, file, answer):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "answer.c").write_text(f"int answer(void) {{ return {answer}; }}")
    kind = "-shared" if ".so" in file else "-c"
    made = "answer.o" if file.endswith(".a") else file
    subprocess.run(["cc", "-fPIC", kind, "answer.c", "-o", made], cwd=folder, check=True)
    if made != file:
        subprocess.run(["ar", "rcs", file, made], cwd=folder, check=True)


@pytest.mark.parametrize(
    ("file", "flags"),
    [
        ("libshared.so", ["-L{}", "-lshared"]),
        ("libversioned.so.2", ["-L {} -l versioned"]),
        ("libnamed.so", ["{}/libnamed.so"]),
        ("libstatic.a", ["-Wl,-L,{},--whole-archive,-lstatic,--no-whole-archive"]),
        ("plain.o", ["{}/plain.o", "-lnot_needed", "-lcudart"]),
    ],
)
def test_what_the_flags_name_is_linked(tmp_path, file, flags):
    make_library(tmp_path, file, 42)
    assert inline(CALLER, extra_ldflags=[each.format(tmp_path) for each in flags]).f() == 42


def test_a_changed_archive_is_linked_again_and_a_moved_library_is_not(tmp_path, monkeypatch):
    for answer in 1, 2:
        make_library(tmp_path, "libown.a", answer)
        assert inline(CALLER, name="own", extra_ldflags=[tmp_path / "libown.a"]).f() == answer
    make_library(tmp_path / "a b", "libmoved.so", 3)
    program = "import sys, cubinet.cpp_extension as c\n"
    program += (
        "print(c.load_inline('m', sys.argv[1], functions='f', extra_ldflags=sys.argv[2:]).f())"
    )
    monkeypatch.setenv("CUBINET_ARCH", "sm_86")
    run_python(program, CALLER, f'-L"{tmp_path}/a b"', "-lmoved")
    (tmp_path / "a b").rename(tmp_path / "c")
    again = run_python(program, CALLER, f"-L{tmp_path}/c", "-lmoved", CUBINET_COMPILE="never")
    assert again.strip() == "3"


def test_a_library_that_is_not_found_is_named_if_it_matters():
    with pytest.raises(cubinet.CompileError, match="-labsent, which was not found"):
        inline(CALLER, extra_ldflags=["-labsent"])


def test_nccl_is_found_in_its_wheel():
    text = 'extern "C" int ncclGetVersion(int*); int f() { int v; ncclGetVersion(&v); return v; }'
    assert inline(text, extra_ldflags=["-lnccl"]).f() // 10000 == torch.cuda.nccl.version()[0]


def test_a_manifest_of_version_4_has_the_libraries(tmp_path, monkeypatch):
    root = Path(shutil.copytree(ROOT / "tests/formats/libraries-4", tmp_path / "moved"))
    make_library(root / "lib", "libanswer.so", 4)
    monkeypatch.setenv("CUBINET_ARCH", "sm_86")
    command("prewarm", root / "manifest.json", "--bundle", root / "b")
    monkeypatch.setenv("CUBINET_BUNDLES", str(root / "b"))
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(root / "empty"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    monkeypatch.setenv("CUBINET_RECORD", str(root / "again.json"))
    flags = [f"-L{root}/lib", "-lanswer", "-lm"]
    assert load("caller", [root / "caller.cpp"], extra_ldflags=flags).f() == 4
    recorded = json.loads((root / "again.json").read_text())
    assert recorded["version"] == 4
    assert recorded["loads"][0]["extra_ldflags"] == ['-L"lib"', "-lanswer"]


def test_an_installed_extension_of_format_2_is_linked(tmp_path):
    root = Path(shutil.copytree(ROOT / "tests/formats/installed-2", tmp_path / "site"))
    make_library(root / "caller.cubinet/lib", "libanswer.so", 2)
    program = "import caller; print(caller.f())"
    assert run_python(program, PYTHONPATH=root, CUBINET_ARCH="sm_86").strip() == "2"


C_FILE = """
#include <stdlib.h>
int count;
int in_c(int class) { int* new = malloc(4); *new = class + sizeof 'a' + count++; return *new; }
int as_cpp(int x) { return x + 1; }
"""


def test_a_c_file_is_c_unless_only_cpp_can_read_it(tree):
    main = """#include <torch/extension.h>
    extern "C" int in_c(int);
    int as_cpp(int), other(int&);
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
      m.def("f", [](int x) { return std::tuple(in_c(x), as_cpp(x), other(x)); });
    }"""
    root = tree({"main.cpp": main, "a.c": C_FILE, "b.c": "int other(int& x) { return -x; }"})
    assert load("mixed", sorted(root.iterdir())).f(10) == (14, 11, -10)


def test_a_mistake_in_a_c_file_is_told_as_cs(tree):
    with pytest.raises(cubinet.CompileError) as raised:
        load("bad", [tree({"a.c": C_FILE + "int f() { return nothing; }"}) / "a.c"])
    assert [each.line for each in raised.value.diagnostics] == [6]


def test_the_systems_headers_are_found_and_are_in_the_key(tree):
    text = '#include <nlohmann/json.hpp>\nauto f() { return nlohmann::json{{"a", 1}}.dump(); }'
    assert inline(text).f() == '{"a":1}'
    # A folder that has the toolchain's headers too is one of the system's.
    text = "#include <stdio.h>\n#include <own.h>\nint f() { return N; }"
    for number in 1, 2, 1:
        root = tree({"stdio.h": "#error not this one", "own.h": f"#define N {number}"})
        before = cubinet.stats().compiles
        assert inline(text, name="keyed", extra_include_paths=[root]).f() == number
    assert cubinet.stats().compiles == before


EIGEN_KERNEL = """
#include <Eigen/Dense>
__global__ void turn(Eigen::Vector3f v, float* out) {
  const Eigen::Quaternionf q(Eigen::AngleAxisf(*out, Eigen::Vector3f::UnitZ()));
  *out = (q.toRotationMatrix().inverse() * v).cross(v).norm();
}
"""


@needs_eigen
@pytest.mark.slow
def test_eigen_serves_host_code_and_kernels(driver, either_headers):
    host = "#include <pybind11/eigen.h>\nvoid launch(float);\n"
    host += "double f(Eigen::MatrixXd m) { launch(2); return m.trace(); }"
    cuda = EIGEN_KERNEL + "void launch(float x) { turn<<<1, 1>>>({x, 0, 0}, nullptr); }"
    module = inline(host, cuda, extra_include_paths=[EIGEN])
    assert module.f([[1, 2], [3, 4]]) == 5
    assert driver.launch()["arguments"][0] == b"\0\0\0@" + bytes(8)


@needs_eigen
@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_eigen_serves_load_kernel(tree):
    source = tree({"k.cu": EIGEN_KERNEL}) / "k.cu"
    assert "sqrt" in cubinet.compile_kernel(source, "turn", include_dirs=[EIGEN], arch="sm_86").ptx


def test_clang_compiles_a_kernel_that_only_nvrtc_refuses(driver):
    text = """template <int N> struct Stage { int head, extra[N], tail; };
    __global__ void k(Stage<0> stage, int* out) { *out = stage.tail; }
    void f() { k<<<1, 1>>>({1, {}, 2}, nullptr); }"""
    inline("void f();", text).f()
    assert driver.launch()["arguments"][0] == b"\1\0\0\0\2\0\0\0"


@pytest.mark.slow
def test_cub_sums_items_whose_constructor_is_only_the_devices(driver):
    text = """#include <cub/device/device_segmented_reduce.cuh>
    struct Item {
      __device__ __forceinline__ Item();
      __device__ Item operator+(Item other) const { other.x += x; return other; }
      int x;
    };
    __device__ __forceinline__ Item::Item() { x = 0x1234567; }
    int f() {
      size_t bytes = 1;
      return cub::DeviceSegmentedReduce::Sum(&bytes, bytes, (Item*)0, (Item*)0, 1, (int*)0, (int*)0);
    }"""
    assert inline("int f();", text).f() == 0
    assert b"\x67\x45\x23\1" in driver.launch()["arguments"]


BUILT = """
#include <torch/extension.h>
int calls = 0;
extern "C" double add(int a, double b) { return a + b + ++calls; }
TORCH_LIBRARY(SPACE, m) { m.def("calls", [] { return int64_t(calls); }); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("add", add); }
"""
OPENS = {
    "load_library": "torch.ops.load_library(path); print(torch.ops.built.calls() + 4.5)",
    "ctypes": "f = ctypes.CDLL(path).add; f.restype = ctypes.c_double\n"
    "print(f(1, ctypes.c_double(2.5)))",
    "import": "import os, torch.utils.cpp_extension as c\n"
    "print(c._import_module_from_library('built', os.path.dirname(path), True).add(1, 2.5))",
}


@pytest.mark.parametrize("way", OPENS)
@pytest.mark.slow
def test_another_process_opens_the_library_in_the_build_folder(tree, way):
    root = tree({"built.cpp": BUILT.replace("SPACE", "built")})
    program = "import sys, cubinet.cpp_extension as c\n"
    program += "print(c.load('built', sys.argv[1], build_directory=sys.argv[2]).__file__)"
    path = run_python(program, root / "built.cpp", root).strip()
    assert path == str(root / "built.so")
    # One of them finds nothing in the cache.
    cache = {"CUBINET_CACHE_DIR": root / "empty"} if way == "load_library" else {}
    program = f"import ctypes, sys, torch; path = sys.argv[1]\n{OPENS[way]}"
    assert run_python(program, path, **cache).strip() == "4.5"


def test_a_build_folder_of_format_1_opens(tmp_path):
    root = Path(shutil.copytree(ROOT / "tests/formats/built-1", tmp_path / "built"))
    program = "import sys, cubinet._torch.launchers as own\n"
    program += "print(own.load_described(sys.argv[1]).publish().f())"
    assert run_python(program, root / "built.so", CUBINET_ARCH="sm_86").strip() == "1"


@pytest.mark.parametrize("has_folder", [False, True])
def test_a_modules_file_shares_its_variables(tree, has_folder):
    name = f"built_{uuid.uuid4().hex}"
    root = tree({"built.cpp": BUILT.replace("SPACE", name)})
    module = load(name, [root / "built.cpp"], build_directory=root if has_folder else None)
    ctypes.CDLL(module.__file__).add(0, ctypes.c_double(0))
    assert module.add(0, 0) == 2
