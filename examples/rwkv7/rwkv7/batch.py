"""Decodes many sequences at once. They may join and leave between any two steps."""

import sys
from collections import abc

import torch

from .graphs import GraphPool
from .model import Model
from .reader import CHUNK
from .sequence import END_OF_TEXT, Sampling, Sequence, tokenizer

# The graphs for up to this many sequences are captured at the start, so that no step waits for one.
PREPARED_ROWS = 256


class Batch:
    """A sequence waits until its prompt is read, and then decodes in a row of a few tables.

    `running` has those that decode, in the order of their rows, and then those that wait.
    """

    def __init__(self, model: Model, capacity: int = 256, chunk: int = CHUNK):
        """`chunk` is how many tokens of prompts a step may read while other sequences decode."""
        if not 1 <= capacity <= 4096:
            raise ValueError(f"capacity is {capacity}, and must be from 1 to 4096")
        if chunk < 1:
            raise ValueError(f"chunk is {chunk}, and must be at least 1")
        self.model, self.capacity, self.chunk = model, capacity, chunk
        self.running: list[Sequence] = []
        self._decoding = 0
        self._tokens, self._states = torch.zeros(2, capacity, dtype=torch.int64, device="cuda")
        self._draws = self._tokens.new_zeros(capacity, 2)
        self._settings = torch.zeros(capacity, 6, device="cuda")
        self._counts, self._scores, self._logits = self._settings.new_zeros(
            3, capacity, model.sizes.words
        )
        self._graphs: dict[int, torch.cuda.CUDAGraph] = {}
        self._pool = GraphPool()
        for count in range(min(capacity, PREPARED_ROWS), 0, -1):
            self._graph_for(count)

    def add(
        self,
        prompt: str | abc.Sequence[int],
        sampling: Sampling | None = None,
        state: object = None,
    ) -> Sequence:
        """The next steps read the prompt, after a copy of `state`."""
        if len(self.running) == self.capacity:
            raise RuntimeError(f"the batch has {self.capacity} sequences.\nWait for one to end.")
        if isinstance(prompt, str):
            prompt = tokenizer().encode(prompt) or [END_OF_TEXT]
        tokens = self.model.checked(prompt)
        own = self.model.new_state() if state is None else self.model.as_state(state).clone()
        sequence = Sequence(own, sampling or Sampling(), self.model.forward, tokens)
        self.running.append(sequence)
        return sequence

    def remove(self, sequence: Sequence) -> None:
        row = self.running.index(sequence)
        if row < self._decoding:
            self._free_row(row)
        else:
            del self.running[row]
        sequence.is_done = True

    def step(self) -> list[Sequence]:
        """Gives a token to each sequence whose prompt is read, and returns them.

        Those that are done leave. The list is empty only if the batch was.
        """
        if not self.running:
            return []
        if self._decoding < len(self.running):
            self._read_prompts()
            self._fill_rows()
        stepped = self.running[: self._decoding]
        self._graph_for(len(stepped)).replay()
        for sequence, token in zip(stepped, self._tokens[: len(stepped)].tolist(), strict=True):
            sequence.take(token)
        for row in reversed(range(len(stepped))):
            if stepped[row].is_done:
                self._free_row(row)
        return stepped

    @property
    def logits(self) -> torch.Tensor:
        """Of the last step, before any penalty. Its first rows are those of what that returned."""
        return self._logits

    def _read_prompts(self) -> None:
        """The shortest go first, so that a long one holds up no other."""
        room = self.chunk if self._decoding else sys.maxsize
        spans = []
        for sequence in sorted(self.running[self._decoding :], key=lambda each: len(each.unread)):
            spans.append(sequence.pop_prompt(room))
            room -= len(spans[-1].tokens)
        self.model.reader.feed(spans)

    def _fill_rows(self) -> None:
        """Gives a row to each waiting sequence that has only its last token left to read."""
        waiting = self.running[self._decoding :]
        ready = [each for each in waiting if len(each.unread) == 1]
        if not ready:
            return
        rows = slice(self._decoding, self._decoding + len(ready))
        for table, values in (
            (self._tokens, [each.unread[0] for each in ready]),
            (self._states, [each.address for each in ready]),
            (self._draws, [[each.seed, 0] for each in ready]),
            (self._settings, [each.sampling.settings() for each in ready]),
        ):
            table[rows].copy_(torch.tensor(values, dtype=table.dtype), non_blocking=True)
        self._counts[rows] = 0
        self.running[self._decoding :] = ready + [each for each in waiting if len(each.unread) > 1]
        self._decoding += len(ready)

    def _free_row(self, row: int) -> None:
        """The last row takes its place."""
        last = self._decoding - 1
        if row != last:
            for table in (self._tokens, self._states, self._draws, self._settings, self._counts):
                table[row] = table[last]
            self.running[row] = self.running[last]
        self._states[last] = 0
        del self.running[last]
        self._decoding = last

    def _graph_for(self, count: int) -> torch.cuda.CUDAGraph:
        """A few sizes serve every count."""
        rows = 1 << (count - 1).bit_length() if count <= 32 else -(-count // 32) * 32
        rows = min(rows, self.capacity)
        if rows not in self._graphs:
            if rows > 1:  # cuBLAS must have run before a capture, so it runs with no sequence
                self._decode(rows, torch.zeros_like(self._states))
            with self._pool.capture() as graph:
                self._decode(rows, self._states)
            self._graphs[rows] = graph
        return self._graphs[rows]

    def _decode(self, rows: int, states: torch.Tensor) -> None:
        network = self.model.network
        through_layers = network.one_token if rows == 1 else network.many_rows
        network.predict(through_layers(self._tokens[:rows], states[:rows]), self._logits[:rows])
        tables = states, self._settings, self._draws, self._counts, self._scores
        network.kernels.sample(self._logits, *tables, self._tokens, grid=rows, block=1024)
