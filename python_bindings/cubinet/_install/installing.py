"""`cubinet install`: pip or uv, with each build patched, and a short message if one fails."""

import os
import re
import sys
import tempfile
from pathlib import Path

from .._core.errors import Error
from .._core.status import terminal_variables
from .._torch import fallback
from . import foreign_builds, hub_kernels
from .environment import hooked_environment
from .installer_arguments import Argument, has, noted, parse, spell
from .installers import Installer, InstallerError, installed_version

_USAGE = """usage: cubinet install ARGUMENTS              as for pip install, or else uv pip install
       cubinet install -w WHEEL_DIR ARGUMENTS  only builds their wheels

Installs packages, and builds their CUDA extensions with no compiler. Your torch is kept."""
_PROJECT_FILES = "setup.py", "pyproject.toml"


def install(words: list[str]) -> int:
    arguments = list(map(_checked, parse(words)))
    if not words or has(arguments, "-h", "--help"):
        print(_USAGE, file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    errors = _run(arguments, terminal_variables())
    if errors is not None and fallback.is_wanted():
        # From the start, since the script has chosen its flags for a pretended GPU and toolkit.
        print(f"{errors}cubinet: using torch's own build instead", file=sys.stderr)
        errors = _run(arguments, {fallback.HANDED_OVER_VARIABLE: "1"})
    sys.stderr.write(errors or "")
    return int(errors is not None)


def _checked(argument: Argument) -> Argument:
    """A project's folder is made a path, since pip would ask an index for a bare name."""
    if argument.option not in ("", "--editable") or not argument.value:
        return argument
    name, bracket, extras = argument.value.partition("[")
    folder = Path(name)
    if not os.path.isdir(folder):
        return argument
    if (folder / hub_kernels.MANIFEST).is_file() and not (folder / "setup.py").is_file():
        if argument.option:
            raise Error(f"{folder.resolve()} is installed from a copy.\nLeave out -e.")
        return argument._replace(value=str(hub_kernels.make_project(folder)))
    if any((folder / each).is_file() for each in _PROJECT_FILES):
        return argument._replace(value=f"{folder.resolve()}{bracket}{extras}")
    if re.fullmatch(r"\w[\w.-]*", name) and not foreign_builds.has_its_own_build(folder):
        return argument
    cause = f"{folder.resolve()} has no setup.py or pyproject.toml"
    scripts = (each for depth in range(1, 5) for each in folder.glob("*/" * depth + "setup.py"))
    if inner := next(scripts, None):
        raise Error(f"{cause}.\nName the folder that has one, such as {inner.parent}")
    if foreign_builds.has_its_own_build(folder):
        raise Error(f"{cause}, and {foreign_builds.advice('CMake or make')}")
    raise Error(f"{cause}.\nName the folder that has one.")


def _run(arguments: list[Argument], variables: dict[str, str]) -> str | None:
    """Returns what to say, if it failed."""
    only_builds = has(arguments, "--wheel-dir")
    variables |= noted(["wheel" if only_builds else "install", *spell(arguments)])
    with tempfile.TemporaryDirectory(prefix="cubinet-install-") as scratch:
        report = Path(scratch, "report")
        variables[foreign_builds.REPORT_VARIABLE] = str(report)
        installer = Installer.find(hooked_environment() | variables)
        try:
            sys.stderr.write(
                (installer.build_wheels if only_builds else installer.install)(arguments)
            )
        except InstallerError as error:
            # The installer would bury our message in a page of its own.
            if report.exists():
                return f"cubinet: {report.read_text('utf-8')}\n"
            return _explained(str(error))
    return None


def _explained(errors: str) -> str:
    if advice := foreign_builds.explain(errors):
        return f"cubinet: {advice}\n"
    version = installed_version("torch")
    if version is None and "No module named 'torch'" in errors:
        return (
            "cubinet: this build needs torch, which is not installed.\nRun: cubinet install torch\n"
        )
    if version and re.search("ResolutionImpossible|No solution found", errors):
        errors += (
            f"cubinet: your torch {version} is kept. If a requirement asks for another, remove "
            "its version,\nor name the torch that you want on the command line.\n"
        )
    return errors
