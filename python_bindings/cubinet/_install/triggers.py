"""What `_cubinet_startup` calls as a patched Python starts, or imports a module that it watches."""

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

from .._torch import fallback
from .._torch.patching import hide_tools, patch_torch, tool_variables


def _is_handed_over() -> bool:
    return fallback.HANDED_OVER_VARIABLE in os.environ


def patch_torchs_builder() -> None:
    if not _is_handed_over():
        from . import building

        patch_torch()
        building.replace_torchs_helpers()


def patch_paddles_builder(builder: ModuleType) -> None:
    def load(*args: object, **kwargs: object) -> object:
        """Paddle imports its builder long before it can be used itself."""
        return importlib.import_module("cubinet.paddle_extension").load(*args, **kwargs)

    vars(builder)["load"] = load


def begin_build(is_backend: bool) -> None:
    from . import build_requirements, foreign_builds

    os.environ["_CUBINET_USERS_JOBS"] = os.environ.get("MAX_JOBS", "")
    script = Path("setup.py" if is_backend else sys.argv[0])
    if script.is_file() and b"torch" in script.read_bytes() and not _is_handed_over():
        os.environ.update(tool_variables())
    else:  # a stub of ninja would mislead a build that is not ours
        hide_tools()
    foreign_builds.explain_uncaught_errors()
    if is_backend:
        build_requirements.provide_for_project()


def adjust_setuptools() -> None:
    from . import distributions

    distributions.provide_setup_requirements()
    if not _is_handed_over():
        distributions.adjust()


def answer_setup_script() -> None:
    if not _is_handed_over():
        from . import setup_scripts

        setup_scripts.prepare()
