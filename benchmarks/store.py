"""A warm load from a store of 100 entries and from one of 100,000. Needs no GPU."""

import os
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import cubinet

KERNEL = "__global__ void k(float* x) { *x = 1; }"
SOURCES = {"plain": KERNEL, "macro include": f"#define NAME <stdint.h>\n#include NAME\n{KERNEL}"}
COUNTS = (100, 100_000)


def load(store: Path, source: str) -> float:
    os.environ["CUBINET_CACHE_DIR"] = str(store)
    start = time.perf_counter()
    cubinet.compile_kernel(source, "k", arch="sm_90")
    return time.perf_counter() - start


def fill(store: Path, count: int) -> None:
    """The other entries are copies of a real one, under other names, with their rows."""
    for source in SOURCES.values():
        load(store, source)
    sample = next(store.rglob("*.entry")).read_bytes()
    with closing(sqlite3.connect(store / "v1/index.sqlite")) as index, index:
        for _ in range(count - len(SOURCES)):
            name = f"{random.randbytes(16).hex()}-{random.randbytes(16).hex()}.entry"
            (shard := store / "v1/entries" / name[:2]).mkdir(exist_ok=True)
            (shard / name).write_bytes(sample)
            index.execute("INSERT INTO entries VALUES (?, 'copy', x'', ?)", (name, len(sample)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        stores = [Path(folder, str(count)) for count in COUNTS]
        for store, count in zip(stores, COUNTS, strict=True):
            fill(store, count)
        for name, source in SOURCES.items():
            rounds = [[load(store, source) for store in stores] for _ in range(2000)]
            small, large = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
            print(f"{name}: {small:.0f} us and {large:.0f} us, {large / small:.2f} times apart")
        assert cubinet.stats().compiles == len(SOURCES) * len(COUNTS)


if __name__ == "__main__":
    main()
