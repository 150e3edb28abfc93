"""What differs on Windows: `long`, processes, the command line and the Python tools."""

import ctypes
import os
import shutil
import struct
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from extensions import inline
from recording import BUILD, STAND_INS, command, finish, run_python, start_python

import cubinet

pytestmark = pytest.mark.windows

EMPTY = "__global__ void k() {}"
LOAD = f"import cubinet; cubinet.compile_kernel({EMPTY!r}, 'k', arch='sm_90')"


def test_a_kernels_int64_has_64_bits_and_its_long_32(driver):
    source = "__global__ void k(int64_t a, long b, size_t c, int64_t* d, long* e, long2* f) {}"
    kernel = cubinet.load_kernel(source)
    wide, narrow = driver.array(np.zeros(2, "int64")), driver.array(np.zeros(2, "int32"))
    kernel(-(2**40), -2, 2**40, wide, narrow, narrow, grid=1, block=1)
    assert b"".join(driver.launch()["arguments"][:3]) == struct.pack("<qiQ", -(2**40), -2, 2**40)
    with pytest.raises(cubinet.ArgumentError, match="out of range"):
        kernel(0, 2**31, 0, None, None, None, grid=1, block=1)
    for pointers in ((wide, None), (None, wide)):
        with pytest.raises(cubinet.ArgumentError, match=r"(?s)long has 32 bits.*int64_t"):
            kernel(0, 0, 0, None, *pointers, grid=1, block=1)


def test_host_code_keeps_64_bits_and_says_what_to_write_for_long(driver, monkeypatch):
    monkeypatch.setenv("NAME", "张三")
    source = """
    __global__ void k(int64_t, long) {}
    std::string f(torch::Tensor x, int64_t n, bool as_long) {
      if (as_long) x.data_ptr<long>();
      k<<<1, 1>>>(x.data_ptr<int64_t>()[1] + n, 7);
      char text[99];
      snprintf(text, 99, "%ld %lld %zu %s %d", -1L, x[1].item<int64_t>(), sizeof(long), getenv("NAME"), RAND_MAX);
      return text;
    }"""
    f = inline("std::string f(torch::Tensor, int64_t, bool);", source).f
    x = torch.tensor([0, 2**40])
    assert f(x, 2**33, False) == f"-1 {2**40} 4 张三 32767"
    assert b"".join(driver.launch()["arguments"]) == struct.pack("<qi", 2**40 + 2**33, 7)
    with pytest.raises(RuntimeError, match="write int64_t"):
        f(x, 0, True)
    for _ in range(30):
        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(f, [x] * 4, range(4), [False] * 4))) == 1


def has_ended(process_id, patience_ms=0):
    system = ctypes.windll.kernel32
    handle = system.OpenProcess(0x100000, False, process_id)
    return not handle or system.WaitForSingleObject(handle, patience_ms) == 0


def test_a_worker_that_crashes_hangs_or_loses_its_parent(tmp_path):
    note = tmp_path / "worker"
    faulty = {"CUBINET_NVRTC": str(STAND_INS / "libfaulty_nvrtc.dll"), "FAULT": str(note)}

    def error(**variables):
        return start_python(LOAD, **faulty | variables).communicate(timeout=60)[1]

    assert "the compiler crashed (exit status 0x" in error(FAULT="crash")
    assert "time limit of 6 s" in error(CUBINET_COMPILE_TIMEOUT="6")
    assert has_ended(int(note.read_text()))
    note.write_text("")
    with start_python(LOAD, **faulty) as parent:
        while parent.poll() is None and not note.read_text():
            time.sleep(0.05)
        assert not has_ended(worker := int(note.read_text()))
        parent.kill()
    assert has_ended(worker, patience_ms=60_000)


def test_many_cold_processes_compile_once_into_the_users_local_folder(tmp_path):
    variables = {"CUBINET_CACHE_DIR": "", "LOCALAPPDATA": str(tmp_path / "张 三")}
    crowd = [start_python(f"{LOAD}; print(cubinet.stats()[0])", **variables) for _ in range(6)]
    assert sorted(map(finish, crowd)) == [*"000001"]
    assert len(list(tmp_path.glob("张 三/cubinet/v1/entries/*/*"))) == 1


