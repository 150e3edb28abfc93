"""`load`, with Paddle's arguments."""

import re
import sys
from collections.abc import Iterable, Sequence
from types import ModuleType

from .._core import _native
from .._core.errors import ArgumentError, CompileError, UnsupportedError
from .._core.recipes import StrPath, as_list
from .._core.source_files import is_cuda_file, source_paths
from . import requests
from .operators import Operator

# An extension starts with torch's flags, which Paddle's build does not have.
_CUDA_FLAGS = (
    *("-DNVCC", "--expt-relaxed-constexpr", "-U__CUDA_NO_HALF_OPERATORS__"),
    *("-U__CUDA_NO_HALF_CONVERSIONS__", "-U__CUDA_NO_BFLOAT16_CONVERSIONS__"),
    "-U__CUDA_NO_HALF2_OPERATORS__",
)
# As Clang says it, and then as NVRTC does.
_LACKED = (
    r"no \w+ named '\w+' in (namespace )?'(paddle|phi|common)\b"
    r"|(undeclared identifier|unknown type name) '(PD|PADDLE)_"
    r'|"(paddle|phi|common)\b.*" has no member|"(PD|PADDLE)_\w+" is undefined'
)
_started: dict[tuple[str, str], tuple[_native.Extension, ModuleType]] = {}


def load(
    name: str,
    sources: Iterable[StrPath],
    extra_cxx_cflags: Sequence[str] | None = None,
    extra_cuda_cflags: Sequence[str] | None = None,
    extra_ldflags: Sequence[str] | None = None,
    extra_include_paths: Iterable[StrPath] | None = None,
    extra_library_paths: Iterable[StrPath] | None = None,
    build_directory: StrPath | None = None,
    verbose: bool = False,
) -> ModuleType:
    """A module with a function for each operator. Nothing is written to a folder."""
    files = [(path, "", is_cuda_file(path)) for path in source_paths(name, sources)]
    common = ["-UTORCH_API_INCLUDE_EXTENSION_H"]
    common += ["-DPADDLE_WITH_CUDA"] * any(is_cuda for *_, is_cuda in files)
    request = _native.ExtensionRequest(
        name,
        files,
        [*common, "-DNDEBUG", *map(str, as_list(extra_cxx_cflags))],
        [*common, *_CUDA_FLAGS, *map(str, as_list(extra_cuda_cflags))],
        list(map(str, as_list(extra_include_paths))),
        "",
        [
            *(f'-L"{each}"' for each in as_list(extra_library_paths)),
            *map(str, as_list(extra_ldflags)),
        ],
    )
    try:
        code = request.build()
    except CompileError as error:
        if not any(re.search(_LACKED, each.message) for each in error.diagnostics):
            raise
        advice = (
            "cubinet has only a part of Paddle's C++ API. Do without that name, or use its build."
        )
        raise UnsupportedError(f"{error}\n{advice}", error.log, error.diagnostics) from None
    if verbose:
        how = "loaded from the cache" if code.from_cache else "compiled"
        print(f"cubinet: {name} {how}", file=sys.stderr)
    if (key := (name, code.digest)) not in _started or not _started[key][0].renew():
        _started[key] = code, _start(name, code)
    return _started[key][1]


def _start(name: str, code: _native.Extension) -> ModuleType:
    operators: dict[tuple[str, int], Operator] = {}

    def describe_operator(operator: str, order: int, field: str, value: object) -> None:
        fresh = Operator(operator + "_grad" * order)
        operators.setdefault((operator, order), fresh).describe(field, value)
        if isinstance(value, _native.Function):
            _native.describe_function(value, fresh.name, "", [])

    def find_answer(owner: str, request: str) -> object:
        found = (vars(requests) | {"describe_operator": describe_operator}).get(request)
        if found is None:
            raise UnsupportedError(
                f"{name}: under Paddle, cubinet has no {request}.\nUse Paddle's own build."
            )
        return found

    code.start(find_answer, for_paddle=True)
    module = ModuleType(name)
    for (own_name, order), operator in operators.items():
        if operator.kernel is None:
            raise ArgumentError(f"{operator.name} has no kernel.\nCall SetKernelFn on it.")
        operator.gradient = operators.get((own_name, order + 1))
        if order == 0:
            setattr(module, own_name, operator.as_function())
    return module
