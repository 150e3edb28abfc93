"""What to say of a project that runs CMake or a compiler by itself."""

import re
import sys
from pathlib import Path
from types import TracebackType

# It names the file in which a build leaves its error for `cubinet install`.
REPORT_VARIABLE = "_CUBINET_REPORT"

_TOOL = r"(?P<tool>nvcc|cmake|make|meson|ninja|g\+\+|gcc|c\+\+|cc|clang(?:\+\+)?|cl)(?:\.exe)?"
_PATH = r"(?:[^'\s]*[/\\-])?"
# How a missing or failed tool shows, in the words of Python, setuptools, a shell and CMake.
_FAILURES = (
    r"runs (?P<tool>\S+) by itself",
    rf"No such file or directory: '{_PATH}{_TOOL}'",
    rf"[Cc]ommand '(?:\[')?{_PATH}{_TOOL}[' ].*(?:failed|non-zero)",
    rf"\b{_TOOL}: (?:command )?not found",
    r"(?P<tool>CMake) Error|(?i:(?:find|missing|install) (?P<other>cmake))",
    r"(?i:(?P<tool>cmake)\b.{0,40}(?:not found|must be installed|is required|not installed))",
    r"(?P<tool>Microsoft Visual C\+\+).* is required",
)


def has_its_own_build(folder: Path) -> bool:
    return any((folder / each).is_file() for each in ("CMakeLists.txt", "Makefile"))


def advice(tool: str) -> str:
    return (
        f"this project runs {tool} by itself, which cubinet cannot stand in for.\n"
        "cubinet builds what a setup.py gives to torch's CUDAExtension or CppExtension.\n"
        "Use a ready-made wheel, or install the project's tools and use pip without cubinet."
    )


def explain(errors: str) -> str | None:
    """`errors` is what a failed build wrote."""
    lines = errors.splitlines()
    for pattern in _FAILURES:
        for line in reversed(lines):
            if found := re.search(pattern, line):
                tool = next(filter(None, found.groups()))
                said = "" if "by itself" in line else f"\nIt failed with: {line.strip()[:300]}"
                return advice(tool) + said
    return None


def explain_uncaught_errors() -> None:
    """In place of their tracebacks, for the rest of a build's process."""
    show = sys.excepthook

    def explain_or_show(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if said := explain(str(error)):
            print(f"cubinet: {said}", file=sys.stderr)
        else:
            show(kind, error, trace)

    sys.excepthook = explain_or_show
