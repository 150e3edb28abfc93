"""Starts cubinet's hook where no `.pth` file has, as when cubinet is found through `PYTHONPATH`."""

import contextlib
import importlib.machinery
import importlib.util
import os
import sys


def _run_the_one_that_this_hides() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    others = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


with contextlib.suppress(ImportError):  # a child may be another Python, which has no cubinet
    importlib.import_module("_cubinet_startup")
_run_the_one_that_this_hides()
