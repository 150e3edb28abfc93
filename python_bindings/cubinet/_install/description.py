"""The dictionary that an installed extension's loader holds (docs/extensions.md)."""

from collections.abc import Callable
from typing import Any

from .._core import _native
from .._core.source_files import is_cuda_file
from .._torch.extensions import Source

FORMAT = 1


def with_paths(description: dict[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    """A copy in which every path is converted. One that becomes empty is dropped."""
    return {
        **description,
        "sources": [convert(path) for path in description["sources"]],
        "include_dirs": list(filter(None, map(convert, description["include_dirs"]))),
        "host_flags": _native.convert_flag_paths(description["host_flags"], True, convert),
        "cuda_flags": _native.convert_flag_paths(description["cuda_flags"], False, convert),
    }


def arguments_of(description: dict[str, Any]) -> tuple[list[Source], object, object, object]:
    sources = [Source(path, "", is_cuda_file(path)) for path in description["sources"]]
    return (
        sources,
        description["host_flags"],
        description["cuda_flags"],
        description["include_dirs"],
    )
