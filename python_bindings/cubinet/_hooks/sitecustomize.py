"""Starts each Python under `cubinet run` or `install`. It imports neither torch nor cubinet."""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence
from types import ModuleType

_PADDLES = "paddle.utils.cpp_extension"


def _load_for_paddle(*args: object, **kwargs: object) -> object:
    """Paddle imports its builder long before it can be used itself."""
    return importlib.import_module("cubinet.paddle_extension").load(*args, **kwargs)


class _PatchOnImport:
    # pip runs a setup script in its project's folder. It may ask torch about GPUs at once.
    is_build = os.environ.get("_CUBINET_PROJECT") == os.path.realpath(".")
    trigger = "torch" if is_build else "torch.utils.cpp_extension"

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        # A child may be another Python, which has no cubinet.
        if name not in (self.trigger, _PADDLES) or importlib.util.find_spec("cubinet") is None:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            if name == _PADDLES:
                vars(module)["load"] = _load_for_paddle
            elif self.is_build:
                importlib.import_module("cubinet._install.setup_scripts").prepare()
            else:
                importlib.import_module("cubinet").patch_torch()

        vars(spec.loader)["exec_module"] = execute_and_patch
        return spec


def _run_the_one_that_this_hides() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    others = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


sys.meta_path.insert(0, _PatchOnImport())
_run_the_one_that_this_hides()
