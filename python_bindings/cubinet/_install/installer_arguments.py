"""As much of pip's and uv's command lines as cubinet needs to know."""

import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_VARIABLE = "_CUBINET_INSTALLER"  # `_cubinet_startup` sets it too
_SHORT = {
    "r": "requirement",
    "c": "constraint",
    "e": "editable",
    "t": "target",
    "w": "wheel-dir",
    "i": "index-url",
    "f": "find-links",
    "C": "config-settings",
    "I": "ignore-installed",
    "p": "python",
    "P": "upgrade-package",
    "b": "build-constraints",
}
_INDEXES = {"index-url", "extra-index-url", "index", "default-index", "find-links"}
_CONNECTION = {"trusted-host", "allow-insecure-host", "proxy", "cert", "client-cert"}
_FILES = {"requirement", "requirements", "constraint", "constraints"}
_WITH_A_VALUE = {*_INDEXES, *_CONNECTION, *_FILES, *_SHORT.values()} - {"ignore-installed"}
_WITH_A_VALUE |= {
    *("abi", "all-releases", "build-constraint", "build-option", "cache-dir", "color"),
    *("config-file", "config-setting", "directory", "exclude-newer", "excludes", "exists-action"),
    *("extra", "global-option", "group", "implementation", "index-strategy", "install-option"),
    *("keyring-provider", "link-mode", "log", "no-binary", "no-build-isolation-package"),
    *("only-binary", "only-final", "override", "overrides", "platform", "prefix", "prerelease"),
    *("progress-bar", "project", "python-platform", "python-version", "refresh-package"),
    *("reinstall-package", "report", "requirements-from-script", "resolution", "resume-retries"),
    *("retries", "root", "root-user-action", "src", "timeout", "torch-backend"),
    *("upgrade-strategy", "uploaded-prior-to", "use-deprecated", "use-feature"),
}


class Argument(NamedTuple):
    # With its dashes, and in its long form if that matters here. Empty for a requirement.
    option: str
    value: str | None = None


def parse(words: list[str]) -> list[Argument]:
    """argparse would refuse a value that starts with a dash, as `-C --build-option=x` has."""
    found, rest = [], iter(words)
    for word in rest:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            later = next(rest, None) if name in _WITH_A_VALUE and not equals else None
            found.append(Argument(f"--{name}", value if equals else later))
        elif word.startswith("-") and len(word) > 1:
            for at, letter in enumerate(word[1:], 2):
                if (name := _SHORT.get(letter, "")) in _WITH_A_VALUE:
                    found.append(Argument(f"--{name}", word[at:] or next(rest, None)))
                    break
                found.append(Argument(f"--{name}" if name else f"-{letter}"))
        else:
            found.append(Argument("", word))
    return found


def spell(arguments: list[Argument]) -> list[str]:
    return [
        option if value is None else f"{option}={value}" if option else value
        for option, value in arguments
    ]


def has(arguments: list[Argument], *options: str) -> bool:
    return any(each.option in options for each in arguments)


def index_options(arguments: list[Argument], folder: str = ".") -> list[Argument]:
    """Those that say where packages come from, in files of requirements too."""
    return list(dict.fromkeys(_index_options(arguments, folder, set())))


def _index_options(arguments: list[Argument], folder: str, seen: set[str]) -> Iterator[Argument]:
    for option, value in arguments:
        path = os.path.abspath(os.path.join(folder, value or ""))
        if option in ("--no-index", "--offline") or option[2:] in _INDEXES | _CONNECTION:
            yield Argument(option, path if value and os.path.exists(path) else value)
        elif option[2:] in _FILES and os.path.isfile(path) and path not in seen:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                lines = re.findall(r"^\s*(-.*?)(?:\s#.*)?$", file.read(), re.MULTILINE)
            for line in lines:
                words = shlex.split(os.path.expandvars(line).replace("\\", "/"))
                yield from _index_options(parse(words), os.path.dirname(path), seen | {path})


def noted(words: list[str]) -> dict[str, str]:
    """The variables that tell a build which command it is under."""
    return {_VARIABLE: "\n".join([os.getcwd(), *words])}


def of_this_build() -> tuple[list[Argument], str]:
    """What `noted` was given, and the folder in which it was."""
    folder, *words = os.environ.get(_VARIABLE, ".").split("\n")
    return parse(words), folder
