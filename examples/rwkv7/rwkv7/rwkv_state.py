"""Converts between a state and the `rwkv` package's list.

For each layer, that list has the first half's last token, the heads' matrices, and the second
half's last token.
"""

import torch


def from_list(parts: list[torch.Tensor]) -> torch.Tensor:
    layers = zip(parts[::3], parts[2::3], parts[1::3], strict=True)
    flat = torch.stack([torch.cat([each.float().flatten() for each in own]) for own in layers])
    return flat.view(len(flat), -1, len(parts[0]))


def to_list(
    state: torch.Tensor, dtype: torch.dtype, device: torch.device | str
) -> list[torch.Tensor]:
    """Copies. The package keeps its matrices in float32, whatever its `dtype`."""
    parts = []
    for layer in state:
        head = len(layer) - 2
        parts.append(layer[0].to(device, dtype, copy=True))
        parts.append(layer[2:].view(-1, head, head).to(device, copy=True))
        parts.append(layer[1].to(device, dtype, copy=True))
    return parts
