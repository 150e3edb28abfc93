"""The options of `setup()`, and installs that fall back to torch's own build."""

import os
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.linux

SCRIPT = """
import setuptools
from {module} import BuildExtension, CppExtension
setuptools.setup(
    name="demo", version="1", install_requires=["torch"], cmdclass={{"build_ext": BuildExtension}},
    ext_modules=[CppExtension("demo", ["a.cpp"])],
)
"""
# It needs no header of torch's, so that g++ is quick.
NEEDS_A_COMPILER = """
#include <Python.h>
#include <sys/epoll.h>
PyMODINIT_FUNC PyInit_demo() {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "demo", nullptr, 0, nullptr};
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "readable", EPOLLIN);
  return module;
}"""


def run(*words, **variables):
    variables = {**os.environ, "CUDA_VISIBLE_DEVICES": "", "PIP_NO_INDEX": "1", **variables}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


def build_wheel(root, folder, **variables):
    """Returns the wheel's name and its metadata, and unpacks it in `folder`."""
    result = run("-m", "cubinet", "install", "-w", folder, root, **variables)
    assert result.returncode == 0, result.stderr
    (path,) = folder.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(folder)
        return path.name, wheel.read("demo-1.dist-info/METADATA").decode()


def value_in(folder, expression):
    program = f"import sys, torch; sys.path[0] = {str(folder)!r}; import demo; print({expression})"
    result = run("-c", program, CUBINET_ARCH="sm_90")
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_the_options_of_the_whole_build_reach_each_extension(tree, tmp_path):
    script = """
import setuptools
from torch.utils import cpp_extension as helpers
helpers.COMMON_NVCC_FLAGS.remove("-D__CUDA_NO_HALF_OPERATORS__")
flags = {"nvcc": ["-rdc=true"], "nvcc_dlink": ["-dlink"]}
setuptools.setup(
    name="demo", version="1", include_dirs=["everywhere"], install_requires=["torch"],
    options={"build_ext": {"define": "DEFINED", "undef": "UNDEFINED"}},
    cmdclass={"build_ext": helpers.BuildExtension},
    ext_modules=[
        helpers.CUDAExtension("demo", ["a.cu"], define_macros=[("UNDEFINED", None)], dlink=True,
                              extra_compile_args=flags, py_limited_api=True),
        helpers.CUDAExtension("spare", ["wrong.cu"], optional=True),
    ],
)"""
    source = """#include <torch/extension.h>
    #include <answer.h>
    #include <more.h>
    #if defined(UNDEFINED) || defined(__CUDA_NO_HALF_OPERATORS__) || !defined(Py_LIMITED_API)
    #error
    #endif
    PYBIND11_MODULE(demo, m) { m.attr("n") = ANSWER + DEFINED + MORE; }"""
    root = tree(
        {
            "setup.py": script,
            "a.cu": source,
            "wrong.cu": "nonsense",
            "everywhere/answer.h": "#define ANSWER 31",
            "by_variable/more.h": "#define MORE 10",
        }
    )
    name, metadata = build_wheel(
        root, tmp_path / "wheel", CUBINET_ARCH="sm_90", CPATH=str(root / "by_variable")
    )
    assert name == "demo-1-py3-none-any.whl"
    assert "Requires-Dist: torch\nRequires-Dist: cubinet\n" in metadata
    assert value_in(tmp_path / "wheel", "demo.n") == "42"


@pytest.mark.parametrize("module", ["torch.utils.cpp_extension", "cubinet.cpp_extension"])
def test_an_install_falls_back_to_the_real_compiler_even_with_no_target(tree, tmp_path, module):
    root = tree({"setup.py": SCRIPT.format(module=module), "a.cpp": NEEDS_A_COMPILER})
    name, metadata = build_wheel(root, tmp_path / "wheel", CUBINET_FALLBACK="1")
    assert "linux" in name
    assert "cubinet" not in metadata
    assert value_in(tmp_path / "wheel", "demo.readable") == "1"


def test_a_refused_install_names_the_fallback(tree, tmp_path):
    script = SCRIPT.format(module="torch.utils.cpp_extension")
    root = tree({"setup.py": script, "a.cpp": NEEDS_A_COMPILER})
    result = run("-m", "cubinet", "install", "-w", tmp_path, root, CUBINET_ARCH="sm_90")
    assert result.returncode == 1
    assert "a.cpp:7" in result.stderr
    assert "CUBINET_FALLBACK=1" in result.stderr
