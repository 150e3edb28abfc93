"""The `cubinet` command."""

import sys

from ._core import _native
from ._core.errors import Error
from ._install import installing, running


def main() -> int:
    if sys.argv[1:2] == ["run"]:
        return running.run(sys.argv[2:])
    try:
        if sys.argv[1:2] == ["install"]:
            return installing.install(sys.argv[2:])
        return _native.run_command_line(sys.argv[1:])
    except Error as error:
        print(f"cubinet: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
