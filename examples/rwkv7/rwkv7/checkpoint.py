"""Reads an RWKV-7 checkpoint, or makes a random one of any size."""

import argparse
from pathlib import Path
from typing import NamedTuple

import torch

Checkpoint = dict[str, torch.Tensor]
PAIRS = "wavg"  # the low-rank pairs


class Sizes(NamedTuple):
    """The kernels are compiled for these, each as a macro of the same name in capitals."""

    width: int
    hidden: int
    head: int
    words: int
    w_rank: int
    a_rank: int
    v_rank: int
    g_rank: int

    @property
    def ranks(self) -> tuple[int, ...]:
        return self.w_rank, self.a_rank, self.v_rank, self.g_rank


def read(path: Path | str, tuned_state: Path | str | None = None) -> Checkpoint:
    """Each is a .safetensors or a .pth file, and ".pth" may be left off.

    The second has only `time_state` weights.
    """
    checkpoint = _read_file(path)
    if "blocks.0.att.r_k" not in checkpoint or "blocks.0.ffn.s_emb.weight" in checkpoint:
        raise ValueError(f"{path} is not a plain RWKV-7 model.\nUse one with x070 or g1 layers.")
    if tuned_state is not None:
        tuned = _read_file(tuned_state)
        if not tuned or not all(name.endswith(".att.time_state") for name in tuned):
            raise ValueError(f"{tuned_state} is not a tuned state.\nUse one of time_state weights.")
        checkpoint |= tuned
    return checkpoint


def _read_file(path: Path | str) -> Checkpoint:
    if not Path(path).is_file() and Path(f"{path}.pth").is_file():
        path = f"{path}.pth"
    if Path(path).suffix == ".safetensors":
        from safetensors.torch import load_file

        return load_file(path)
    return torch.load(path, map_location="cpu", mmap=True, weights_only=True)


def first_state(checkpoint: Checkpoint) -> torch.Tensor:
    """For each layer: the last token of its two halves, and then its heads' matrices."""
    sizes, layers = sizes_of(checkpoint), count_layers(checkpoint)
    state = torch.zeros(layers, 2 + sizes.head, sizes.width, device="cpu")
    tuned = {name: each.shape for name, each in checkpoint.items() if "time_state" in name}
    shape = sizes.width // sizes.head, sizes.head, sizes.head
    names = [f"blocks.{index}.att.time_state" for index in range(layers)]
    if tuned and tuned != dict.fromkeys(names, shape):
        raise ValueError(f"the tuned state is another model's.\nUse {layers} layers of {shape}.")
    for index, name in enumerate(names if tuned else []):
        state[index, 2:] = checkpoint[name].reshape(-1, sizes.width)
    return state


def count_layers(checkpoint: Checkpoint) -> int:
    return sum(name.endswith(".att.r_k") for name in checkpoint)


def sizes_of(checkpoint: Checkpoint) -> Sizes:
    last = f"blocks.{count_layers(checkpoint) - 1}."
    hidden, width = checkpoint[f"{last}ffn.key.weight"].shape
    head = checkpoint[f"{last}att.r_k"].shape[1]
    ranks = [len(checkpoint.get(f"{last}att.{pair}2", range(32))) for pair in PAIRS]
    sizes = Sizes(width, hidden, head, len(checkpoint["emb.weight"]), *ranks)
    if head not in (32, 64) or any(size % 32 for size in (width, hidden, *ranks)):
        raise ValueError(f"the kernels need heads of 32 or 64 and multiples of 32, not {sizes}")
    return sizes


def make_random(layers: int, width: int, words: int = 65536, head: int = 64) -> Checkpoint:
    """The shapes of a released model, with weights that keep every activation near 1."""
    ranks = [1.8 * width**0.5, 1.8 * width**0.5, 1.3 * width**0.5, 0.6 * width**0.8]
    generator = torch.Generator().manual_seed(0)
    weights: Checkpoint = {}

    def add(name: str, *shape: int, mean: float = 0, spread: float = 1) -> None:
        weights[name] = (torch.randn(shape, generator=generator) * spread + mean).bfloat16()

    def add_norm(name: str) -> None:
        add(f"{name}.weight", width, mean=1, spread=0.1)
        add(f"{name}.bias", width, spread=0.1)

    add("emb.weight", words, width)
    add("head.weight", words, width, spread=width**-0.5)
    add_norm("blocks.0.ln0")
    add_norm("ln_out")
    for block in (f"blocks.{index}." for index in range(layers)):
        for name in ("ln1", "ln2", "att.ln_x"):
            add_norm(block + name)
        for name in (*(f"att.x_{each}" for each in "rwkvag"), "ffn.x_k", "att.k_k", "att.k_a"):
            add(block + name, 1, 1, width, mean=0.5, spread=0.2)
        for name, mean in (("w0", -2), ("a0", 0), ("v0", 0)):
            add(f"{block}att.{name}", 1, 1, width, mean=mean)
        add(f"{block}att.r_k", width // head, head, spread=0.1)
        for name in ("receptance", "key", "value", "output"):
            add(f"{block}att.{name}.weight", width, width, spread=width**-0.5)
        for pair, exact in zip(PAIRS, ranks, strict=True):
            rank = max(32, round(exact / 32) * 32)
            add(f"{block}att.{pair}1", width, rank, spread=width**-0.5)
            add(f"{block}att.{pair}2", rank, width, spread=rank**-0.5)
        add(f"{block}ffn.key.weight", 4 * width, width, spread=width**-0.5)
        add(f"{block}ffn.value.weight", width, 4 * width, spread=0.25 * width**-0.5)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes a random RWKV-7 checkpoint.")
    parser.add_argument("path", type=Path)
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--width", type=int, default=768, help="a multiple of 64")
    arguments = parser.parse_args()
    if arguments.layers < 1 or arguments.width < 64 or arguments.width % 64:
        parser.error("give at least one layer, and a width that is a multiple of 64")
    if arguments.path.exists():
        parser.error(f"{arguments.path} exists. Name a new file.")
    torch.save(make_random(arguments.layers, arguments.width), arguments.path)
