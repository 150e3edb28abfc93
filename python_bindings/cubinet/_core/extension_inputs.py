"""What an extension is built from. It imports no torch."""

from collections.abc import Callable
from typing import NamedTuple

from . import _native
from .recipes import as_list


class Source(NamedTuple):
    path: str  # empty for inline text
    text: str
    is_cuda: bool


class Inputs(NamedTuple):
    sources: list[Source]
    host_flags: list[str]
    cuda_flags: list[str]
    include_dirs: list[str]
    link_flags: list[str]

    def request(self, name: str, torch_version: str) -> _native.ExtensionRequest:
        sources, host_flags, cuda_flags, include_dirs, link_flags = self
        return _native.ExtensionRequest(
            name, sources, host_flags, cuda_flags, include_dirs, torch_version, link_flags
        )

    def with_paths(self, convert: Callable[[str], str]) -> "Inputs":
        """A copy in which every path is converted. One that becomes empty is dropped."""
        return Inputs(
            [each._replace(path=each.path and convert(each.path)) for each in self.sources],
            _native.convert_flag_paths(self.host_flags, True, convert),
            _native.convert_flag_paths(self.cuda_flags, False, convert),
            list(filter(None, map(convert, self.include_dirs))),
            _native.convert_link_paths(self.link_flags, convert),
        )


def strings(given: object) -> list[str]:
    return list(map(str, as_list(given)))
