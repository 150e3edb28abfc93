"""RWKV-7 for one sequence. Matrices are fp16 or bf16; the state and the residual are fp32."""

from collections.abc import Sequence

import kernels
import torch
import torch.nn.functional as F
from checkpoint import PAIRS, Checkpoint, Sizes, count_layers, sizes_of

import cubinet

THREADS, BLOCK_ROWS, ROW_THREADS = 512, 32, 256  # as in layer.cuh and decode.cu


def stack(checkpoint: Checkpoint, *names: str) -> torch.Tensor:
    return torch.stack([checkpoint[name].flatten().cuda().float() for name in names])


class Layer:
    """A layer's weights, packed as the kernels read them, and its state."""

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
        self.shifts = list(torch.zeros(2, width, device="cuda"))
        self.state = torch.zeros(width, sizes.head, device="cuda")


class Model:
    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype = torch.float16):
        self.sizes = sizes = sizes_of(checkpoint)
        self.kernels = kernels.load(sizes, dtype)
        self.layers = [Layer(checkpoint, i, sizes, dtype) for i in range(count_layers(checkpoint))]
        norm = stack(checkpoint, "blocks.0.ln0.weight", "blocks.0.ln0.bias")
        words = checkpoint["emb.weight"].cuda().float()
        self.embedding = F.layer_norm(words, [sizes.width], norm[0], norm[1]).to(dtype)
        self.norm = stack(checkpoint, "ln_out.weight", "ln_out.bias")
        self.head = checkpoint["head.weight"].to("cuda", dtype).contiguous()

        self._token = torch.zeros(1, dtype=torch.int64, device="cuda")
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._logits = self._one_token()

    def reset(self) -> None:
        for layer in self.layers:
            for part in (layer.state, *layer.shifts):
                part.zero_()

    def decode(self, token: int) -> torch.Tensor:
        """The logits after `token`. The next call overwrites them."""
        self._check([token])
        self._token.fill_(token)
        self._graph.replay()
        return self._logits

    def prefill(self, tokens: Sequence[int], chunk: int = 1024) -> torch.Tensor:
        """The logits after all of `tokens`. Memory grows with `chunk`, not with their number."""
        self._check(tokens)
        for part in torch.tensor(tokens, device="cuda").split(chunk):
            x = self._many_tokens(part)
        return self._predict(x[-1])

    def _check(self, tokens: Sequence[int]) -> None:
        if not tokens or not 0 <= min(tokens) <= max(tokens) < self.sizes.words:
            raise ValueError(f"give at least one token, each from 0 to {self.sizes.words - 1}")

    def _predict(self, x: torch.Tensor) -> torch.Tensor:
        logits = x.new_empty(self.sizes.words)
        grid = -(-len(logits) // BLOCK_ROWS)
        self.kernels.predict(x, self.norm, self.head, logits, grid=grid, block=THREADS)
        return logits

    def _one_token(self) -> torch.Tensor:
        run, (width, hidden, head, *_) = self.kernels, self.sizes
        x = self.embedding.index_select(0, self._token).float()
        v_first, next_shift = x.new_empty(2, width)
        projected, attended, expanded = (
            self.head.new_empty(size) for size in (len(self.layers[0].down), width, hidden)
        )

        def launch(kernel: cubinet.Kernel, grid: object, block: int, *arguments: object) -> None:
            kernel(*arguments, grid=grid, block=block, overlap=True)

        for layer in self.layers:
            first, second = (
                (x, norm, mixes, shift, next_shift)
                for norm, mixes, shift in zip(layer.norms, layer.mixes, layer.shifts, strict=True)
            )
            launch(
                run.project, len(projected) // BLOCK_ROWS, THREADS, *first, layer.down, projected
            )
            inputs = projected, layer.up, layer.channels, v_first, layer.is_first
            launch(run.recur, (1, width // head), head**2 // 4, *inputs, layer.state, attended)
            inputs = layer.output, attended, x, next_shift, layer.shifts[0]
            launch(run.add_attention, width, ROW_THREADS, *inputs)
            launch(run.expand, hidden // BLOCK_ROWS, THREADS, *second, layer.key, expanded)
            inputs = layer.value, expanded, x, next_shift, layer.shifts[1]
            launch(run.add_hidden, width, ROW_THREADS, *inputs)
        return self._predict(x)

    def _many_tokens(self, tokens: torch.Tensor) -> torch.Tensor:
        x = self.embedding[tokens].float()
        v_first = torch.empty_like(x)
        update = None
        for layer in self.layers:
            update = self._attend(layer, self._shift(layer, 0, x, update), v_first)
            (mixed,) = self._shift(layer, 1, x, update)
            update = F.linear(F.linear(mixed, layer.key).relu_().square_(), layer.value)
        return x + update

    def _shift(
        self, layer: Layer, half: int, x: torch.Tensor, update: torch.Tensor | None
    ) -> torch.Tensor:
        """Adds `update` to `x`, and returns the inputs of the layer's first or second half."""
        run, (count, width) = self.kernels, x.shape
        mixes, shift, normal = layer.mixes[half], layer.shifts[half], torch.empty_like(x)
        mixed = self.head.new_empty(len(mixes), count, width)
        run.normalise(x, update, layer.norms[half], normal, grid=count, block=THREADS)
        head = self.sizes.head
        run.shift_tokens(
            normal, shift, mixes, len(mixes), mixed, grid=(count, width // head), block=head
        )
        shift.copy_(normal[-1])
        return mixed

    def _attend(self, layer: Layer, mixed: torch.Tensor, v_first: torch.Tensor) -> torch.Tensor:
        run, (count, width), head = self.kernels, v_first.shape, self.sizes.head
        square, w1, a1, v1, g1 = layer.down.split([3 * width, *self.sizes.ranks])
        w2, a2, v2, g2 = layer.up.split(self.sizes.ranks, dim=1)
        _, _, xv, xw, xa, xg = mixed
        rkv = torch.bmm(mixed[:3], square.view(3, width, width).mT)
        w = F.linear(F.linear(xw, w1).tanh_(), w2)
        a = F.linear(F.linear(xa, a1), a2)
        v_gate = F.linear(F.linear(xv, v1), v2)
        gate = F.linear(F.linear(xg, g1).sigmoid_(), g2)

        steps, y = v_first.new_empty(count, 6 * width), torch.empty_like(v_first)
        by_heads = {"grid": (count, width // head), "block": head}
        inputs = rkv, w, a, v_gate, layer.channels, v_first, layer.is_first
        run.prepare_steps(*inputs, steps, **by_heads)
        run.scan(steps, count, layer.state, y, grid=width * head // 4 // 128, block=128)
        run.finish_steps(steps, y, gate, layer.channels, gate, **by_heads)
        return F.linear(gate, layer.output)
