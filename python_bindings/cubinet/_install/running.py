"""`cubinet run`: Python, with torch or Paddle patched once the program imports its builder."""

import os
import signal
import subprocess
import sys

from .._torch.patching import HOOKS, tool_variables

_USAGE = "usage: cubinet run SCRIPT [ARGS]\n       cubinet run -m MODULE [ARGS]"


def run(arguments: list[str]) -> int:
    """Replaces this process or, on Windows, which cannot, waits for another."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(_USAGE)
        return 0
    if arguments in ([], ["-m"]):
        print(_USAGE, file=sys.stderr)
        return 2
    command = [sys.executable, *arguments]
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # the program gets Ctrl-C too, and decides
        return subprocess.call(command, env=hooked_environment())
    os.execve(sys.executable, command, hooked_environment())


def hooked_environment() -> dict[str, str]:
    """Under it, each Python runs `_hooks/sitecustomize.py`, child processes too."""
    paths = [HOOKS, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, **tool_variables(), "PYTHONPATH": os.pathsep.join(paths)}
