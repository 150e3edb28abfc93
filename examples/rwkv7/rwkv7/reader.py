"""Feeds prompts to their states, each chunk in the way that is quickest for its size."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch

from .chunks import Chunk, Span, count_tokens, cut, last_rows, table_of
from .graphs import GraphPool
from .network import Network

CHUNK = 2048
# Fewer tokens than this go one by one, since even the smallest chunk costs as much as several.
FEWEST_TOGETHER = 8
# A small chunk would wait for the host's launches, so it is padded to a graph of one of these.
GRAPH_ROWS = 16, 32, 64, 128, 256


class ChunkGraph(NamedTuple):
    graph: torch.cuda.CUDAGraph
    table: torch.Tensor
    outputs: torch.Tensor


class Reader:
    """Any thread may use it, on any stream. The prompts of one call need different states."""

    def __init__(self, network: Network):
        self._network = network
        self._device = network.head.device
        pool = GraphPool()
        # The largest is first, so that the others fit in its memory.
        self._graphs = {rows: self._capture(pool, rows) for rows in reversed(GRAPH_ROWS)}
        self._token, self._states = torch.zeros(2, 1, dtype=torch.int64, device=self._device)
        self._address = 0  # that `_states` holds
        with pool.capture() as self._token_graph:
            self._token_outputs = network.one_token(self._token, self._states)
        self._lock = threading.Lock()
        self._stream = torch.cuda.current_stream()

    def feed(self, prompts: list[Span]) -> None:
        """Only updates the states."""
        for chunk in self._cut(prompts, CHUNK):
            with self._run(chunk):
                pass

    def last_logits(self, prompts: list[Span], size: int = CHUNK) -> torch.Tensor:
        """A row for each prompt."""
        logits = self._new_logits(len(prompts))
        done = 0
        for chunk in self._cut(prompts, size):
            rows = last_rows(chunk)
            with self._run(chunk) as outputs:
                if rows:
                    self._network.predict(_select(outputs, rows), logits[done : done + len(rows)])
            done += len(rows)
        return logits

    def all_logits(self, prompts: list[Span]) -> torch.Tensor:
        """A row for each token."""
        logits = self._new_logits(count_tokens(prompts))
        done = 0
        for chunk in self._cut(prompts, CHUNK):
            count = count_tokens(chunk)
            with self._run(chunk) as outputs:
                self._network.predict(outputs[:count], logits[done : done + count])
            done += count
        return logits

    def _new_logits(self, rows: int) -> torch.Tensor:
        words = self._network.sizes.words
        return torch.empty(rows, words, dtype=torch.float32, device=self._device)

    def _capture(self, pool: GraphPool, rows: int) -> ChunkGraph:
        table = table_of([], rows).to(self._device)
        self._network.many_tokens(table, rows)
        with pool.capture() as graph:
            outputs = self._network.many_tokens(table, rows)
        return ChunkGraph(graph, table, outputs)

    @staticmethod
    def _cut(prompts: list[Span], size: int) -> Iterator[Chunk]:
        are_few = min(count_tokens(prompts), size) < FEWEST_TOGETHER
        return cut(prompts, 1 if are_few else size)

    @contextmanager
    def _run(self, chunk: Chunk) -> Iterator[torch.Tensor]:
        """The last layer's output for each token, then any padding. It lasts for the `with`."""
        count = count_tokens(chunk)
        if count > GRAPH_ROWS[-1]:
            table = table_of(chunk, count).to(self._device, non_blocking=True)
            yield self._network.many_tokens(table, len(chunk))
            return
        # The graphs have one set of buffers, so their callers take turns, on the GPU too.
        with self._lock, torch.cuda.device(self._device):
            if (stream := torch.cuda.current_stream()) != self._stream:
                stream.wait_stream(self._stream)
                self._stream = stream
            yield self._replay_token(chunk[0]) if count == 1 else self._replay_chunk(chunk, count)

    def _replay_token(self, span: Span) -> torch.Tensor:
        if span.address != self._address:
            self._states.fill_(span.address)
            self._address = span.address
        self._token.fill_(span.tokens[0])
        self._token_graph.replay()
        return self._token_outputs

    def _replay_chunk(self, chunk: Chunk, count: int) -> torch.Tensor:
        rows = next(rows for rows in GRAPH_ROWS if rows >= count)
        graph, table, outputs = self._graphs[rows]
        table.copy_(table_of(chunk, rows), non_blocking=True)
        graph.replay()
        return outputs


def _select(outputs: torch.Tensor, rows: list[int]) -> torch.Tensor:
    """A slice if one will do, since a list of indices waits for the GPU."""
    are_adjacent = rows[-1] - rows[0] == len(rows) - 1
    return outputs[rows[0] : rows[-1] + 1] if are_adjacent else outputs[rows]
