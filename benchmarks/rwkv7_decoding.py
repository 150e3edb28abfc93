"""examples/rwkv7 beside the `rwkv` package, on one random checkpoint. Needs a GPU and nvcc.

With --prompts it times only how prompts are read, which needs no nvcc.
"""

import argparse
import importlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[1] / "examples/rwkv7"))
from rwkv7 import Batch, Model, Sampling, checkpoint

PROMPT, SEQUENCES = 1024, 256
# Both sides of each length at which the example changes its way of reading.
LENGTHS = 2, 3, 7, 8, 9, 16, 17, 33, 65, 129, 256, 257, 1024
SHORT_LENGTHS = 4, 16, 32
ALREADY_DECODING = 16


def rates(work: Callable[[], object], amount: float, runs: int = 7) -> list[float]:
    """`amount` a second, in each of the runs that follow three to warm up."""
    found = []
    for _ in range(runs + 3):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        found.append(amount / (time.perf_counter() - start))
    return found[3:]


def report(label: str, found: list[float]) -> float:
    median = statistics.median(found)
    print(f"{label:34} {median:9,.1f} ({min(found):,.1f} to {max(found):,.1f})")
    return median


def measure_a_batch(model: Model, bandwidth: float, weights: float) -> None:
    """With sampling, and with each token read back and turned into text."""
    batch = Batch(model, SEQUENCES)
    sampling = Sampling(top_p=0.7, presence=0.2, frequency=0.2, decay=0.996, max_tokens=10**6)

    def steps() -> None:
        for _ in range(20):
            while len(batch.running) < SEQUENCES:
                batch.add([len(batch.running) + 1], sampling)
            batch.step()

    ceiling = SEQUENCES * bandwidth / (weights + 2 * SEQUENCES * model.new_state().nbytes / 1e9)
    rate = report(f"  {SEQUENCES} sequences", rates(steps, 20 * SEQUENCES))
    print(f"  {rate / ceiling:.0%} of their ceiling, {ceiling:,.0f}")


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 / statistics.median(rates(work, 1))


def measure_a_length(model: Model, length: int) -> None:
    tokens = torch.randint(model.sizes.words, (length,)).tolist()
    state = model.new_state()
    together = milliseconds(lambda: model.forward(tokens, state))
    apart = milliseconds(lambda: [model.forward([token], state) for token in tokens])
    print(f"{length:6} {together:10.3f} {apart:15.3f} {together / apart:6.2f}")


def admit(batch: Batch, length: int) -> tuple[float, float]:
    """Seconds from the first `add` until every newcomer has a token, and of the longest step."""
    prompts = torch.randint(1, batch.model.sizes.words, (SEQUENCES, length)).tolist()
    sampling = Sampling(max_tokens=10**6)
    for token in range(ALREADY_DECODING):
        batch.add([token + 1], sampling)
    batch.step()
    torch.cuda.synchronize()
    start = time.perf_counter()
    newcomers = [batch.add(prompt, sampling) for prompt in prompts]
    marks = [time.perf_counter()]
    while not all(sequence.tokens for sequence in newcomers):
        batch.step()
        marks.append(time.perf_counter())
    while batch.running:
        batch.remove(batch.running[-1])
    return marks[-1] - start, max(after - before for before, after in pairwise(marks))


def measure_prompts(model: Model) -> None:
    print(f"Admitting {SEQUENCES} prompts while {ALREADY_DECODING} sequences decode, ms")
    batch = Batch(model, SEQUENCES + ALREADY_DECODING)
    for length in SHORT_LENGTHS:
        (first, _), *later = [admit(batch, length) for _ in range(8)]
        report(f"  of {length} tokens", [1000 * whole for whole, _ in later])
        report("    the longest step", [1000 * longest for _, longest in later])
        print(f"    the first time: {1000 * first:.1f}")
    print("One prompt, ms\ntokens   one call  token by token  ratio")
    for length in LENGTHS:
        measure_a_length(model, length)


def measure_beside_the_package(layers: int, width: int) -> None:
    os.environ.update(RWKV_V7_ON="1", RWKV_CUDA_ON="1")
    package = importlib.import_module("rwkv.model")
    weights = checkpoint.make_random(layers, width)
    with tempfile.TemporaryDirectory() as folder:
        torch.save(weights, f"{folder}/model.pth")
        theirs = package.RWKV(f"{folder}/model", "cuda fp16")
    state, tokens = theirs.generate_zero_state(), torch.randint(65536, (PROMPT,)).tolist()

    source, target = torch.rand(2, 2**30, device="cuda")
    bandwidth = report("copy, GB/s", rates(lambda: target.copy_(source), 2 * source.nbytes / 1e9))
    gigabytes = sum(each.nbytes for name, each in weights.items() if name != "emb.weight") / 1e9
    ceiling = bandwidth / gigabytes
    print(f"{gigabytes:.2f} GB a token, so at most {ceiling:,.0f} tokens/s")
    decode = report(
        "rwkv fp16 decode, tokens/s",
        rates(lambda: [theirs.forward([token], state) for token in tokens[:16]], 16),
    )
    prefill = report("rwkv fp16 prefill", rates(lambda: theirs.forward(tokens, state), PROMPT))
    for name, dtype in (("fp16", torch.float16), ("bf16", torch.bfloat16)):
        ours = Model(weights, dtype)
        steps = rates(lambda ours=ours: [ours.decode(token) for token in tokens[:256]], 256)
        rate = report(f"cubinet {name} decode", steps)
        print(f"  {rate / decode:.1f} times the package's, and {rate / ceiling:.0%} of the ceiling")
        rate = report(
            f"cubinet {name} prefill", rates(lambda ours=ours: ours.prefill(tokens), PROMPT)
        )
        print(f"  {rate / prefill:.1f} times the package's")
        measure_a_batch(ours, bandwidth, gigabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", action="store_true", help="time only the reading of prompts")
    parser.add_argument("--layers", type=int, help="by default 12 for prompts, and else 24")
    parser.add_argument("--width", type=int, help="by default 768 for prompts, and else 2048")
    given = parser.parse_args()
    print(torch.cuda.get_device_name())
    layers = given.layers or 12
    width = given.width or 768
    print(f"{layers} layers of width {width}, in fp16")
    measure_prompts(Model(checkpoint.make_random(layers, width)))
    if not given.prompts:
        layers = given.layers or 24
        width = given.width or 2048
        print(f"{layers} layers of width {width}")
        measure_beside_the_package(layers, width)


if __name__ == "__main__":
    main()
