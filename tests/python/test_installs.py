"""The command line, the wheel and the CMake package, as users get them."""

import json
import os
import shutil
import struct
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from recording import BUILD, ROOT, STAND_INS, run_python

import cubinet

SOURCE = '#include "n.h"\ntemplate <class T> __global__ void k(T* x) { *x = N + M; }'


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    assert (
        run("cmake", "--install", BUILD, "--prefix", folder, "--component", "cpp").returncode == 0
    )
    return folder


@pytest.fixture(autouse=True)
def environment_with_nvrtc(monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)


@pytest.fixture(params=["python", "cmake"])
def command(request, prefix):
    return (
        [sys.executable, "-m", "cubinet"] if request.param == "python" else [prefix / "bin/cubinet"]
    )


def test_compile_prints_signatures_and_fills_pythons_cache(command, tree):
    root = tree({"k.cu": SOURCE, "include/n.h": "#define N 1"})
    arguments = ["k.cu", "--kernel", "k<int>", "--arch", "sm_86", "-DM=2", "-I", "include"]
    result = run(
        *command, "compile", *arguments, "-o", "k.cubin", "--", "--use_fast_math", cwd=root
    )
    assert result.stdout.startswith("k.cu: compiled for sm_86\nk<int>(int* x)\n"), result.stderr
    assert "registers" in result.stdout
    binary = cubinet.compile_kernel(
        root / "k.cu",
        "k",
        template_args=["int"],
        arch="sm_86",
        defines={"M": 2},
        include_dirs=[root / "include"],
        options=["--use_fast_math"],
    )
    assert binary.from_cache
    assert binary.cubin == (root / "k.cubin").read_bytes()


def test_the_exit_status_tells_failure_from_wrong_usage(command, tree):
    root = tree({"k.cu": "nonsense"})
    failed = run(*command, "compile", "k.cu", "--arch=sm_86", cwd=root)
    assert (failed.returncode, "k.cu:1" in failed.stderr) == (1, True)
    statuses = [run(*command, *words).returncode for words in ([], ["compile"], ["--help"])]
    assert statuses == [2, 2, 0]


@pytest.mark.slow
def test_outside_cmake_projects_launch_through_the_cpp_api(prefix, tmp_path):
    build = tmp_path / "build"
    packages = distribution("torch").locate_file("")
    places = f"-DCMAKE_PREFIX_PATH={prefix};{packages}/torch;{packages}/nvidia/cu13"
    driver = f"-Dcuda_driver={STAND_INS}/libcuda.so.1"
    for step in (["-S", ROOT / "tests/consumer", "-B", build, places, driver], ["--build", build]):
        result = run("cmake", *step)
        assert result.returncode == 0, result.stdout + result.stderr
    # The recording driver takes the example's launch, but runs nothing.
    assert run(build / "example/with_driver").stdout == "0 of 2048 values are right\n"
    assert (build / "example/with_torch").exists()

    lines = run(build / "torch_consumer").stdout.splitlines()
    assert lines[:4] == [
        "k: argument 1 (float* x) has dtype float16.",
        "k: argument 1 (float* x) is not contiguous.",
        "a tensor is a lazily negated or conjugated view.",
        "a tensor is SparseCPUFloatType.",
    ]
    arguments = "".join(json.loads(lines[-1])["arguments"])
    assert arguments == struct.pack("QQf", int(lines[4]) + 8, 0, 2).hex()

    result = run(build / "consumer", env={**os.environ, "LD_LIBRARY_PATH": str(STAND_INS)})
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [
        "scale<float>(float* x, float factor, int n)",
        "scale<float>: argument 1 (float* x) has dtype int32.",
        "scale<float>: argument 1 (float* x) is in pageable CPU memory.",
        "scale<float>: argument 3 (int n) is a float.",
        '"grid": [2, 3, 1], "block": [32, 1, 1], "shared_mem": 0, "stream": 0, "context_kind": 0, '
        '"arguments": ["0000010000000000", "00000040", "07000000"]}',
        "offset 5, 2 compiles",
    ]


def test_a_cmake_project_finds_the_wheel(tree):
    project = """cmake_minimum_required(VERSION 3.25)
    project(user CXX)
    find_package(cubinet 0.1 REQUIRED)
    add_executable(user main.cpp)
    target_link_libraries(user cubinet::cubinet)"""
    main = """#include <cubinet/cubinet.hpp>
    #include <cubinet/view.h>
    int main() {
      int items[]{1, 2, 3}, size = 2, stride = 2;
      const auto binary = cubinet::compile_kernel("__global__ void k() {}", "k", {}, "sm_80");
      return cubinet::View<int, 1>(items, &size, &stride)(1) + binary.kernels.size();
    }"""
    root = tree({"CMakeLists.txt": project, "main.cpp": main})
    for step in (
        ["-S", root, "-B", root / "b", f"-Dcubinet_DIR={cubinet.get_cmake_dir()}"],
        ["--build", root / "b"],
    ):
        result = run("cmake", *step)
        assert result.returncode == 0, result.stdout + result.stderr
    assert run(root / "b/user", env={"CUBINET_CACHE_DIR": root / "cache"}).returncode == 4
    assert Path(cubinet.get_include(), "cubinet/view.h").is_file()


def test_the_package_needs_only_what_torch_brings(tmp_path):
    """No PATH, no CUDA_HOME, and of NVIDIA's packages only NVRTC and the runtime."""
    packages = tmp_path / "站点 packages"
    shutil.copytree(Path(cubinet.__file__).parent, packages / "cubinet")
    shutil.copy(
        Path(cubinet._core._native.__file__).resolve().with_name("cubinet-worker"),
        packages / "cubinet/_core",
    )
    for name in ("nvidia-cuda-nvrtc", "nvidia-cuda-runtime"):
        for file in distribution(name).files:
            if file.parts[0] == "nvidia" and ".alt." not in file.name:
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), packages / file)
    program = f"""
import sys
sys.path.insert(0, {str(packages)!r})
import cubinet
source = "#include <ATen/ATen.h>\\n#include <cuda_fp8.h>\\n__global__ void k(at::Half* x) {{}}"
print(*cubinet.compile_kernel(source, arch="sm_90").kernels.values())
try:
    cubinet.compile_kernel("#include <mma.h>\\n", arch="sm_90")
    print("found")
except cubinet.ToolchainError as error:
    print(str(error).splitlines()[-1])
"""
    variables = {"PATH": "", "HOME": str(tmp_path)}
    result = run(sys.executable, "-ISc", program, env=variables)
    # A toolkit in one of the usual places cannot be hidden.
    toolkits = (
        Path(each, "include/crt/mma.h") for each in ("/usr/local/cuda", "/opt/cuda", "/usr")
    )
    answers = ['It is one of CUDA\'s headers. Run: pip install "cubinet[cu13]"']
    answers += ["found"] * any(map(Path.exists, toolkits))
    assert result.stdout.splitlines() in [["k(c10::Half* x)", a] for a in answers], result.stderr

    result = run(sys.executable, "-ISc", program, env={**variables, "VIRTUAL_ENV": sys.prefix})
    assert result.stdout.splitlines()[-1] == "found", result.stderr


def test_the_example_runs_with_no_gpu():
    output = run_python(
        "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')",
        ROOT / "examples/first_kernel.py",
    )
    assert "No GPU" in output
    assert "compiles=1, hits=1" in output
