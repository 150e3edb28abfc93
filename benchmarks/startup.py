"""What `cubinet enable` and `cubinet run` add to a Python that imports nothing. Needs no GPU.

It enables this environment, and leaves it disabled.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

CUBINET = [sys.executable, "-m", "cubinet"]
EMPTY = [sys.executable, "-c", "pass"]


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    said = subprocess.check_output([*CUBINET, "enable"], text=True)
    file = Path(said.partition(" through ")[2].strip())
    aside = file.rename(file.with_suffix(".aside"))
    plain, added = [], []
    for _ in range(600):
        aside.rename(file)
        enabled = milliseconds(EMPTY)
        file.rename(aside)
        plain.append(milliseconds(EMPTY))
        added.append(enabled - plain[-1])
    aside.unlink()
    low, middle, high = quantiles(added)
    print(f"plain: {median(plain):.1f} ms")
    print(f"enable adds {middle:.2f} ms ({low:.2f} to {high:.2f})")
    under_run = median(milliseconds([*CUBINET, "run", *EMPTY]) for _ in range(30))
    print(f"run adds {under_run - median(plain):.0f} ms")


if __name__ == "__main__":
    main()
