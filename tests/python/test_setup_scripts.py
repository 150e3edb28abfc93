"""`cubinet install`, and `setup.py` with cubinet's import. Everything goes into a new venv."""

import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile

import pytest
from recording import ROOT, STAND_INS

SOURCES = {
    "csrc/bind.cpp": """
    #include <torch/extension.h>
    #include CHOSEN
    int launch();
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
      assert(!"setuptools defines NDEBUG");
      m.def("launch", launch);
      m.attr("facts") = std::make_tuple(CHOICE, FORCED, C10_STRINGIZE(TORCH_EXTENSION_NAME));
    }""",
    "csrc/kernel.cu": """
    #include <../shared/answer.h>
    __global__ void kernel() {}
    int launch() { kernel<<<1, 1>>>(); return ANSWER + EXTRA; }""",
    "csrc/operators.cpp": '#include <torch/library.h>\nTORCH_LIBRARY(demo, m) { m.def("one", [] { return 1; }); }',
    "csrc/choice.h": "#define CHOICE 2",
    "csrc/forced.h": "#define FORCED 3",
    "shared/answer.h": "#define ANSWER 40",
    "empty folder/notes.txt": "",
    "demo/__init__.py": "",
}
SCRIPT = """
import os, shutil, subprocess, torch
from setuptools import setup
from setuptools.command.bdist_wheel import bdist_wheel
from MODULE import BuildExtension, CUDAExtension, CppExtension, CUDA_HOME, include_paths

assert torch.cuda.is_available() and shutil.which("cl.exe")
assert torch.cuda.get_device_capability() == ((9, 0) if "CUBINET_ARCH" in os.environ else (8, 0))
words = subprocess.check_output([CUDA_HOME + "/bin/nvcc", "-V"], text=True).split()
assert words[words.index("release") + 1] == torch.version.cuda + ","

class Download(bdist_wheel):
    def run(self):
        raise RuntimeError("would download a binary")

class Build(BuildExtension.with_options(use_ninja=False)):
    def build_extensions(self):
        assert self.compiler.compiler_type == "unix"
        self.extensions[0].extra_compile_args["nvcc"].append("-DEXTRA=2")
        super().build_extensions()

flags = {"cxx": ["-include", "csrc/forced.h"], "nvcc": ["-gencode", "arch=compute_35,code=sm_35", "-O3 -Iempty folder"]}
setup(
    name="demo", version="1", packages=["demo"], cmdclass={"build_ext": Build, "bdist_wheel": Download},
    ext_modules=[
        CUDAExtension("demo._C", ["csrc/bind.cpp", "csrc/kernel.cu"], include_dirs=[include_paths("cuda")],
                      define_macros=[("CHOSEN", '"choice.h"')], extra_compile_args=flags),
        CppExtension("demo_operators", ["csrc/operators.cpp"]),
    ],
)
"""
USE = """
import torch, cubinet, demo._C, demo_operators
print(demo._C.facts, demo._C.launch(), torch.ops.demo.one(), cubinet.stats().compiles)
"""


class Python:
    """Sees the test's packages, has no tools on its PATH, and has a GPU only when asked."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder = folder
        (self.packages,) = folder.glob("lib/python*/site-packages")
        (self.packages / "outer.pth").write_text("\n".join(site.getsitepackages()))

    def __call__(self, *words, status=0, gpu=False, **variables):
        hardware = {"LD_LIBRARY_PATH": str(STAND_INS)} if gpu else {"CUDA_VISIBLE_DEVICES": ""}
        result = subprocess.run(
            [self.folder / "bin/python", *words],
            env={**os.environ, "PATH": "", "PIP_NO_INDEX": "1", **hardware, **variables},
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return (result.stderr if status else result.stdout).strip()


@pytest.fixture
def python(tmp_path):
    return Python(tmp_path / "venv")


def project(tree, module="torch.utils.cpp_extension", **changes):
    return tree({**SOURCES, "setup.py": SCRIPT.replace("MODULE", module), **changes})


@pytest.mark.slow
def test_an_unedited_project_installs_outlives_its_folder_and_uninstalls(tree, python):
    root = project(tree)
    python("-m", "cubinet", "install", root, CUBINET_ARCH="sm_90")
    assert not (root / "build").exists()
    shutil.rmtree(root)
    assert python("-c", USE, gpu=True) == "(2, 3, '_C') 42 1 0"
    python("-m", "pip", "uninstall", "-y", "demo")
    assert [path.name for path in python.packages.iterdir()] == ["outer.pth"]


@pytest.mark.slow
def test_one_switched_import_gives_a_wheel_for_any_platform_with_no_target(tree, python, cache):
    root = project(tree, "cubinet.cpp_extension")
    python("-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--use-pep517", root)
    assert not cache.exists()
    shutil.rmtree(root)
    with zipfile.ZipFile(python.folder / "demo-1-py3-none-any.whl") as wheel:
        assert not any(str(root).encode() in wheel.read(name) for name in wheel.namelist())
        copied = {name.split("/")[2] for name in wheel.namelist() if "_C.cubinet" in name}
        assert copied == {"csrc", "empty folder", "shared"}
        wheel.extractall(python.packages)
    assert python("-c", USE, gpu=True) == "(2, 3, '_C') 42 1 2"


@pytest.mark.slow
def test_a_project_of_nothing_but_an_extension_installs_it(tree, python):
    script = """
