"""An extension's files, as torch's and Paddle's `load` are given them."""

import os

from .errors import ArgumentError
from .recipes import as_list


def is_cuda_file(path: object) -> bool:
    return os.path.splitext(str(path))[1].lower() in (".cu", ".cuh")


def source_paths(name: str, sources: object) -> list[str]:
    paths = [os.path.abspath(str(path)) for path in as_list(sources)]
    if not paths:
        raise ArgumentError(
            f"{name} has no sources.\nCheck the paths or the pattern that lists them."
        )
    return paths
