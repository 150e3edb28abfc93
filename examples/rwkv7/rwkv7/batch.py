"""Decodes many sequences at once. They may join and leave between any two steps."""

from collections import abc

import torch

from .model import Model
from .sequence import END_OF_TEXT, Sampling, Sequence, tokenizer


class Batch:
    """The running sequences fill the first rows of a few tables. Each keeps its own state."""

    def __init__(self, model: Model, capacity: int = 256):
        if not 1 <= capacity <= 4096:
            raise ValueError(f"capacity is {capacity}, and must be from 1 to 4096")
        self.model, self.capacity = model, capacity
        self.running: list[Sequence] = []
        self._tokens, self._states = torch.zeros(2, capacity, dtype=torch.int64, device="cuda")
        self._draws = self._tokens.new_zeros(capacity, 2)
        self._settings = torch.zeros(capacity, 6, device="cuda")
        self._counts, self._scores, self._logits = self._settings.new_zeros(
            3, capacity, model.sizes.words
        )
        self._graphs: dict[int, torch.cuda.CUDAGraph] = {}
        self._pool = torch.cuda.graph_pool_handle()

    def add(
        self,
        prompt: str | abc.Sequence[int],
        sampling: Sampling | None = None,
        state: object = None,
    ) -> Sequence:
        """Reads the prompt, after a copy of `state`. The next step draws the first token."""
        if len(self.running) == self.capacity:
            raise RuntimeError(f"the batch has {self.capacity} sequences.\nWait for one to end.")
        if isinstance(prompt, str):
            prompt = tokenizer().encode(prompt) or [END_OF_TEXT]
        *earlier, last = self.model.checked(prompt)
        sampling = sampling or Sampling()
        own = self.model.as_state(state).clone()
        sequence = Sequence(own, sampling, self.model.forward, last)
        if earlier:
            self.model.forward(earlier, own)
        seed = int(torch.randint(2**62, ())) if sampling.seed is None else sampling.seed % 2**63
        row = len(self.running)
        self._tokens[row], self._states[row] = last, own.data_ptr()
        self._draws[row], self._settings[row] = (
            torch.tensor([seed, 0]),
            torch.tensor(sampling.settings()),
        )
        self._counts[row] = 0
        self.running.append(sequence)
        return sequence

    def remove(self, sequence: Sequence) -> None:
        """The last row takes its place."""
        row, last = self.running.index(sequence), len(self.running) - 1
        for table in (self._tokens, self._states, self._draws, self._settings, self._counts):
            table[row] = table[last]
        self._states[last] = 0
        self.running[row] = self.running[last]
        self.running.pop()
        sequence.is_done = True

    def step(self) -> list[Sequence]:
        """Gives each running sequence a token, and returns them. Those that are done leave."""
        stepped = list(self.running)
        if not stepped:
            return []
        self._graph_for(len(stepped)).replay()
        for sequence, token in zip(stepped, self._tokens[: len(stepped)].tolist(), strict=True):
            sequence.take(token)
        for sequence in [each for each in stepped if each.is_done]:
            self.remove(sequence)
        return stepped

    @property
    def logits(self) -> torch.Tensor:
        """Of the last step, before any penalty. Its first rows are those of what that returned."""
        return self._logits

    def _graph_for(self, count: int) -> torch.cuda.CUDAGraph:
        """A few sizes serve every count."""
        rows = 1 << (count - 1).bit_length() if count <= 32 else -(-count // 32) * 32
        rows = min(rows, self.capacity)
        if rows not in self._graphs:
            network = self.model.network
            inputs = self._tokens[:rows], self._states[:rows], self._logits[:rows]
            if rows > 1:  # cuBLAS must have run before a capture, so it runs with no sequence
                network.many_rows(inputs[0], torch.zeros_like(inputs[1]), inputs[2])
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                (network.one_token if rows == 1 else network.many_rows)(*inputs)
                tables = self._states, self._settings, self._draws, self._counts, self._scores
                network.kernels.sample(self._logits, *tables, self._tokens, grid=rows, block=1024)
            self._graphs[rows] = graph
        return self._graphs[rows]
