"""RWKV-7's three ways through its layers. Matrices are fp16 or bf16, and all else fp32.

`states` is a table on the GPU with the address of each row's state, or 0 for a row with none.
Each way returns the last layer's output, with a row for each token, and `predict` takes that.
"""

import torch
import torch.nn.functional as F

import cubinet

from . import kernels
from .checkpoint import Checkpoint, count_layers, sizes_of
from .layer import Layer, stack

THREADS, BLOCK_ROWS, ROW_THREADS = 512, 32, 256  # as in layer.cuh and decode.cu
SPANS_AT_ONCE = 16  # a graph launches the blocks for this many, even when it has one span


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
        if len(x) == 1:
            grid = -(-self.sizes.words // BLOCK_ROWS)
            self.kernels.predict(x, self.norm, self.head, logits, grid=grid, block=THREADS)
        else:
            normal = F.layer_norm(x, [self.sizes.width], self.norm[0], self.norm[1])
            logits.copy_(F.linear(normal.to(self.head.dtype), self.head))

    def one_token(self, token: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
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
        return x

    def many_rows(self, tokens: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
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
            inputs = *self._project(layer, mixed), layer.channels, v_first, layer.is_first
            run.recur_rows(
                *inputs, (states, index), attended, grid=(1, width // head, rows), block=2 * head
            )
            shift(index, 1, F.linear(attended, layer.output))
            update = self._feed_forward(layer, mixed[0])
        return x + update

    def many_tokens(self, table: torch.Tensor, spans: int) -> torch.Tensor:
        """A chunk with at most `spans` spans. `table` is from `chunks.table_of`."""
        run, (width, _, head, *_) = self.kernels, self.sizes
        tokens, states, lengths, starts = table
        rows = len(tokens)
        x = self.embedding[tokens].float()
        v_first, normal, y = x.new_empty(3, rows, width)
        steps = x.new_empty(rows, 6 * width)
        mixed = self.head.new_empty(6, rows, width)
        by_heads = {"grid": (rows, width // head), "block": head}
        by_spans = {"grid": (width * head // 4 // 128, min(spans, SPANS_AT_ONCE)), "block": 128}

        def shift(index: int, half: int, update: torch.Tensor | None) -> None:
            norm, mixes = self.layers[index].norms[half], self.layers[index].mixes[half]
            run.normalise(x, update, norm, normal, grid=rows, block=THREADS)
            inputs = normal, (states, index), lengths, half, mixes, len(mixes)
            run.shift_tokens(*inputs, mixed, **by_heads)

        update = None
        for index, layer in enumerate(self.layers):
            shift(index, 0, update)
            rkv, (v_gate, w, a, gate) = self._project(layer, mixed)
            inputs = rkv, w, a, v_gate, layer.channels, v_first, layer.is_first
            run.prepare_steps(*inputs, steps, **by_heads)
            run.scan(steps, (states, index), lengths, starts, spans, y, **by_spans)
            run.finish_steps(steps, y, gate, layer.channels, gate, **by_heads)
            shift(index, 1, F.linear(gate, layer.output))
            update = self._feed_forward(layer, mixed[0])
        return x + update

    def _project(self, layer: Layer, mixed: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """r, k and v, and then the results of the low-rank pairs for v, w, a and g."""
        width = self.sizes.width
        rkv = torch.bmm(mixed[:3], layer.down[: 3 * width].view(3, width, width).mT)
        low = torch.bmm(mixed[2:], layer.lowering.mT)
        low[1].tanh_()
        low[3].sigmoid_()
        return rkv, torch.bmm(low, layer.raising)

    def _feed_forward(self, layer: Layer, mixed: torch.Tensor) -> torch.Tensor:
        hidden = F.linear(mixed, layer.key)
        count = hidden.numel()
        self.kernels.square_positives(hidden, count, grid=-(-count // (8 * THREADS)), block=THREADS)
        return F.linear(hidden, layer.value)
