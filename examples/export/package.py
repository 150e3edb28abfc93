"""package.py MODEL.pt2: packages with AOTInductor a model that computes (2 * sin(x)) ** 3."""

import sys
from pathlib import Path

import torch

import cubinet
from cubinet.cpp_extension import load

HERE = Path(__file__).parent

load("demo", [HERE / "scale.cu"], is_python_module=False)
torch.library.register_fake("demo::scale", lambda x, factor: x.new_empty(x.shape))
cubinet.custom_op(
    "mine::cube",
    cubinet.load_kernel(HERE / "cube.cu"),
    grid=lambda x, y: x.numel(),
    block=1,
    shapes=torch.empty_like,
)


class Model(torch.nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.ops.mine.cube(torch.ops.demo.scale(x.sin(), 2.0))


program = torch.export.export(Model(), (torch.rand(1000, device="cuda"),))
torch._inductor.aoti_compile_and_package(program, package_path=sys.argv[1])
