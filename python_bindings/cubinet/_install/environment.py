"""Has Pythons import `_cubinet_startup`: those under one command, or all of this environment's."""

import os
import site
import sys
import sysconfig
from pathlib import Path

from .._core.errors import PACKAGE_FOLDER, Error
from .._torch.patching import HOOKS

# They come last, since other such files may be what makes cubinet importable.
_FOR_A_COMMAND, _FOR_ALL = "zz_cubinet.pth", "zz_cubinet_enabled.pth"
# It does no harm once cubinet has been uninstalled.
_START = 'exec("try: import _cubinet_startup\\nexcept ImportError: pass")'


def hooked_environment() -> dict[str, str]:
    """Under it each Python is patched, child processes too."""
    if _portable_settings() and not _site_files(_FOR_A_COMMAND):
        _write_site_file(_FOR_A_COMMAND, f'import os; "_CUBINET_RUN" in os.environ and {_START}')
    paths = [HOOKS, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {
        **os.environ,
        "_CUBINET_RUN": "1",
        "PYTHONPATH": os.pathsep.join(paths),
        "UV_NO_BUILD_ISOLATION": "1",
    }


def is_enabled() -> bool:
    return bool(_site_files(_FOR_ALL))


def enable() -> int:
    import compileall

    _portable_settings()
    file = _write_site_file(_FOR_ALL, f"import os; {_START}")
    # uv compiles nothing that it installs, and Python may be told not to. Each start would do so.
    compileall.compile_file(Path(PACKAGE_FOLDER).with_name("_cubinet_startup.py"), quiet=2)
    print(f"Every later Python of this environment uses cubinet, through {file}")
    return 0


def disable() -> int:
    for file in _site_files(_FOR_ALL):
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise Error(
                f"cannot remove {file}: {error.strerror}.\nRun this as its owner."
            ) from None
    print("Only programs under `cubinet run` use cubinet.")
    return 0


def _portable_settings() -> Path | None:
    """A portable Python's `._pth` file, with which it ignores `PYTHONPATH`."""
    found = Path(sys.executable).parent.glob("*._pth") if sys.flags.ignore_environment else []
    file = next(iter(found), None)
    if file and sys.flags.no_site:
        raise Error(
            "this Python runs no start-up file, so cubinet cannot patch it.\n"
            f"Add the line `import site` to {file}, as pip needs too."
        )
    return file


def _site_folders() -> list[str]:
    """Those whose `.pth` files are read. The first is the one to write to."""
    own, users = sysconfig.get_path("purelib"), site.getusersitepackages()
    if not site.ENABLE_USER_SITE:
        return [own, *site.getsitepackages()]
    return [
        users if os.path.dirname(PACKAGE_FOLDER) == users else own,
        users,
        *site.getsitepackages(),
    ]


def _site_files(name: str) -> set[Path]:
    return {file for each in _site_folders() if (file := Path(each, name)).exists()}


def _write_site_file(name: str, line: str) -> Path:
    file = Path(_site_folders()[0], name)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(line + "\n", encoding="ascii")
    except OSError as error:
        raise Error(
            f"cannot write {file}: {error.strerror}.\n"
            "Run this as the environment's owner, or use a virtual environment of your own."
        ) from None
    return file
