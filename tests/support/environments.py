"""New Python environments that see the tests' packages and no compiler, and small projects."""

import os
import shutil
import site
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

from recording import STAND_INS

UV = str(Path(sysconfig.get_path("scripts"), "uv"))
TOOLS = [shutil.which(each) for each in ("sh", "git", "sed", "basename", "uname")]
SETUP = """
import setuptools
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
{before}
setuptools.setup(name="{name}", version="1", py_modules=[], cmdclass={{"build_ext": BuildExtension}},
                 ext_modules=[CUDAExtension("{name}", ["k.cu"])], {keywords})
"""
SOURCE = """#include <torch/extension.h>
__global__ void k() {}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", [] { k<<<1, 1>>>(); return 42; }); }"""


def project(folder, name="demo", before="", keywords="", requires=None):
    folder.mkdir(parents=True)
    (folder / "setup.py").write_text(SETUP.format(name=name, before=before, keywords=keywords))
    (folder / "k.cu").write_text(SOURCE)
    if requires:
        (folder / "pyproject.toml").write_text(f"[build-system]\nrequires = {requires!r}\n")
    return folder


def wheel(folder, name, version="1", requires=()):
    """Of one module, which has its version."""
    folder.mkdir(exist_ok=True)
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        "METADATA": "\n".join([*lines, *(f"Requires-Dist: {each}" for each in requires)]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{name}.py", f"version = {version!r}")
        for file, text in files.items():
            archive.writestr(f"{name}-{version}.dist-info/{file}", text + "\n" * bool(text))


def _copy_or_link(file, place):
    """Clang and its headers would take up most of what a run of the tests writes."""
    is_clangs = "sysroot" in Path(file).parts or Path(file).name == "cubinet-clang"
    (os.symlink if is_clangs else shutil.copy)(file, place)


class Environment:
    """Its packages are links to the tests', but for cubinet, which is a copy.

    With `portable`, it has a `._pth` file that ends in that line.
    """

    def __init__(self, folder, installer="pip", portable=None):
        self.folder, self.python = folder, folder / "bin/python"
        venv.create(folder, symlinks=portable is None)
        (self.packages,) = folder.glob("lib/python*/site-packages")
        for each in Path(site.getsitepackages()[0]).iterdir():
            if "cubinet" in each.name and each.is_dir():
                shutil.copytree(each, self.packages / each.name, copy_function=_copy_or_link)
            elif "cubinet" in each.name:
                shutil.copy(each, self.packages)
            elif each.name == "__pycache__" or (installer != "pip" and each.name[:3] == "pip"):
                continue
            elif each.suffix == ".dist-info":  # uv follows no link to one
                shutil.copytree(each, self.packages / each.name, copy_function=os.symlink)
            else:
                (self.packages / each.name).symlink_to(each)
        (tools := folder / "tools").mkdir()
        for tool in *TOOLS, *[UV] * (installer == "uv"):
            (tools / Path(tool).name).symlink_to(tool)
        if installer == "pip":
            (folder / "bin/pip").write_text(
                f"#!{self.python}\nfrom pip._internal.cli.main import main\nexit(main())"
            )
            (folder / "bin/pip").chmod(0o755)
        if portable is not None:
            (folder / "pyvenv.cfg").unlink()
            library = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")]
            lines = [*library, str(self.packages), portable]
            (folder / "bin/python._pth").write_text("\n".join(lines) + "\n")
        self.variables = {
            **{name: value for name, value in os.environ.items() if "CUDA" not in name},
            "PATH": str(tools),
            "CUDA_PATH": str(tools),
            "CUDA_VISIBLE_DEVICES": "",
            "PIP_NO_INDEX": "1",
            "UV_OFFLINE": "1",
            "PIP_CACHE_DIR": str(folder / "cache"),
            "UV_CACHE_DIR": str(folder / "cache"),
            "VIRTUAL_ENV": str(folder),
        }

    def run(self, *words, status=0, cwd=None, **variables):
        """Returns the output or, if it is to fail, the errors."""
        result = subprocess.run(
            list(map(str, words)),
            env=self.variables | variables,
            cwd=cwd or self.folder,
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return (result.stderr if status else result.stdout).strip()

    def cubinet(self, *words, **options):
        return self.run(self.python, "-m", "cubinet", *words, **options)

    def prints(self, program, **options):
        """With a GPU."""
        return self.run(self.python, "-c", program, LD_LIBRARY_PATH=str(STAND_INS), **options)

    def calls(self, *modules, **options):
        """What the extensions of `project` give."""
        calls = ", ".join(f"__import__({each!r}).f()" for each in modules)
        return list(map(int, self.prints(f"print({calls})", **options).split()))

    def has(self, name):
        return any(self.packages.glob(f"{name}-*-info"))
