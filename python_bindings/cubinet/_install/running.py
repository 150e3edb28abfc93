"""`cubinet run`: any command, with every Python under it patched."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig

from .._core.errors import Error
from .._torch.patching import tool_variables
from .environment import hooked_environment
from .installer_arguments import noted

_USAGE = """usage: cubinet run COMMAND [ARGS]      such as: sh make.sh, pip install ., torchrun ...
       cubinet run SCRIPT.py [ARGS]
       cubinet run -m MODULE [ARGS]"""


def run(arguments: list[str]) -> int:
    """Replaces this process or, on Windows, which cannot, waits for another."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(_USAGE)
        return 0
    words = arguments[arguments[:1] == ["--"] :]
    # Instructions often start a line with these.
    while words and re.match(r"[A-Za-z_]\w*=", words[0]):
        name, _, os.environ[name] = words.pop(0).partition("=")
    if words in ([], ["-m"]):
        print(_USAGE, file=sys.stderr)
        return 2
    _put_this_python_first()
    variables = hooked_environment() | tool_variables() | noted(words)
    command = [*_program_for(words[0], variables["PATH"]), *words[1:]]
    try:
        if sys.platform == "win32":
            # The program gets Ctrl-C too, and decides.
            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call(command, env=variables)
        # Python ignores these, and that is inherited.
        for number in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(number, signal.SIG_DFL)
        os.execve(command[0], command, variables)
    except OSError as error:
        raise Error(
            f"cannot run {words[0]}: {error.strerror}.\nName its interpreter first."
        ) from None


def _put_this_python_first() -> None:
    """So that `python` and `pip` are those that have cubinet, with no environment activated."""
    folders = list(filter(None, os.environ.get("PATH", os.defpath).split(os.pathsep)))
    own = os.path.dirname(sys.executable)
    found = shutil.which(os.path.basename(sys.executable))
    if found is None or not os.path.samefile(os.path.dirname(found) or ".", own):
        folders[:0] = dict.fromkeys([own, sysconfig.get_path("scripts")])
    os.environ["PATH"] = os.pathsep.join(folders)


def _program_for(word: str, search: str) -> list[str]:
    if word.startswith("-") or word.lower().endswith((".py", ".pyw", ".pyc", ".pyz")):
        return [sys.executable, word]
    is_file = os.path.isfile(word)
    if os.path.isfile(os.path.join(word, "__main__.py")) or (is_file and _is_pythons(word)):
        return [sys.executable, word]
    if program := shutil.which(os.path.abspath(word) if is_file else word, path=search):
        return [program]
    if is_file and (shell := shutil.which("bash", path=search) or shutil.which("sh", path=search)):
        return [shell, word]
    if word in ("python", "python3"):
        return [sys.executable]
    raise Error(f"there is no command or file {word}.\nCheck its spelling, or install it.")


def _is_pythons(file: str) -> bool:
    """A script that names Python, or that nothing else could run."""
    with open(file, "rb") as script:
        first = script.readline(256)
    if first.startswith(b"#!"):
        return b"python" in first
    return not file.endswith(".sh") and not shutil.which(os.path.abspath(file))
