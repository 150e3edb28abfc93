"""Host code that calls ATen operators on small tensors, beside torch's own build of it.

It needs g++ and ninja, and uses a GPU if there is one.
"""

import os
import tempfile
from functools import partial

import torch
import torch.utils.cpp_extension
from timing import medians_in_turns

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
        own, native = (
            1e6 * each for each in medians_in_turns([partial(f, x) for f in functions], 100)
        )
        print(f"| {name} | {own:.1f} | {native:.1f} | {own / native:.2f} |")


if __name__ == "__main__":
    main()
