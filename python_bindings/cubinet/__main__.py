"""The `cubinet` command."""

import sys

from . import _core


def main() -> int:
    try:
        return _core.run_command_line(sys.argv[1:])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
