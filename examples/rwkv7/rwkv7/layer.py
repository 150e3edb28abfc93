"""A layer's weights on the GPU."""

from collections.abc import Iterable

import torch
import torch.nn.functional as F

from .checkpoint import PAIRS, Checkpoint, Sizes


def stack(checkpoint: Checkpoint, *names: str) -> torch.Tensor:
    return torch.stack([checkpoint[name].flatten().cuda().float() for name in names])


class Layer:
    """A layer's weights, packed as the kernels read them."""

    # So that assigning it a state, which it does not hold, is an error.
    __slots__ = (
        "channels",
        "down",
        "is_first",
        "key",
        "lowering",
        "mixes",
        "norms",
        "output",
        "raising",
        "up",
        "value",
    )

    def __init__(self, checkpoint: Checkpoint, index: int, sizes: Sizes, dtype: torch.dtype):
        prefix, width = f"blocks.{index}.", sizes.width
        own = {name.removeprefix(prefix): value for name, value in checkpoint.items()}
        self.is_first = index == 0
        if self.is_first:  # it has no earlier value to mix in
            zeros = torch.zeros(sizes.v_rank, width)
            own |= {"att.v0": zeros[0], "att.v1": zeros.T, "att.v2": zeros}

        def join(*parts: torch.Tensor) -> torch.Tensor:
            return torch.cat([part.to("cuda", dtype) for part in parts])

        self.norms = [stack(own, f"{norm}.weight", f"{norm}.bias") for norm in ("ln1", "ln2")]
        self.mixes = [stack(own, *(f"att.x_{each}" for each in "rkvwag")), stack(own, "ffn.x_k")]
        names = "w0", "a0", "v0", "k_k", "k_a", "r_k", "ln_x.weight", "ln_x.bias"
        self.channels = stack(own, *(f"att.{name}" for name in names)).T.contiguous()
        self.down = join(
            *(own[f"att.{name}.weight"] for name in ("receptance", "key", "value")),
            *(own[f"att.{pair}1"].T for pair in PAIRS),
        ).contiguous()
        self.up = join(*(own[f"att.{pair}2"] for pair in PAIRS)).T.contiguous()
        self.output, self.key, self.value = (
            join(own[f"{name}.weight"]) for name in ("att.output", "ffn.key", "ffn.value")
        )
        # For many rows: the pairs padded to one rank, so that two products serve all four.
        rank = max(sizes.ranks)

        def padded(parts: Iterable[torch.Tensor]) -> torch.Tensor:
            return join(*(F.pad(part, [0, 0, 0, rank - len(part)])[None] for part in parts))

        self.lowering = padded(own[f"att.{pair}1"].T for pair in "vwag")
        self.raising = padded(own[f"att.{pair}2"] for pair in "vwag")
