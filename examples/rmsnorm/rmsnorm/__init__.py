"""A fused RMSNorm with its backward, for any strides and for float32, float16 and bfloat16."""

from pathlib import Path

import torch

import cubinet

HERE = Path(__file__).parent
GROUPS = 528  # of rows, each of which one block adds up for the weight's gradient

if (HERE / "kernels.bundle").exists():
    cubinet.add_bundle(HERE / "kernels.bundle")


def _tuned(name, **shape):
    return cubinet.autotune(
        HERE / "kernels.cu",
        name,
        configs={"THREADS": [64, 128, 256, 512]},
        key=lambda x, *_: (x.shape[1] - 1).bit_length(),
        block=lambda config, *_: config["THREADS"],
        **shape,
    )


def _gradients(ctx, dy, _):
    x, weight, scales = ctx.saved_tensors
    dx, parts = _backward(x, dy, weight, scales)
    return dx, parts.sum(0).to(weight.dtype), None


_backward = cubinet.custom_op(
    "rmsnorm::backward",
    _tuned("backward", grid=GROUPS, shared_mem=lambda _, x, *__: 4 * x.shape[1]),
    shapes=lambda x, dy, weight, scales: (
        x.new_empty(x.shape),
        scales.new_empty(GROUPS, x.shape[1]),
    ),
)
_forward = cubinet.custom_op(
    "rmsnorm::forward",
    _tuned("forward", grid=lambda _, x, *__: x.shape[0]),
    shapes=lambda x, weight, eps: (x.new_empty(x.shape), x.new_empty(len(x), dtype=torch.float32)),
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs[:2], output[1]),
    backward=_gradients,
)


def rms_norm(x: torch.Tensor, weight: torch.Tensor, eps: float = 1e-6) -> torch.Tensor:
    """Over the last dimension. The weight may have a dtype of its own, as under autocast."""
    if weight.shape != x.shape[-1:]:
        raise ValueError(f"the weight's shape is {weight.shape}, and must be {x.shape[-1:]}")
    return _forward(x.reshape(-1, len(weight)), weight, eps)[0].view(x.shape)


class RMSNorm(torch.nn.Module):
    def __init__(self, width: int, eps: float = 1e-6):
        super().__init__()
        self.weight, self.eps = torch.nn.Parameter(torch.ones(width)), eps

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return rms_norm(x, self.weight, self.eps)