import setuptools, torch.utils.cpp_extension as helpers
setuptools.setup(name="bare", ext_modules=[helpers.CUDAExtension("bare", ["a.cu"])], cmdclass={"build_ext": helpers.BuildExtension})
"""
    source = '#include <torch/extension.h>\nPYBIND11_MODULE(bare, m) { m.attr("n") = 42; }'
    python("-m", "cubinet", "install", tree({"setup.py": script, "a.cu": source}))
    assert python("-c", "import bare; print(bare.n)", gpu=True) == "42"


@pytest.mark.slow
def test_an_editable_install_follows_edits(tree, python):
    python(
        "-m",
        "cubinet",
        "install",
        "-e",
        project(tree),
        CUBINET_ARCH="sm_90",
        NVCC_APPEND_FLAGS="-DEXTRA=3",
    )
    tree({"shared/answer.h": "#define ANSWER 50"})
    assert python("-c", USE, gpu=True) == "(2, 3, '_C') 53 1 1"


@pytest.mark.slow
def test_an_editable_install_replaces_no_file_of_the_users(tree, python):
    root = project(tree, **{"demo/_C.py": "mine"})
    assert "Move that file away" in python("-m", "cubinet", "install", "-e", root, status=1)
    assert (root / "demo/_C.py").read_text() == "mine"


@pytest.mark.slow
def test_an_error_shows_at_install_in_a_few_lines(tree, python):
    root = project(tree, **{".gitmodules": "path = shared"})
    (root / "shared/answer.h").unlink()
    errors = python("-m", "cubinet", "install", root, status=1, CUBINET_ARCH="sm_90").splitlines()
    assert errors[-2:] == [
        f"{root}/shared is an empty git submodule.",
        "Run: git submodule update --init --recursive",
    ]
    assert len(errors) <= 6


def test_a_folder_with_no_project_is_refused(python, tmp_path):
    assert "has no setup.py" in python("-m", "cubinet", "install", tmp_path, status=1)


def test_an_extension_that_was_installed_in_format_1_imports(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/formats/installed-1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert __import__("sample_extension").answer() == 42


@pytest.mark.parametrize(
    "search",
    [
        "importlib.machinery.PathFinder().find_spec('_ops', [here]).origin",
        "glob.glob(here + '/_ops*.so')[0]",
        "importlib.machinery.FileFinder(here, (importlib.machinery.ExtensionFileLoader, importlib.machinery.EXTENSION_SUFFIXES)).find_spec('_ops').origin",
    ],
    ids=["by name", "by pattern", "by suffix"],
)
@pytest.mark.slow
def test_a_package_that_finds_its_library_loads_it_under_plain_python(tree, python, search):
    script = """
import setuptools, torch.utils.cpp_extension as helpers
class Build(helpers.BuildExtension):
    def get_ext_filename(self, name):
        return name.replace(".", "/") + ".so"
setuptools.setup(name="finder", packages=["finder"], ext_modules=[helpers.CppExtension("finder._ops", ["a.cpp"])], cmdclass={"build_ext": Build})
"""
    package = f"""
import glob, importlib.machinery, os, torch
here = os.path.dirname(__file__)
torch.ops.load_library({search})
"""
    files = {"a.cpp": SOURCES["csrc/operators.cpp"], "finder/__init__.py": package}
    root = tree({"setup.py": script, **files})
    python("-m", "cubinet", "install", root)
    assert (root / "finder/__init__.py").read_text().strip() == package.strip()
    assert python("-c", "import finder, torch; print(torch.ops.demo.one())", gpu=True) == "1"
    python("-m", "pip", "uninstall", "-y", "finder")
    assert [path.name for path in python.packages.iterdir()] == ["outer.pth"]