def test_the_program_prewarms_a_bundle_that_python_serves_from(tree, tmp_path):
    root = tree(
        {"源 码/k.cu": EMPTY, "源 码/m.json": '{"version": 1, "loads": [{"source": "k.cu"}]}'}
    )
    bundle = root / "é.bundle"
    words = ["prewarm", root / "源 码/m.json", "--arch=sm_90", "--bundle", bundle]
    stale = {"VIRTUAL_ENV": sys.prefix, "CUDA_PATH": str(tmp_path)}
    output = subprocess.check_output([BUILD / "bin/cubinet.exe", *words], env=os.environ | stale)
    assert f"wrote {bundle}," in output.decode()
    command("cache", "clear")
    program = "import cubinet, sys; cubinet.load_kernel(sys.argv[1])(grid=1, block=1); print(*cubinet.stats())"
    variables = {"CUBINET_BUNDLES": f";{bundle};", "CUBINET_NVRTC": "missing"}
    assert run_python(program, root / "源 码/k.cu", driver=True, **variables) == "0 1"


def test_run_gives_the_programs_status_and_a_ninja(tree):
    script = "import subprocess, sys; subprocess.check_call(['ninja', '--version']); sys.exit(7)"
    assert command("run", tree({"a b.py": script}) / "a b.py", status=7) == "1.11.1"


@pytest.fixture
def portable(tmp_path):
    """Runs a copy of this Python that has a `._pth` file, as ComfyUI ships one."""
    folder, home = tmp_path / "python_embeded", Path(sys.base_prefix)
    (folder / "Lib/site-packages").mkdir(parents=True)
    for each in (home / "python.exe", *home.glob("*.dll"), *home.glob("Library/bin/*.dll")):
        shutil.copy(each, folder)
    # The file is read as UTF-8. cubinet's own start-up file is not in this copy's site folder.
    lines = [home / "Lib", home / "DLLs", home / "Lib/site-packages", "import site"]
    (folder / "python._pth").write_text("\n".join(map(str, lines)), encoding="utf-8")
    for each in home.glob("Lib/site-packages/wine.pth"):
        shutil.copy(each, folder / "Lib/site-packages")

    def run(*words, **variables):
        variables = {**os.environ, "CUBINET_ARCH": "sm_90", **variables}
        result = subprocess.run(
            [folder / "python.exe", *words],
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
        return result.stdout.decode(errors="replace").strip()

    assert run("-c", "import sys; print(sys.flags.ignore_environment)") == "1"
    return run


def test_a_portable_python_runs_installs_and_is_enabled(portable, tree):
    load = """from torch.utils.cpp_extension import load_inline
print(load_inline("m", "int f();", "int f() { return 7; }", functions="f").f())"""
    setup = """import setuptools, torch.utils.cpp_extension as helpers
setuptools.setup(name="node", ext_modules=[helpers.CUDAExtension("node", ["a.cu"])], cmdclass={"build_ext": helpers.BuildExtension})"""
    source = '#include <torch/extension.h>\nPYBIND11_MODULE(node, m) { m.attr("n") = 42; }'
    root = tree({"load.py": load, "node/setup.py": setup, "node/a.cu": source})
    assert portable("-m", "cubinet", "run", root / "load.py") == "7"
    portable("-m", "cubinet", "install", root / "node", "--no-index")
    assert portable("-c", "import node; print(node.n)") == "42"
    portable("-m", "cubinet", "enable")
    assert portable("-s", root / "load.py") == "7"


def test_a_project_that_asks_for_nvcc_and_cl_installs(tree, tmp_path):
    script = """
import shutil, subprocess, setuptools
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension
assert b"release" in subprocess.check_output([CUDA_HOME + "/bin/nvcc", "-V"]) and shutil.which("cl")
extension = CUDAExtension("demo", ["csrc/a.cpp"], extra_compile_args=["/O2", "/Iinc", "/DMORE=2"])
setuptools.setup(name="demo", version="1", py_modules=[], ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
"""
    source = '#include <torch/extension.h>\n#include <a.h>\nPYBIND11_MODULE(demo, m) { m.attr("n") = N + MORE; }'
    root = tree({"setup.py": script, "csrc/a.cpp": source, "inc/a.h": "#define N 40"})
    command("install", "-w", tmp_path, root, "--no-index")
    shutil.rmtree(root)
    with zipfile.ZipFile(Path(tmp_path, "demo-1-py3-none-any.whl")) as wheel:
        wheel.extractall(tmp_path / "包")
    assert (
        run_python("import demo; print(demo.n)", driver=True, PYTHONPATH=str(tmp_path / "包"))
        == "42"
    )
