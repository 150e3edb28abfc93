"""Lays prompts end to end, and cuts them into chunks that go through the layers at once."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import torch


class Span(NamedTuple):
    """Consecutive tokens of one sequence. A chunk has at most one span of each sequence."""

    tokens: list[int]
    address: int  # of the sequence's state
    ends_prompt: bool = True


Chunk = list[Span]


def cut(prompts: Iterable[Span], size: int) -> Iterator[Chunk]:
    """Every chunk but the last has `size` tokens."""
    chunk: Chunk = []
    room = size
    for prompt in prompts:
        start = 0
        while start < len(prompt.tokens):
            tokens = prompt.tokens[start : start + room]
            start += len(tokens)
            room -= len(tokens)
            chunk.append(Span(tokens, prompt.address, start == len(prompt.tokens)))
            if room == 0:
                yield chunk
                chunk = []
                room = size
    if chunk:
        yield chunk


def count_tokens(spans: Iterable[Span]) -> int:
    return sum(len(span.tokens) for span in spans)


def last_rows(chunk: Chunk) -> list[int]:
    """The rows at which a prompt ends."""
    ends = accumulate(len(span.tokens) for span in chunk)
    return [end - 1 for end, span in zip(ends, chunk, strict=True) if span.ends_prompt]


def table_of(chunk: Chunk, rows: int) -> torch.Tensor:
    """The chunk as prefill.cu reads it, padded to `rows` tokens, on the host."""
    tokens = [0] * rows
    addresses = [0] * rows
    lengths = [0] * rows
    starts = [-1] * rows
    row = 0
    for index, span in enumerate(chunk):
        tokens[row : row + len(span.tokens)] = span.tokens
        addresses[row] = span.address
        lengths[row] = len(span.tokens)
        starts[index] = row
        row += len(span.tokens)
    return torch.tensor([tokens, addresses, lengths, starts], dtype=torch.int64, device="cpu")
