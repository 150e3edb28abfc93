"""Adjusts setuptools, in a process that only builds a project. It imports no torch."""

import functools
import re
import sys
from typing import Any

import setuptools

from . import build_requirements, foreign_builds
from .installer_arguments import of_this_build


def provide_setup_requirements() -> None:
    """setuptools' own way needs pip and would download a torch. As a backend, it installs none."""

    def provide(given: Any) -> None:
        lines = given.splitlines() if isinstance(given, str) else given
        build_requirements.provide(filter(None, map(str.strip, lines)))

    def fetch_build_eggs(_: object, given: object) -> list[object]:
        provide(given)
        return []

    def provide_and_run(distribution: Any) -> None:
        provide(distribution.setup_requires or [])
        run_commands(distribution)

    run_commands = setuptools.Distribution.run_commands
    setattr(setuptools.Distribution, "fetch_build_eggs", fetch_build_eggs)  # noqa: B010
    setattr(setuptools.Distribution, "run_commands", provide_and_run)  # noqa: B010


@functools.cache
def adjust() -> None:
    run_commands = setuptools.Distribution.run_commands

    def adjust_and_run(distribution: Any) -> None:
        from . import plain_extensions
        from .building import is_ours

        if distribution.ext_modules and plain_extensions.lacks_a_compiler():
            plain_extensions.take_over(distribution)
        if any(map(is_ours, distribution.ext_modules or [])):
            _adjust_for_extensions(distribution)
        try:
            run_commands(distribution)
        except Exception as error:  # setuptools would show it with no advice
            if said := foreign_builds.explain(str(error)):
                sys.exit(f"cubinet: {said}")
            raise

    setattr(setuptools.Distribution, "run_commands", adjust_and_run)  # noqa: B010


def _adjust_for_extensions(distribution: Any) -> None:
    from .building import BuildExtension

    is_backend = "setuptools.build_meta" in sys.modules
    # A project's own downloads a binary, or marks the wheel as one platform's.
    distribution.cmdclass.pop("bdist_wheel", None)
    # Plug-ins of setuptools put their classes there too.
    kinds = distribution.cmdclass.get("build_ext", object).__mro__
    if not any(each is BuildExtension or each.__module__ == "__main__" for each in kinds):
        distribution.cmdclass["build_ext"] = BuildExtension
    # Before release 80, `install` makes an egg, and puts a stub of its own over each loader.
    distribution.get_option_dict("install")["old_and_unmanageable"] = "cubinet", "1"
    if is_backend:  # so that nothing left by an earlier build gets into the wheel
        folder = build_requirements.scratch_folder()
        distribution.get_option_dict("build")["build_base"] = "cubinet", folder
    if _is_wheel_kept(distribution, is_backend):
        _require_cubinet(distribution)


def _is_wheel_kept(distribution: Any, is_backend: bool) -> bool:
    """Otherwise it is installed at once, and requiring cubinet could only make that fetch it."""
    if not is_backend:
        return "bdist_wheel" in distribution.commands
    words = {value for option, value in of_this_build()[0] if not option}
    return bool(words & {"wheel", "build"}) and not words & {"install", "sync", "add", "run"}


def _require_cubinet(distribution: Any) -> None:
    """Its loaders import it."""
    required = list(distribution.install_requires or [])
    if not any(re.match(r"cubinet(?![\w.-])[^;]*$", each, re.IGNORECASE) for each in required):
        distribution.install_requires = [*required, "cubinet"]
        distribution.metadata.install_requires = distribution.install_requires
