"""The `cubinet` command."""

import sys

from . import _core, _installing, _running


def main() -> int:
    if sys.argv[1:2] == ["run"]:
        return _running.run(sys.argv[2:])
    try:
        if sys.argv[1:2] == ["install"]:
            return _installing.install(sys.argv[2:])
        return _core.run_command_line(sys.argv[1:])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
