"""Tunes the kernels on this GPU, and writes to a folder a wheel that holds their bundle.

python make_wheel.py FOLDER [--arch sm_80,sm_90]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

USE = """
import torch, rmsnorm
for dtype in (torch.float32, torch.float16, torch.bfloat16):
    for weights in {dtype, torch.float32}:
        for width in (2**power for power in range(7, 15)):
            x = torch.randn(8192, width, device="cuda", dtype=dtype, requires_grad=True)
            rmsnorm.rms_norm(x, torch.ones(width, device="cuda", dtype=weights)).backward(x)
"""


def main() -> None:
    wheels = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(Path(__file__).parent, Path(folder, "project"))

        def python(*words: object, **variables: str) -> None:
            command = [sys.executable, *map(str, words)]
            subprocess.run(command, cwd=project, env=os.environ | variables, check=True)

        python("-c", USE, CUBINET_RECORD="manifest.json")
        bundle = "--bundle=rmsnorm/kernels.bundle"
        python("-m", "cubinet", "prewarm", "manifest.json", bundle, *sys.argv[2:])
        python("-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", wheels, ".")


if __name__ == "__main__":
    main()
