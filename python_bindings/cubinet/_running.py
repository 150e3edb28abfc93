"""`cubinet run`: Python, with torch patched as soon as the program imports its builder."""

import os
import sys

from ._patching import HOOKS, tool_variables

_USAGE = "usage: cubinet run SCRIPT [ARGS]\n       cubinet run -m MODULE [ARGS]"


def run(arguments: list[str]) -> int:
    """Replaces this process, unless the usage is wrong."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(_USAGE)
        return 0
    if arguments in ([], ["-m"]):
        print(_USAGE, file=sys.stderr)
        return 2
    os.execve(sys.executable, [sys.executable, *arguments], hooked_environment())


def hooked_environment() -> dict[str, str]:
    """Under it, each Python runs `_hooks/sitecustomize.py`, child processes too."""
    paths = [HOOKS, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, **tool_variables(), "PYTHONPATH": os.pathsep.join(paths)}
