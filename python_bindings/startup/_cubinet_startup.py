"""Starts each Python under `cubinet run`, `install` or `enable`, and waits for an import to patch.

Every such process pays for this file, so it imports only what `site` has imported already.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_COMMANDS = {"install", "develop", "build", "build_ext", "bdist_wheel", "egg_info"}


def _trigger(name: str, *arguments: object) -> None:
    """Calls a function of cubinet/_install/triggers.py."""
    from importlib import import_module, util

    if util.find_spec("cubinet"):  # an isolated build hides it
        getattr(import_module("cubinet._install.triggers"), name)(*arguments)


def _note_installer() -> None:
    """For its builds, which are to use the same indexes."""
    os.environ["_CUBINET_INSTALLER"] = "\n".join([os.getcwd(), *sys.argv[1:]])


def _prepare_pip(_: object) -> None:
    # An isolated build would download a torch of its own. pip reads "0" as --no-build-isolation.
    os.environ.update(PIP_NO_BUILD_ISOLATION="0", PIP_USE_PEP517="1")
    _note_installer()


def _prepare_uv(_: object) -> None:
    if sys.argv[0] == "-m" and sys.orig_argv[-len(sys.argv)] == "uv":
        os.environ["UV_NO_BUILD_ISOLATION"] = "1"
        _note_installer()


def _keep_out_of_pips_cache(builder: "Any") -> None:
    """An environment with no cubinet would otherwise be given a wheel that needs it."""
    builder._should_cache = lambda _: False


_after_import: "dict[str, Callable[[Any], None]]" = {
    "torch.utils.cpp_extension": lambda _: _trigger("patch_torchs_builder"),
    "paddle.utils.cpp_extension": lambda module: _trigger("patch_paddles_builder", module),
    "pip": _prepare_pip,
    "pip._internal.wheel_builder": _keep_out_of_pips_cache,
    "uv": _prepare_uv,
}


class _Watcher:
    def find_spec(self, name: str, *place: "Any") -> "Any":
        # It is taken out meanwhile, since another finder may ask all the others too.
        if (action := _after_import.pop(name, None)) is None:
            return None
        try:
            found = (each.find_spec(name, *place) for each in sys.meta_path)
            spec: Any = next(filter(None, found), None)
        finally:
            _after_import[name] = action
        if execute := getattr(spec and spec.loader, "exec_module", None):

            def execute_and_act(module: "Any") -> None:
                execute(module)
                if module.__name__ == name:  # a zip's modules share a loader
                    action(module)

            spec.loader.exec_module = execute_and_act
        return spec


def _is_backend() -> bool:
    """Whether pip or uv has started this Python to call a project's build backend."""
    given = sys.orig_argv[-len(sys.argv)]  # the script, or the text after -c
    return given.endswith("_in_process.py") or (sys.argv[0] == "-c" and " as backend\n" in given)


def _is_setup_script() -> bool:
    if os.path.basename(sys.argv[0]) == "setup.py":
        return True
    if not sys.argv[0].endswith(".py") or _COMMANDS.isdisjoint(sys.argv):
        return False
    try:
        with open(sys.argv[0], "rb") as script:
            return b"setup(" in script.read()
    except OSError:
        return False


def _begin_build(event: str, _: object) -> None:
    """Only by these events is `sys.path` complete."""
    if event in ("cpython.run_file", "cpython.run_command") and "setuptools" not in _after_import:
        _after_import["setuptools"] = lambda _: _trigger("adjust_setuptools")
        # A script may ask torch about GPUs before it imports the builder.
        _after_import["torch"] = lambda _: _trigger("answer_setup_script")
        _trigger("begin_build", _is_backend())


sys.meta_path.insert(0, _Watcher())
if len(sys.orig_argv) >= len(sys.argv) > 0 and (_is_backend() or _is_setup_script()):
    sys.addaudithook(_begin_build)
