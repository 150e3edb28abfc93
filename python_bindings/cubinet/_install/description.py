"""The dictionary that an installed extension's loader holds (docs/extensions.md)."""

from typing import Any

from .._core.extension_inputs import Inputs, Source
from .._core.source_files import is_cuda_file

FORMAT = 2


def describe(inputs: Inputs) -> dict[str, Any]:
    """It has the lowest format that will do, which an earlier release may still read."""
    described = {
        "format": 2 if inputs.link_flags else 1,
        "sources": [each.path for each in inputs.sources],
        "include_dirs": inputs.include_dirs,
        "host_flags": inputs.host_flags,
        "cuda_flags": inputs.cuda_flags,
    }
    return described | {"link_flags": inputs.link_flags} if inputs.link_flags else described


def inputs_of(description: dict[str, Any]) -> Inputs:
    return Inputs(
        [Source(path, "", is_cuda_file(path)) for path in description["sources"]],
        description["host_flags"],
        description["cuda_flags"],
        description["include_dirs"],
        description.get("link_flags", []),
    )
