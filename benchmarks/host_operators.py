"""Host code that calls ATen operators on small tensors, beside torch's own build of it.

It needs g++ and ninja, and uses a GPU if there is one.
"""

import os
import tempfile
import timeit
from statistics import median

import torch
import torch.utils.cpp_extension

import cubinet.cpp_extension

BODIES = {
    "glue": """auto flat = x.contiguous().view({-1, 8});
               auto out = torch::empty_like(flat), sums = torch::zeros({4}, x.options());
               return out.copy_(flat).transpose(0, 1).unsqueeze(0);""",
    "maths": """auto centred = x - x.mean(-1, true);
                return torch::softmax(torch::mm(centred * 2, x.t()), 1).sum(0);""",
}
SOURCE = "\n".join(f"at::Tensor {name}(at::Tensor x) {{ {body} }}" for name, body in BODIES.items())


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        os.environ.setdefault("CUBINET_ARCH", "sm_90")
    ours = cubinet.cpp_extension.load_inline("ours", SOURCE, functions=list(BODIES))
    with tempfile.TemporaryDirectory() as folder:
        theirs = torch.utils.cpp_extension.load_inline(
            "theirs", SOURCE, functions=list(BODIES), extra_cflags=["-O2"], build_directory=folder
        )
    x = torch.rand(4, 8, device=device)
    print(f"| Seven operators, on {device} | cubinet, µs | torch's build, µs | Ratio |")
    print("|---|---|---|---|")
    for name in BODIES:
        functions = [getattr(each, name) for each in (ours, theirs)]
        torch.testing.assert_close(*(each(x) for each in functions))
        timers = [timeit.Timer("f(x)", globals={"f": each, "x": x}) for each in functions]
        rounds = [[timer.timeit(100) / 100 * 1e6 for timer in timers] for _ in range(60)]
        interpreted, native = map(median, zip(*rounds, strict=True))
        print(f"| {name} | {interpreted:.1f} | {native:.1f} | {interpreted / native:.2f} |")


if __name__ == "__main__":
    main()
