"""One sequence of a batch: how its tokens are drawn, its text, and when it ends."""

import codecs
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import torch

from .chunks import Span

END_OF_TEXT = 0


@cache
def tokenizer() -> Any:
    from rwkv.rwkv_tokenizer import TRIE_TOKENIZER

    return TRIE_TOKENIZER(files("rwkv") / "rwkv_vocab_v20230424.txt")


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # 0 takes the likeliest
    top_p: float = 1.0  # a token is kept if the likelier ones weigh no more than this
    top_k: int = 0  # 0 keeps all
    # A token that was drawn before loses `presence + frequency * count`. Each step multiplies the
    # counts by `decay`.
    presence: float = 0.0
    frequency: float = 0.0
    decay: float = 1.0
    seed: int | None = None  # by default, from torch's generator
    stop: tuple[str, ...] | list[str] | str = ()
    max_tokens: int = 200

    def __post_init__(self) -> None:
        are_shares = 0 <= self.top_p <= 1 and 0 <= self.decay <= 1
        if not (are_shares and self.temperature >= 0 and self.top_k >= 0 and self.max_tokens > 0):
            raise ValueError(
                f"{self} is out of range.\nGive top_p and decay from 0 to 1, at least one token, "
                "and no negative temperature or top_k."
            )

    def settings(self) -> list[float]:
        """As sample.cu reads them."""
        temperature = self.temperature if self.temperature > 1e-30 else 0
        return [temperature, self.top_p, self.top_k, self.presence, self.frequency, self.decay]


class Sequence:
    """`text` only grows, and never holds any part of a stop string."""

    def __init__(
        self,
        state: torch.Tensor,
        sampling: Sampling,
        forward: Callable[[list[int], torch.Tensor], object] | None = None,
        unread: Iterable[int] = (),
    ):
        """`state` lacks the tokens `unread`, which the next steps read, or else `forward`."""
        self._state, self._forward = state, forward
        self.unread = list(unread)
        self.sampling = sampling
        self.seed = (
            int(torch.randint(2**62, ())) if sampling.seed is None else sampling.seed % 2**63
        )
        self.tokens: list[int] = []
        self.text = ""
        self.is_done = False
        stop = sampling.stop
        self._stops = [each for each in ([stop] if isinstance(stop, str) else stop) if each]
        self._held = ""  # it may be the start of a stop string
        # A token may end in the middle of a character.
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def state(self) -> torch.Tensor:
        """After the prompt and all of `tokens`. While the sequence runs, it is a copy."""
        state = self._state if self.is_done else self._state.clone()
        if self._forward and self.unread:
            self._forward(self.unread, state)
            self.unread = [] if self.is_done else self.unread
        return state

    @property
    def address(self) -> int:
        """Of the state that the batch updates."""
        return self._state.data_ptr()

    def pop_prompt(self, most: int) -> Span:
        """Unread tokens, which the caller must feed. The last is kept for the first step."""
        tokens = self.unread[: min(most, len(self.unread) - 1)]
        del self.unread[: len(tokens)]
        return Span(tokens, self.address)

    def take(self, token: int) -> None:
        self.unread = [token]
        self.tokens.append(token)
        self.is_done = token == END_OF_TEXT or len(self.tokens) == self.sampling.max_tokens
        piece = tokenizer().idx2token.get(token, b"")
        text = self._decoder.decode(piece, self.is_done)
        if self._stops:
            self._add_until_a_stop(self._held + text)
        else:
            self.text += text

    def _add_until_a_stop(self, held: str) -> None:
        end = len(held)
        if found := [held.index(each) for each in self._stops if each in held]:
            self.is_done, end = True, min(found)
        elif not self.is_done:
            end = next(at for at in range(end + 1) if self._may_stop_with(held[at:]))
        self.text, self._held = self.text + held[:end], held[end:]

    def _may_stop_with(self, start: str) -> bool:
        return any(each.startswith(start) for each in self._stops)
