"""What the compiler made."""

import os
from typing import NamedTuple

from . import _native
from .errors import Error, ToolchainError
from .frameworks import package_dirs


class _Fields(NamedTuple):
    cubin: bytes
    arch: str
    log: str
    from_cache: bool
    kernels: dict[str, str]


class Binary(_Fields):
    """What `compile_kernel` made. `kernels` maps each name to its signature."""

    spill_bytes = 0  # of all its kernels
    _ptx = ""

    @classmethod
    def of(cls, loaded: _native.LoadedModule) -> "Binary":
        cubin, arch, log, from_cache, ptx, spill_bytes = loaded.binary()
        binary = cls(cubin, arch, log, from_cache, loaded.signatures())
        binary._ptx, binary.spill_bytes = ptx, spill_bytes
        return binary

    @property
    def ptx(self) -> str:
        return kept_ptx(self._ptx)

    @property
    def sass(self) -> str:
        return disassemble(self.cubin)

    def __repr__(self) -> str:
        count = len(self.kernels)
        kernels = f"{next(iter(self.kernels)):.60}" if count == 1 else f"{count} kernels"
        return f"<cubinet.Binary {kernels} for {self.arch}, {len(self.cubin)} bytes>"


def kept_ptx(ptx: str) -> str:
    if not ptx:
        raise Error(
            "this code is from a cubin, or from a bundle that has no PTX.\n"
            "Load it from its source, with no such bundle."
        )
    return ptx


def disassemble(cubin: bytes, symbol: str = "") -> str:
    """All of its code, or that kernel's."""
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, "code.cubin"), "wb") as file:
            file.write(cubin)
        command = [_find_nvdisasm(), "--print-code", file.name]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise ToolchainError(f"{done.stderr.strip()}\nInstall a later nvdisasm than {command[0]}.")
    rule = "//--------------------- "
    own = (part for part in done.stdout.split(rule) if part.startswith(f".text.{symbol} "))
    return next((rule + part for part in own), done.stdout)


def _find_nvdisasm() -> str:
    import shutil

    homes = [os.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH")]
    homes += [
        os.path.join(folder, package)
        for package in ("nvidia/cu13", "triton/backends/nvidia")
        for folder in package_dirs()
    ]
    folders = [os.path.join(home, "bin") for home in [*homes, "/usr/local/cuda"] if home]
    if found := shutil.which("nvdisasm", path=os.pathsep.join([*os.get_exec_path(), *folders])):
        return found
    raise ToolchainError("SASS needs nvdisasm.\nRun: pip install nvidia-cuda-nvdisasm")
