"""The `cubinet` command."""

import sys

from ._core import _native
from ._core.errors import Error


def main() -> int:
    """Each command imports only its own modules."""
    words = sys.argv[1:]
    try:
        if words[:1] == ["run"]:
            from ._install.running import run

            return run(words[1:])
        if words[:1] == ["install"]:
            from ._install.installing import install

            return install(words[1:])
        if words in (["enable"], ["disable"]):
            from ._install.environment import disable, enable

            return enable() if words == ["enable"] else disable()
        return _native.run_command_line(words)
    except Error as error:
        print(f"cubinet: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
