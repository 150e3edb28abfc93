"""Gives a build what an isolated one would have, but for torch, which is the environment's own.

What the environment lacks goes into a folder that lasts as long as the build's process.
"""

import atexit
import importlib
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .._core.errors import Error
from .installer_arguments import Argument, has, index_options, of_this_build
from .installers import Installer, InstallerError, installed_version

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_ASK_BACKEND = """
import json, pkgutil, sys
name, folders, hook, answer = json.loads(sys.argv[1])
sys.path[:0] = folders
json.dump(getattr(pkgutil.resolve_name(name), hook, list)(), open(answer, "w"))
"""


def read_toml(file: Path) -> dict[str, Any]:
    return dict(tomllib.loads(file.read_text("utf-8")))


def provide_for_project() -> None:
    """For the one in the current folder."""
    file = Path("pyproject.toml")
    system = read_toml(file).get("build-system", {}) if file.exists() else {}
    provide(system.get("requires", []))
    # setuptools would run the whole script to answer. It asks for `setup_requires` as it builds.
    if not system.get("build-backend", "setuptools").startswith("setuptools"):
        provide(_wanted_by_backend(system))


def provide(requirements: Iterable[str]) -> None:
    arguments, start = of_this_build()
    # With that flag, the user vouches for the versions that are installed.
    missing = _unmet(requirements, takes_any_version=has(arguments, "--no-build-isolation"))
    if not missing:
        return
    folder = scratch_folder()
    options = [Argument("--quiet"), Argument("--target", folder), *index_options(arguments, start)]
    # Under uv, which alone starts a build with -c, the options and the settings are uv's.
    is_under_uv = "-c" in sys.orig_argv[1:2]
    try:
        installer = Installer.find({**os.environ, "PIP_USER": "0"}, prefers_uv=is_under_uv)
        installer.install([*options, *(Argument("", each) for each in missing)])
    except (InstallerError, Error) as error:
        # Projects often list more than they use.
        if len(missing) == 1:
            print(f"{error}cubinet: building without {missing[0]}", file=sys.stderr)
        for each in missing if len(missing) > 1 else []:
            provide([each])
        return
    sys.path.insert(0, folder)
    site.addsitedir(folder)
    importlib.invalidate_caches()
    for name, added in ("PYTHONPATH", [""]), ("PATH", ["bin", "Scripts"]):
        folders = [*(str(Path(folder, each)) for each in added), os.environ.get(name)]
        os.environ[name] = os.pathsep.join(filter(None, folders))


def _unmet(requirements: Iterable[str], takes_any_version: bool) -> list[str]:
    # The build may need another release of it.
    was_imported = "packaging" in sys.modules
    from packaging.requirements import Requirement

    def is_unmet(wanted: Requirement) -> bool:
        if wanted.name.lower() in ("torch", "cubinet"):
            return False
        if wanted.marker is not None and not wanted.marker.evaluate():
            return False
        version = installed_version(wanted.name)
        return version is None or not (
            takes_any_version or wanted.specifier.contains(version, prereleases=True)
        )

    unmet = [each for each in requirements if is_unmet(Requirement(each))]
    for name in list(sys.modules) if unmet and not was_imported else []:
        if name.partition(".")[0] == "packaging":
            del sys.modules[name]
    return unmet


def _wanted_by_backend(system: dict[str, Any]) -> list[str]:
    is_editable = any("editable" in word for word in sys.orig_argv)
    hook = "get_requires_for_build_" + ("editable" if is_editable else "wheel")
    answer = Path(scratch_folder(), "answer.json")
    question = system["build-backend"], system.get("backend-path", []), hook, str(answer)
    asked = subprocess.run([sys.executable, "-c", _ASK_BACKEND, json.dumps(question)], check=False)
    return list(json.loads(answer.read_text())) if asked.returncode == 0 else []


def scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="cubinet-build-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
