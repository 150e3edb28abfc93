"""Runs pip or uv on this environment, so that its torch and its cubinet stay as they are."""

import importlib.machinery
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from .._core.errors import Error
from .installer_arguments import Argument, has, index_options, spell

# Under these, an installer fetches again what the environment has.
_AFRESH = "--target", "--force-reinstall", "--reinstall", "--ignore-installed"
_REQUIREMENTS = "", "--requirement", "--editable", "--group", "--requirements-from-script"


class InstallerError(Exception):
    """Its text is what the installer wrote to standard error."""


class Installer(NamedTuple):
    name: str  # pip or uv
    program: list[str]
    variables: dict[str, str]

    @classmethod
    def find(cls, variables: dict[str, str], prefers_uv: bool = False) -> "Installer":
        beside = shutil.which("uv", path=sysconfig.get_path("scripts"))
        uv = beside or os.environ.get("UV") or shutil.which("uv")
        # Asking every finder would make setuptools turn its distutils off, as for pip itself.
        if importlib.machinery.PathFinder.find_spec("pip") and not (uv and prefers_uv):
            return cls("pip", [sys.executable, "-m", "pip"], variables)
        if uv:
            return cls("uv", [uv], variables)
        raise Error(
            "this environment has no pip, and uv is not on PATH.\n"
            f"Run: {sys.executable} -m ensurepip"
        )

    def install(self, arguments: list[Argument]) -> str:
        """Returns what it wrote to standard error."""
        kept = kept_versions(arguments)
        with tempfile.TemporaryDirectory(prefix="cubinet-install-") as scratch:
            folder = Path(scratch)
            if has(arguments, "--no-deps") or not self._would_fetch(kept, arguments):
                pins = [f"{name}==={version}" for name, version in kept.items()]
                return self._install([*arguments, _listed("--constraint", pins, folder)])
            # It first resolves with empty wheels in their place, so the rest suits their versions.
            empty = [f"{name} @ {_empty_wheel(folder, name, kept[name])}" for name in kept]
            trial = [*arguments, _listed("--constraint", empty, folder), Argument("--dry-run")]
            install = self._pip_without if self.name == "pip" else self._uv_without
            return install(kept, arguments, trial, folder)

    def build_wheels(self, arguments: list[Argument]) -> str:
        """`arguments` have `--wheel-dir`."""
        if self.name == "pip":
            return self._run("wheel", "--no-deps", *spell(arguments))
        options = [
            each._replace(option="--out-dir") if each.option == "--wheel-dir" else each
            for each in arguments
            if each.option not in ("", "--no-deps")
        ]
        words = "build", "--wheel", "--python", sys.executable, *spell(options)
        return "".join(self._run(*words, str(value)) for option, value in arguments if not option)

    def _install(self, arguments: list[Argument]) -> str:
        if self.name == "pip":
            return self._run("install", *spell(arguments))
        python = [] if has(arguments, "--python") else ["--python", sys.executable]
        return self._run("pip", "install", *python, *spell(arguments))

    def _would_fetch(self, kept: dict[str, str], arguments: list[Argument]) -> bool:
        """Whether it would ask an index for one of those, though it is installed."""
        if self.name == "pip":
            return has(arguments, *_AFRESH)
        # uv sees no package that the environment only inherits.
        own = [sysconfig.get_path("purelib")]
        is_seen = (any(importlib.metadata.distributions(name=each, path=own)) for each in kept)
        return has(arguments, *_AFRESH, "-U", "--upgrade") or not all(is_seen)

    def _pip_without(
        self, kept: dict[str, str], arguments: list[Argument], trial: list[Argument], folder: Path
    ) -> str:
        """pip can leave out no package, so it is given each of the others."""
        report = folder / "report.json"
        said = self._install([*trial, Argument("--quiet"), Argument("--report", str(report))])
        chosen = json.loads(report.read_text("utf-8"))["install"]
        wanted = [_argument_for(each) for each in chosen if each["metadata"]["name"] not in kept]
        options = [each for each in arguments if each.option not in _REQUIREMENTS]
        rest = [*options, *index_options(arguments), Argument("--no-deps"), *wanted]
        return self._install(rest) if wanted else said

    def _uv_without(
        self, kept: dict[str, str], arguments: list[Argument], trial: list[Argument], folder: Path
    ) -> str:
        trial = [each for each in trial if each.option not in ("-q", "--quiet")]
        everything = [] if has(arguments, "--reinstall", "--force-reinstall") else ["--reinstall"]
        said = self._install([*trial, *map(Argument, everything), Argument("--color", "never")])
        pins = re.findall(r"^ [+~] (\S+==\S+)$", said, re.MULTILINE)
        never = [f"{name}; python_version < '0'" for name in kept]
        files = _listed("--constraint", pins, folder), _listed("--override", never, folder)
        return self._install([*arguments, *files])

    def _run(self, *words: str) -> str:
        result = subprocess.run(
            [*self.program, *words],
            env=self.variables,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode != 0:
            raise InstallerError(result.stderr)
        return result.stderr


def installed_version(name: str) -> str | None:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None


def kept_versions(arguments: list[Argument]) -> dict[str, str]:
    """Those of torch and cubinet, unless the command itself asks for that package."""
    named = [os.path.basename(value or "") for option, value in arguments if not option]
    return {
        name: version
        for name in ("torch", "cubinet")
        if (version := installed_version(name))
        and not any(re.match(rf"{name}($|[\s<>=!~@;]|-\d)", each, re.IGNORECASE) for each in named)
    }


def _listed(option: str, lines: list[str], folder: Path) -> Argument:
    file = folder / f"{option[2:]}.txt"
    file.write_text("\n".join(lines), encoding="utf-8")
    return Argument(option, file.as_uri())  # uv would split a path at its spaces


def _empty_wheel(folder: Path, name: str, version: str) -> str:
    """Returns its URL."""
    path = Path(folder, f"{name}-{version}-py3-none-any.whl")
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"{name}-{version}.dist-info/{file}", text)
    return path.as_uri()


def _argument_for(reported: dict[str, Any]) -> Argument:
    """The same package again, from one item of pip's report."""
    name, origin = reported["metadata"]["name"], reported["download_info"]
    if not reported["is_direct"]:
        return Argument("", f"{name}=={reported['metadata']['version']}")
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    is_editable = origin.get("dir_info", {}).get("editable")
    return Argument("--editable", url) if is_editable else Argument("", f"{name} @ {url}")
