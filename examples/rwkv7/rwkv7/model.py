"""RWKV-7 for one sequence at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

import torch

from .checkpoint import Checkpoint, first_state, read
from .network import Network


class Model:
    """A state is one float32 tensor, so `clone`, `deepcopy` and `torch.save` all work on it.

    Any number of threads and streams may call `forward`, each with its own state.
    """

    def __init__(self, checkpoint: Checkpoint | Path | str, dtype: torch.dtype = torch.float16):
        checkpoint = checkpoint if isinstance(checkpoint, dict) else read(checkpoint)
        self.network = Network(checkpoint, dtype)
        self.sizes, self.layers = self.network.sizes, self.network.layers
        self._first_state = first_state(checkpoint).cuda()
        self._state = self.new_state()
        self._token, self._table = torch.zeros(2, 1, dtype=torch.int64, device="cuda")
        self._address = 0  # that the table holds
        self._logits = torch.empty(self.sizes.words, device="cuda")
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
            self.network.one_token(self._token, self._table, self._logits)
        # The graph has one set of buffers, so its callers take turns, on the GPU too.
        self._lock, self._stream = threading.Lock(), torch.cuda.current_stream()

    def new_state(self) -> torch.Tensor:
        """Before any token. It is the checkpoint's tuned one, if that has any."""
        return self._first_state.clone()

    def forward(
        self, tokens: Sequence[int] | int, state: object = None, full_output: bool = False
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits after the last token, or after each, and the state.

        As with the `rwkv` package, None starts a sequence, and a state is updated in place.
        """
        tokens, state = self.checked(tokens), self.as_state(state)
        if len(tokens) == 1:
            return self._decode(tokens[0], state), state
        return self._prefill(tokens, state, 1024, full_output), state

    def as_state(self, given: object) -> torch.Tensor:
        """Itself, or else a copy that the kernels can use. It also takes `rwkv`'s list."""
        if given is None:
            return self.new_state()
        if isinstance(given, list) and len(given) == 3 * len(self.layers):
            parts = zip(given[::3], given[2::3], given[1::3], strict=True)
            flat = torch.stack(
                [torch.cat([each.float().flatten() for each in own]) for own in parts]
            )
            given = flat.view(len(flat), -1, len(given[0]))
        if not isinstance(given, torch.Tensor) or given.shape != self._first_state.shape:
            raise ValueError("that is not a state of this model.\nPass one from forward, or None.")
        return given.to(self._first_state).contiguous()

    def checked(self, tokens: Sequence[int] | int) -> Sequence[int]:
        tokens = tokens.tolist() if hasattr(tokens, "tolist") else tokens
        tokens = [tokens] if isinstance(tokens, int) else tokens
        if not tokens or not 0 <= min(tokens) <= max(tokens) < self.sizes.words:
            raise ValueError(f"give at least one token, each from 0 to {self.sizes.words - 1}")
        return tokens

    # The next four are for a program with one sequence, whose state the model then keeps.

    @property
    def state(self) -> torch.Tensor:
        """Reading it gives a copy, and assigning takes one."""
        return self._state.clone()

    @state.setter
    def state(self, given: object) -> None:
        self._state.copy_(self.as_state(given))

    def reset(self) -> None:
        self.state = None

    def decode(self, token: int) -> torch.Tensor:
        """The logits after `token`."""
        return self._decode(self.checked([token])[0], self._state)

    def prefill(self, tokens: Sequence[int], chunk: int = 1024) -> torch.Tensor:
        """The logits after all of `tokens`. Memory grows with `chunk`, not with their number."""
        return self._prefill(self.checked(tokens), self._state, chunk, False)

    def _decode(self, token: int, state: torch.Tensor) -> torch.Tensor:
        with self._lock, torch.cuda.device(self._logits.device):
            if (stream := torch.cuda.current_stream()) != self._stream:
                stream.wait_stream(self._stream)
                self._stream = stream
            if state.data_ptr() != self._address:
                self._address = state.data_ptr()
                self._table.fill_(self._address)
            self._token.fill_(token)
            self._graph.replay()
            return self._logits.clone()

    def _prefill(
        self, tokens: Sequence[int], state: torch.Tensor, chunk: int, gives_all: bool
    ) -> torch.Tensor:
        every = []
        for part in torch.tensor(tokens, device=state.device).split(chunk):
            x = self.network.many_tokens(part, state)
            every += [self.network.predict_rows(x).float()] if gives_all else []
        if gives_all:
            return torch.cat(every)
        self.network.predict(x[-1], logits := torch.empty_like(self._logits))
        return logits
