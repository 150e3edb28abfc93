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
    modules = []
    for headers in ("stand-ins", "torch"):
        os.environ["CUBINET_HEADERS"] = headers
        name = f"with_{headers.replace('-', '_')}"
        modules.append(cubinet.cpp_extension.load_inline(name, SOURCE, functions=list(BODIES)))
    with tempfile.TemporaryDirectory() as folder:
        theirs = torch.utils.cpp_extension.load_inline(
            "theirs", SOURCE, functions=list(BODIES), extra_cflags=["-O2"], build_directory=folder
        )
    x = torch.rand(4, 8, device=device)
    print(f"| Seven operators, on {device} | Stand-ins, µs | torch's headers | torch's build |")
    print("|---|---|---|---|")
    for name in BODIES:
        calls = [partial(getattr(each, name), x) for each in (*modules, theirs)]
        for call in calls:
            torch.testing.assert_close(call(), calls[-1]())
        times = medians_in_turns(calls, 100)
        print(f"| {name} |", *(f"{1e6 * each:.1f} ({each / times[-1]:.2f}) |" for each in times))


if __name__ == "__main__":
    main()
