"""Where the progress of a long compile is shown."""

import contextlib
import os
import sys

# `cubinet install` names its terminal, since pip hides what a build prints.
TERMINAL_VARIABLE = "_CUBINET_TERMINAL"


def write(text: str) -> None:
    """Writes only where a person is watching, and never fails the compile."""
    with contextlib.suppress(OSError, ValueError, AttributeError):
        if terminal := os.environ.get(TERMINAL_VARIABLE):
            with open(terminal, "w", encoding="utf-8") as file:
                file.write(text)
        elif "ipykernel" in sys.modules or sys.stderr.isatty():
            sys.stderr.write(text)
            sys.stderr.flush()


def terminal_variables() -> dict[str, str]:
    """Those that make another process show its progress on this one's terminal."""
    if not os.isatty(2):
        return {}
    return {TERMINAL_VARIABLE: "CONOUT$" if sys.platform == "win32" else os.ttyname(2)}
