"""Continues a prompt with an RWKV-7 checkpoint. Needs a GPU, and the `rwkv` package."""

import argparse
import sys
from pathlib import Path

import torch

from .batch import Batch
from .checkpoint import read
from .model import Model
from .sequence import Sampling

DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("prompt")
    parser.add_argument("--state", type=Path, help="a file of tuned time_state weights")
    parser.add_argument("--dtype", choices=DTYPES, default="fp16")
    parser.add_argument("--tokens", type=int, default=200)
    parser.add_argument("--temperature", type=float, default=1.0, help="0 takes the likeliest")
    parser.add_argument("--top-p", type=float, default=0.5)
    parser.add_argument("--top-k", type=int, default=0)
    parser.add_argument("--presence", type=float, default=0.0, help="a penalty")
    parser.add_argument("--frequency", type=float, default=0.0, help="a penalty")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--stop", action="append", default=[], help="end before this text")
    given = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("This needs an NVIDIA GPU, and torch sees none.")
    try:
        sampling = Sampling(
            max(given.temperature, 0),
            min(given.top_p, 1),
            given.top_k,
            given.presence,
            given.frequency,
            seed=given.seed,
            stop=given.stop,
            max_tokens=max(given.tokens, 1),
        )
        batch = Batch(Model(read(given.checkpoint, given.state), DTYPES[given.dtype]), 1)
    except (OSError, ValueError) as error:
        sys.exit(str(error))

    sequence, shown = batch.add(given.prompt, sampling), 0
    print(given.prompt, end="")
    while given.tokens > 0 and batch.step():
        print(sequence.text[shown:], end="", flush=True)
        shown = len(sequence.text)
    print()


if __name__ == "__main__":
    main()
