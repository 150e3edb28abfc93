"""rwkv_logits.py VERSION FOLDER: saves the logits of a small random model from the `rwkv` package.

It knows nothing of cubinet. The tests run it once under `cubinet run` and once with torch's build.
"""

import os
import sys
from pathlib import Path

import torch

WIDTH, HEADS, HEAD, RANK, WORDS = 128, 2, 64, 32, 256


def shapes_of_a_layer(version):
    vector, square = (1, 1, WIDTH), (WIDTH, WIDTH)
    shapes = {f"att.{name}.weight": square for name in ("key", "value", "receptance", "output")}
    shapes |= {"ffn.key.weight": (4 * WIDTH, WIDTH), "ffn.value.weight": (WIDTH, 4 * WIDTH)}
    norms = ["ln1", "ln2"] + ["att.ln_x"] * (version > 4)
    shapes |= {f"{norm}.{part}": (WIDTH,) for norm in norms for part in ("weight", "bias")}
    if version == 7:
        names = [*(f"x_{each}" for each in "rwkvag"), "w0", "a0", "v0", "k_k", "k_a"]
        shapes |= {f"att.{name}": vector for name in names} | {"ffn.x_k": vector}
        shapes |= {f"att.{each}1": (WIDTH, RANK) for each in "wavg"}
        return (
            shapes | {f"att.{each}2": (RANK, WIDTH) for each in "wavg"} | {"att.r_k": (HEADS, HEAD)}
        )
    mix, letters = {4: ("mix", "kvr"), 5: ("mix", "kvrg"), 6: ("maa", "xwkvrg")}[version]
    shapes |= {f"att.time_{mix}_{each}": vector for each in letters}
    shapes |= {f"ffn.time_{mix}_{each}": vector for each in "kr"} | {
        "ffn.receptance.weight": square
    }
    if version == 4:
        return shapes | {"att.time_decay": (WIDTH,), "att.time_first": (WIDTH,)}
    shapes |= {"att.gate.weight": square, "att.time_faaaa": (HEADS, HEAD)}
    if version == 5:
        return shapes | {"att.time_decay": (HEADS, HEAD)}
    shapes |= {
        "att.time_maa_w1": (WIDTH, 5 * RANK),
        "att.time_maa_w2": (5, RANK, WIDTH),
        "att.time_decay": vector,
    }
    return shapes | {"att.time_decay_w1": (WIDTH, RANK), "att.time_decay_w2": (RANK, WIDTH)}


def checkpoint(version):
    shapes = {"emb.weight": (WORDS, WIDTH), "head.weight": (WORDS, WIDTH)}
    shapes |= {
        f"{norm}.{part}": (WIDTH,)
        for norm in ("blocks.0.ln0", "ln_out")
        for part in ("weight", "bias")
    }
    shapes |= {
        f"blocks.{i}.{name}": shape
        for i in range(2)
        for name, shape in shapes_of_a_layer(version).items()
    }
    torch.manual_seed(version)
    return {
        name: torch.randn(shape) * 0.1 + ("ln" in name and "weight" in name)
        for name, shape in shapes.items()
    }


def main(version, folder):
    os.environ.update(RWKV_CUDA_ON="1", RWKV_JIT_ON="1", RWKV_V7_ON=str(int(version == 7)))
    from rwkv import model as package

    assert not package.DISABLE_CUBLAS_GEMM
    torch.save(checkpoint(version), folder / "model.pth")
    logits = {}
    for precision in ["fp16"] if version == 7 else ["fp16", "fp16i8"]:
        model = package.RWKV(str(folder / "model"), f"cuda {precision}")
        prompt, state = model.forward(list(range(5, 45)), None, full_output=True)
        steps = []
        for token in range(6):
            step, state = model.forward([token], state)
            steps.append(step)
        logits[precision] = prompt.cpu(), torch.stack(steps).cpu()
    torch.save(logits, folder / "logits.pt")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
