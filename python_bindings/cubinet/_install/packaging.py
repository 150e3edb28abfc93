"""Turns an extension's inputs into a loader and a copy of the files that it needs."""

import contextlib
import os
import pprint
import shutil
from collections.abc import Iterator
from pathlib import Path
from threading import Thread
from unittest import mock

from .._core import _native
from .._core.errors import Error, NoDeviceError, ToolchainError, warn
from .._core.extension_inputs import Inputs
from .._torch import fallback
from .._torch.extensions import make_request
from .description import describe

LOADER_HEADING = "# Made by cubinet, which compiles this extension when it is first imported."
_HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".def", ".cu", ".tpp"}


def _aimed_at(target: str) -> contextlib.AbstractContextManager[object]:
    variables = {"CUBINET_ARCH": target, "TORCH_CUDA_ARCH_LIST": ""}
    # A script's own `MAX_JOBS` is for the memory that its kernels take, and most of those wait.
    if not fallback.is_wanted() and os.environ.get("CUBINET_KERNELS") != "all":
        variables["MAX_JOBS"] = os.environ.get(
            "_CUBINET_USERS_JOBS", os.environ.get("MAX_JOBS", "")
        )
    return mock.patch.dict(os.environ, variables)


def _build(request: _native.ExtensionRequest) -> None:
    request.build(all_kernels=fallback.is_wanted(), needs_a_target=True).link()


def compile_side_by_side(extensions: dict[str, Inputs]) -> set[str]:
    """Returns the names that need no `check`. It is left to that to report a failure."""
    built: set[str] = set()

    def attempt(name: str, inputs: Inputs) -> None:
        with contextlib.suppress(Error):
            _build(make_request(name, inputs))
            built.add(name)

    # Ctrl-C must not wait for them.
    threads = [Thread(target=attempt, args=each, daemon=True) for each in extensions.items()]
    with _aimed_at(os.environ.get("CUBINET_ARCH", "")):
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    return built


def check(name: str, inputs: Inputs) -> None:
    """Compiles and links for the GPU or, with none, each named target. Runs none of its code."""
    request = make_request(name, inputs)

    def build(target: str) -> None:
        with _aimed_at(target):
            _build(request)

    try:
        return build(os.environ.get("CUBINET_ARCH", ""))
    except NoDeviceError:
        is_pretended = os.environ.get("TORCH_CUDA_ARCH_LIST") == os.environ.get(
            "_CUBINET_PRETENDED"
        )
        targets = [] if is_pretended else _native.targets_for_torch()
    if not targets and fallback.is_wanted():  # it would be too late at the first import
        targets = ["sm_80"]
    if not targets and (advice := request.survey()[3]):
        warn(advice)
    # An image's list often has GPUs that are too old for its NVRTC.
    refused = []
    for target in targets:
        try:
            build(target)
        except ToolchainError as error:
            refused.append(error)
            warn(f"{name} was not compiled for {target}: {error}")
    if refused and len(refused) == len(targets):
        raise refused[-1]


def copy_sources(name: str, inputs: Inputs, folder: Path) -> Inputs:
    """Returns the inputs with paths that are relative to the parent of `folder`."""
    listed, searched, has_macro_includes, _, linked = make_request(name, inputs).survey()
    files = set(map(_normal, listed))
    folders = {_normal(path) for path in searched if os.path.isdir(path)}
    if has_macro_includes:  # which may name any header, depending on the target
        for each in folders | {path.parent for path in files}:
            files |= set(_headers_under(each, skipped=folder))
    # The project's own libraries go with it. Those of the machine and of other packages stay.
    own = [each for each in map(_normal, linked) if _is_in_the_project(each)]
    files.update(version for each in own for version in [each, *each.parent.glob(f"{each.name}.*")])
    folders.update(each.parent for each in own)
    root = Path(os.path.commonpath([*folders, *(path.parent for path in files)]))

    shutil.rmtree(folder, ignore_errors=True)
    for path in files:
        (copy := folder / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for path in folders:  # a wheel has no empty folders, and `../x.h` may go through one
        if not (copy := folder / path.relative_to(root)).exists():
            copy.mkdir(parents=True)
            (copy / ".keep").touch()

    def relative(path: str) -> str:
        if Path(path) in files | folders:
            return (folder.name / Path(path).relative_to(root)).as_posix()
        return ""

    link_flags = _native.convert_link_paths(inputs.link_flags, lambda path: relative(path) or path)
    return inputs.with_paths(relative)._replace(link_flags=link_flags)


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _is_in_the_project(path: Path) -> bool:
    return path.is_relative_to(Path.cwd()) and "site-packages" not in path.parts


def _headers_under(folder: Path, skipped: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        children[:] = [
            child
            for child in children
            if not child.startswith(".")
            and not child.endswith(skipped.suffix)
            and not Path(parent, child, "pyvenv.cfg").exists()
        ]
        yield from (Path(parent, name) for name in names if Path(name).suffix in _HEADER_SUFFIXES)


def write_loader(path: Path, inputs: Inputs) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = pprint.pformat(describe(inputs), width=100, sort_dicts=False)
    lines = [
        LOADER_HEADING,
        "import cubinet._installed",
        "",
        f"cubinet._installed.load(__name__, {text})",
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
