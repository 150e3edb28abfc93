"""`cubinet install`: pip, with the project's setup script run under `_setup_scripts`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .._core.status import terminal_variables
from .._torch import fallback
from .running import hooked_environment

REPORT_VARIABLE = "_CUBINET_REPORT"


def install(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="cubinet install",
        description="Installs a project's CUDA extensions with no compiler.",
        epilog="Arguments after DIR go to pip.",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("-e", "--editable", action="store_true", help="use the sources in place")
    kind.add_argument("-w", "--wheel-dir", help="only build a wheel, into this folder")
    parser.add_argument("folder", metavar="DIR", help="the folder that has setup.py")
    options, for_pip = parser.parse_known_args(arguments)
    project = Path(options.folder).resolve()
    if not (project / "setup.py").is_file():
        print(f"cubinet: {project} has no setup.py.\nName the folder that has it.", file=sys.stderr)
        return 1

    verb = ["wheel", "--no-deps", "-w", options.wheel_dir] if options.wheel_dir else ["install"]
    target = ["--editable"] * options.editable + [str(project)]
    # The build needs this environment's torch and cubinet.
    command = [sys.executable, "-m", "pip", *verb, "--no-build-isolation", "--use-pep517"]
    command += [*for_pip, *target]
    print(f"cubinet: building {project}", file=sys.stderr)
    variables = {**hooked_environment(), **terminal_variables(), "_CUBINET_PROJECT": str(project)}
    errors = _run_pip(command, variables)
    if errors is not None and fallback.is_wanted():
        # From the start, since the script has chosen its flags for a pretended GPU and toolkit.
        print(f"{errors}cubinet: using torch's own build instead", file=sys.stderr)
        errors = _run_pip(command, {**os.environ, fallback.HANDED_OVER_VARIABLE: "1"})
    sys.stderr.write(errors or "")
    return int(errors is not None)


def _run_pip(command: list[str], variables: dict[str, str]) -> str | None:
    """Returns what to say, if it failed."""
    with tempfile.TemporaryDirectory(prefix="cubinet-install-") as scratch:
        # A build folder of its own, so that nothing left by an earlier build gets into the wheel.
        settings, report = Path(scratch, "setup.cfg"), Path(scratch, "report")
        settings.write_text(f"[build]\nbuild_base = {scratch}/build\n", encoding="utf-8")
        result = subprocess.run(
            command,
            env={"DIST_EXTRA_CONFIG": str(settings), **variables, REPORT_VARIABLE: str(report)},
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode == 0:
            sys.stderr.write(result.stderr)
            return None
        # pip would bury our message in a page of its own.
        return f"cubinet: {report.read_text('utf-8')}\n" if report.exists() else result.stderr
