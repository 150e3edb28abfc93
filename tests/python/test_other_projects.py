"""Projects that do not use torch's helpers: Hugging Face's kernels, and plain extensions."""

import os
import subprocess
import sys

import pytest
import torch
from recording import command, run_python

pytestmark = pytest.mark.linux

KERNEL = {
    "build.toml": """
    [general]
    name = "two-parts"
    [torch]
    src = ["torch-ext/binding.cpp"]
    [kernel.first]
    backend = "cuda"
    depends = ["torch"]
    src = ["first/k.cu", "first/k.h"]
    cuda-flags = ["-DN=1"]
    [kernel.second]
    backend = "cuda"
    depends = ["torch"]
    src = ["second/k.cu"]
    [kernel.metal]
    backend = "metal"
    src = ["absent.mm"]
    """,
    "first/k.h": "",
    "first/k.cu": '#include "k.h"\nint first() { return N; }',
    "second/k.cu": "#ifndef N\n#define N 20\n#endif\nint second() { return N; }",
    "torch-ext/binding.cpp": """#include <torch/library.h>
    #include "registration.h"
    int first(), second();
    TORCH_LIBRARY_EXPAND(TORCH_EXTENSION_NAME, ops) {
    #ifdef CUDA_KERNEL
      ops.def("sum", [] { return int64_t(first() + second()); });
    #endif
    }
    REGISTER_EXTENSION(TORCH_EXTENSION_NAME)""",
    "torch-ext/two_parts/__init__.py": "from ._ops import ops, add_op_namespace_prefix",
}


def install(root, site, **variables):
    options = "--no-deps", "--no-build-isolation", "--no-index", "--target", site
    return command("install", *options, root, CUBINET_ARCH="sm_86", **variables)


def test_a_folder_with_a_build_toml_installs_and_is_left_as_it_was(tree, tmp_path):
    root = tree(KERNEL)
    before = sorted(root.rglob("*"))
    install(root, tmp_path / "site")
    assert sorted(root.rglob("*")) == before
    program = "import two_parts as k; print(k.ops.sum(), k.add_op_namespace_prefix('x'))"
    said = run_python(program, PYTHONPATH=tmp_path / "site", CUBINET_ARCH="sm_86")
    assert said == "21 _two_parts::x"


@pytest.mark.slow
def test_a_projects_own_library_is_installed_with_it(tree, tmp_path):
    script = """from setuptools import setup
from torch.utils.cpp_extension import CppExtension
setup(name="own", ext_modules=[CppExtension("own", ["own.cpp"], libraries=["answer"],
                                            library_dirs=["lib"], extra_objects=["other.o"])])"""
    source = """#include <torch/extension.h>
    extern "C" int answer(), other();
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.attr("sum") = answer() + other(); }"""
    files = {"lib/a.c": "int answer(void) { return 40; }", "o.c": "int other(void) { return 2; }"}
    root = tree({"setup.py": script, "own.cpp": source, **files})
    for words in "-shared lib/a.c -o lib/libanswer.so", "-c o.c -o other.o":
        subprocess.run(["cc", "-fPIC", *words.split()], cwd=root, check=True)
    install(root, tmp_path / "site")
    root.rename(tmp_path / "gone")
    program = "import own; print(own.sum)"
    assert run_python(program, PYTHONPATH=tmp_path / "site", CUBINET_ARCH="sm_86") == "42"


@pytest.mark.slow
def test_headers_that_only_torchs_include_are_installed_too(tree, tmp_path):
    script = """from setuptools import setup
from torch.utils.cpp_extension import CppExtension
setup(name="own", ext_modules=[CppExtension("own", ["own.cpp"], include_dirs=["eigen"])])"""
    headers = {"eigen/Eigen/SparseCore": '#include "a.h"', "eigen/Eigen/a.h": "", "eigen/b.h": ""}
    root = tree({"setup.py": script, "own.cpp": "#include <pybind11/eigen.h>", **headers})
    command("install", "--no-build-isolation", "--no-index", "--target", tmp_path / "site", root)
    copied = {each.name for each in (tmp_path / "site/own.cubinet/eigen").rglob("*.*")}
    assert copied == {"a.h"}


PLAIN = {
    "setup.py": """from setuptools import Extension, setup
setup(name="plain", ext_modules=[Extension("in_c", ["c.c"], define_macros=[("N", "7")]),
                                 Extension("in_cpp", ["cpp.cpp"], include_dirs=["include"])])""",
    "c.c": """#include <Python.h>
    static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "in_c"};
    PyMODINIT_FUNC PyInit_in_c(void) {
      PyObject* new = PyModule_Create(&definition);
      PyModule_AddIntConstant(new, "n", N);
      return new;
    }""",
    "cpp.cpp": """#include <pybind11/pybind11.h>
    const std::string word(3, 'x');
    PYBIND11_MODULE(in_cpp, m) { m.def("f", [] { return word; }); }""",
    "include/.keep": "",
}


@pytest.mark.slow
def test_plain_extensions_become_ordinary_modules_where_there_is_no_compiler(tree, tmp_path):
    root = tree(PLAIN)
    (root / "include/pybind11").symlink_to(f"{torch.__path__[0]}/include/pybind11")
    install(root, tmp_path / "site", PATH=os.path.dirname(sys.executable))
    program = "import sys, in_c, in_cpp; print(in_c.n, in_cpp.f(), 'cubinet' in sys.modules)"
    assert run_python(program, PYTHONPATH=tmp_path / "site") == "7 xxx False"
