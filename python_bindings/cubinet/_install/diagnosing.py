"""What `cubinet doctor` says of the Python environment."""

import sys

from .._core.errors import Error
from .._torch.patching import cuda_of_torch
from .environment import is_enabled
from .installers import Installer, installed_version


def survey() -> tuple[str, list[tuple[str, str, str]]]:
    """The command that installs a package here, and each finding's verdict, subject and text."""
    try:
        name = Installer.find({}).name
        installer = "ok", "install", f"through {name}"
    except Error as error:
        name, installer = "pip", ("note", "install", str(error))
    # A portable Python's pip is not on PATH.
    pip = f'"{sys.executable}" -m pip' if sys.flags.ignore_environment else "pip"
    command = "uv pip install" if name == "uv" else f"{pip} install"
    off = "only programs under `cubinet run` use cubinet.\nFor all of them, run: cubinet enable"
    on = "every Python here uses cubinet.\nTo undo that, run: cubinet disable"
    enabled = ("ok", "enabled", on) if is_enabled() else ("note", "disabled", off)
    return command, [_torch(command), installer, enabled]


def _torch(command: str) -> tuple[str, str, str]:
    if not (version := installed_version("torch")):
        return (
            "note",
            "torch",
            f"extensions need it, and it is not installed.\nRun: {command} torch",
        )
    if cuda := cuda_of_torch():
        return "ok", "torch", f"{version}, for CUDA {cuda}"
    index = "https://download.pytorch.org/whl/cu130"
    remedy = f"Run: {command} --force-reinstall torch --index-url {index}"
    return "note", "torch", f"{version}, which is for the CPU alone.\n{remedy}"
