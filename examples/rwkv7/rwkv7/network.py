"""RWKV-7's three ways through its layers. Matrices are fp16 or bf16, and all else fp32.

`states` is a table on the GPU with the address of each row's state, or 0 for a row with none.
"""

import torch
import torch.nn.functional as F

import cubinet

from . import kernels
from .checkpoint import Checkpoint, count_layers, sizes_of
from .layer import Layer, stack

THREADS, BLOCK_ROWS, ROW_THREADS = 512, 32, 256  # as in layer.cuh and decode.cu


class Network:
    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype):
        self.sizes = sizes = sizes_of(checkpoint)
        self.kernels = kernels.load(sizes, dtype)
        self.layers = [Layer(checkpoint, i, sizes, dtype) for i in range(count_layers(checkpoint))]
        norm = stack(checkpoint, "blocks.0.ln0.weight", "blocks.0.ln0.bias")
        words = checkpoint["emb.weight"].cuda().float()
        self.embedding = F.layer_norm(words, [sizes.width], norm[0], norm[1]).to(dtype)
        self.norm = stack(checkpoint, "ln_out.weight", "ln_out.bias")
        self.head = checkpoint["head.weight"].to("cuda", dtype).contiguous()

    def predict(self, x: torch.Tensor, logits: torch.Tensor) -> None:
        grid = -(-self.sizes.words // BLOCK_ROWS)
        self.kernels.predict(x, self.norm, self.head, logits, grid=grid, block=THREADS)

    def predict_rows(self, x: torch.Tensor) -> torch.Tensor:
        normal = F.layer_norm(x, [self.sizes.width], self.norm[0], self.norm[1])
        return F.linear(normal.to(self.head.dtype), self.head)

    def one_token(self, token: torch.Tensor, states: torch.Tensor, logits: torch.Tensor) -> None:
        """One sequence, with each layer in five fused kernels."""
        run, (width, hidden, head, *_) = self.kernels, self.sizes
        x = self.embedding.index_select(0, token).float()
        v_first, next_shift = x.new_empty(2, width)
        projected, attended, expanded = (
            self.head.new_empty(size) for size in (len(self.layers[0].down), width, hidden)
        )

        def launch(kernel: cubinet.Kernel, grid: object, block: int, *arguments: object) -> None:
            kernel(*arguments, grid=grid, block=block, overlap=True)

        for index, layer in enumerate(self.layers):
            state = states, index
            first, second = (
                (x, norm, mixes, state, next_shift)
                for norm, mixes in zip(layer.norms, layer.mixes, strict=True)
            )
            launch(
                run.project, len(projected) // BLOCK_ROWS, THREADS, *first, layer.down, projected
            )
            inputs = projected, layer.up, layer.channels, v_first, layer.is_first
            launch(run.recur, (1, width // head), head**2 // 4, *inputs, state, attended)
            inputs = layer.output, attended, x, next_shift, state, 0
            launch(run.add_attention, width, ROW_THREADS, *inputs)
            launch(run.expand, hidden // BLOCK_ROWS, THREADS, *second, layer.key, expanded)
            inputs = layer.value, expanded, x, next_shift, state, 1
            launch(run.add_hidden, width, ROW_THREADS, *inputs)
        self.predict(x, logits)

    def many_rows(self, tokens: torch.Tensor, states: torch.Tensor, logits: torch.Tensor) -> None:
        """One token of each of many sequences."""
        run, rows, (width, _, head, *_) = self.kernels, len(tokens), self.sizes
        x = self.embedding[tokens].float()
        v_first, mixed, attended = (
            torch.empty_like(x),
            self.head.new_zeros(6, rows, width),
            self.head.new_zeros(rows, width),
        )

        def shift(index: int, half: int, update: torch.Tensor | None) -> None:
            norm, mixes = self.layers[index].norms[half], self.layers[index].mixes[half]
            kernel = run.shift_to_expand if half else run.shift_to_attend
            kernel(x, update, norm, mixes, (states, index), mixed, grid=rows, block=THREADS)

        update = None
        for index, layer in enumerate(self.layers):
            shift(index, 0, update)
            rkv = torch.bmm(mixed[:3], layer.down[: 3 * width].view(3, width, width).mT)
            low = torch.bmm(mixed[2:], layer.lowering.mT)
            low[1].tanh_(), low[3].sigmoid_()
            inputs = rkv, torch.bmm(low, layer.raising), layer.channels, v_first, layer.is_first
            run.recur_rows(
                *inputs, (states, index), attended, grid=(1, width // head, rows), block=2 * head
            )
            shift(index, 1, F.linear(attended, layer.output))
            update = self._feed_forward(layer, mixed[0])
        logits.copy_(self.predict_rows(x + update))

    def many_tokens(self, tokens: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
        """A stretch of one sequence. It gives what the last layer makes of each token."""
        x = self.embedding[tokens].float()
        v_first = torch.empty_like(x)
        update = None
        for layer, own in zip(self.layers, state, strict=True):
            update = self._attend(layer, self._shift(layer, own, 0, x, update), v_first, own[2:])
            (mixed,) = self._shift(layer, own, 1, x, update)
            update = self._feed_forward(layer, mixed)
        return x + update

    def _feed_forward(self, layer: Layer, mixed: torch.Tensor) -> torch.Tensor:
        hidden = F.linear(mixed, layer.key)
        count = hidden.numel()
        self.kernels.square_positives(hidden, count, grid=-(-count // (8 * THREADS)), block=THREADS)
        return F.linear(hidden, layer.value)

    def _shift(
        self,
        layer: Layer,
        state: torch.Tensor,
        half: int,
        x: torch.Tensor,
        update: torch.Tensor | None,
    ) -> torch.Tensor:
        """Adds `update` to `x`, and returns the inputs of the layer's first or second half."""
        run, (count, width) = self.kernels, x.shape
        mixes, shift, normal = layer.mixes[half], state[half], torch.empty_like(x)
        mixed = self.head.new_empty(len(mixes), count, width)
        run.normalise(x, update, layer.norms[half], normal, grid=count, block=THREADS)
        head = self.sizes.head
        run.shift_tokens(
            normal, shift, mixes, len(mixes), mixed, grid=(count, width // head), block=head
        )
        shift.copy_(normal[-1])
        return mixed

    def _attend(
        self, layer: Layer, mixed: torch.Tensor, v_first: torch.Tensor, matrices: torch.Tensor
    ) -> torch.Tensor:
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
        run.scan(steps, count, matrices, y, grid=width * head // 4 // 128, block=128)
        run.finish_steps(steps, y, gate, layer.channels, gate, **by_heads)
        return F.linear(gate, layer.output)
