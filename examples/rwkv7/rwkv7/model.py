"""RWKV-7's `forward`, for one prompt or for a batch of them."""

import operator
from collections.abc import Sequence
from pathlib import Path

import torch

from . import rwkv_state
from .checkpoint import Checkpoint, first_state, read
from .chunks import Span
from .network import Network
from .reader import CHUNK, Reader

Tokens = Sequence[int] | int
Tensors = torch.Tensor | list[torch.Tensor]


class Model:
    """A state is one float32 tensor, so `clone`, `deepcopy` and `torch.save` all work on it.

    Any number of threads and streams may call `forward`, each with its own state.
    """

    def __init__(self, checkpoint: Checkpoint | Path | str, dtype: torch.dtype = torch.float16):
        checkpoint = checkpoint if isinstance(checkpoint, dict) else read(checkpoint)
        self.network = Network(checkpoint, dtype)
        self.sizes, self.layers = self.network.sizes, self.network.layers
        self.reader = Reader(self.network)
        self._first_state = first_state(checkpoint).cuda()
        self._state = self.new_state()

    def new_state(self) -> torch.Tensor:
        """Before any token. It is the checkpoint's tuned one, if that has any."""
        return self._first_state.clone()

    def forward(
        self, tokens: Tokens | Sequence[Tokens], state: object = None, full_output: bool = False
    ) -> tuple[Tensors, Tensors]:
        """The logits after the last token, or after each, and the state.

        As with the `rwkv` package, None starts a sequence, and a state is updated in place.
        A list of prompts takes a list of states, and gives logits and a state for each.
        """
        tokens = tokens.tolist() if hasattr(tokens, "tolist") else tokens
        if _is_batch(tokens):
            return self._forward_batch(tokens, state, full_output)
        tokens = self.checked(tokens)
        state = self.as_state(state)
        prompts = [Span(tokens, state.data_ptr())]
        if full_output and len(tokens) > 1:
            return self.reader.all_logits(prompts), state
        return self.reader.last_logits(prompts)[0], state

    def as_state(self, given: object) -> torch.Tensor:
        """Itself, or else a copy that the kernels can use. It also takes `rwkv`'s list."""
        if given is None:
            return self.new_state()
        if isinstance(given, list) and len(given) == 3 * len(self.layers):
            given = rwkv_state.from_list(given)
        if not isinstance(given, torch.Tensor) or given.shape != self._first_state.shape:
            raise ValueError("that is not a state of this model.\nPass one from forward, or None.")
        return given.to(self._first_state).contiguous()

    def to_rwkv(
        self,
        state: object,
        dtype: torch.dtype | None = None,
        device: torch.device | str | None = None,
    ) -> list[torch.Tensor]:
        """A copy for the `rwkv` package. Name its dtype and device, if they are not this one's."""
        state = self.as_state(state)
        device = state.device if device is None else device
        return rwkv_state.to_list(state, dtype or self.network.head.dtype, device)

    def checked(self, tokens: Tokens) -> list[int]:
        """A new list of them."""
        tokens = tokens.tolist() if hasattr(tokens, "tolist") else tokens
        tokens = [tokens] if isinstance(tokens, int) else list(map(operator.index, tokens))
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
        return self.prefill([token])

    def prefill(self, tokens: Sequence[int], chunk: int = CHUNK) -> torch.Tensor:
        """The logits after all of `tokens`. Memory grows with `chunk`, not with their number."""
        prompt = Span(self.checked(tokens), self._state.data_ptr())
        return self.reader.last_logits([prompt], chunk)[0]

    def _forward_batch(
        self, batch: Sequence[Tokens], given: object, full_output: bool
    ) -> tuple[Tensors, list[torch.Tensor]]:
        states = self._as_states(given, len(batch))
        prompts = [
            Span(self.checked(tokens), state.data_ptr())
            for tokens, state in zip(batch, states, strict=True)
        ]
        if not full_output:
            return self.reader.last_logits(prompts), states
        lengths = [len(prompt.tokens) for prompt in prompts]
        return list(self.reader.all_logits(prompts).split(lengths)), states

    def _as_states(self, given: object, count: int) -> list[torch.Tensor]:
        given = [None] * count if given is None else given
        if not isinstance(given, list | tuple | torch.Tensor) or len(given) != count:
            raise ValueError(f"there are {count} prompts.\nPass a list of {count} states, or None.")
        states = [self.as_state(each) for each in given]
        if len({state.data_ptr() for state in states}) < count:
            raise ValueError("two prompts have the same state.\nGive each a clone of it.")
        return states


def _is_batch(tokens: object) -> bool:
    if not isinstance(tokens, Sequence) or not tokens:
        return False
    return isinstance(tokens[0], Sequence) or getattr(tokens[0], "ndim", 0) > 0
