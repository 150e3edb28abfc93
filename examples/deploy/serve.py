"""serve.py WIDTH...: loads a kernel for each width, and runs it if there is a GPU."""

import os
import sys
from pathlib import Path

import torch

import cubinet

if not torch.cuda.is_available():
    print("There is no GPU, so this only loads the code for sm_80.")
    os.environ["CUBINET_ARCH"] = "sm_80"

for width in map(int, sys.argv[1:]):
    try:
        row_sums = cubinet.load_kernel(
            Path(__file__).with_name("row_sums.cu"), "row_sums", defines={"WIDTH": width}
        )
    except cubinet.CompileError as error:
        sys.exit(str(error))
    if torch.cuda.is_available():
        rows, sums = torch.ones(4, width, device="cuda"), torch.empty(4, device="cuda")
        row_sums(rows, sums, grid=1, block=4)
        print(sums.tolist())

print("{} compiles, {} hits".format(*cubinet.stats()))
