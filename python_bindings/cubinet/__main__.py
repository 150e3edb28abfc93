"""The `cubinet` command."""

import importlib
import sys
from typing import Any

from ._core import _native
from ._core.errors import Error


def _part(name: str) -> Any:
    """Each command imports only its own."""
    return importlib.import_module(f"cubinet._install.{name}")


def main() -> int:
    words = sys.argv[1:]
    try:
        if words[:1] == ["run"]:
            return int(_part("running").run(words[1:]))
        if words[:1] == ["install"]:
            return int(_part("installing").install(words[1:]))
        if words in (["enable"], ["disable"]):
            return int(getattr(_part("environment"), words[0])())
        return _native.run_command_line(words)
    except Error as error:
        print(f"cubinet: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
