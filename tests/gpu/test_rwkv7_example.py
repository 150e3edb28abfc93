"""examples/rwkv7, against the `rwkv` package on the same checkpoint."""

import importlib
import subprocess
import sys

import pytest
import torch
from recording import ROOT

EXAMPLE = ROOT / "examples/rwkv7"
STEPS = 256
# The package keeps its dtype in a global, so it gets a process of its own.
REFERENCE = """
import os, sys, torch
os.environ.update(RWKV_V7_ON="1", RWKV_CUDA_ON="0")
from rwkv.model import RWKV
torch.backends.cuda.matmul.allow_tf32 = False
folder, precision = sys.argv[1:]
model, state, logits = RWKV(folder + "/model", "cuda " + precision), None, []
for token in torch.load(folder + "/tokens.pt"):
    step, state = model.forward([token], state)
    logits.append(step.float())
torch.save(torch.stack(logits), f"{folder}/{precision}.pt")
"""


@pytest.fixture(scope="module")
def example():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        yield importlib.import_module("checkpoint"), importlib.import_module("model")


@pytest.fixture(scope="module", params=[(3, 320, 1001, 32), (12, 768, 65536, 64)], ids=str)
def folder(request, example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rwkv7")
    torch.save(example[0].make_random(*request.param), folder / "model.pth")
    torch.save(torch.randint(request.param[2], (STEPS,)).tolist(), folder / "tokens.pt")
    commands = [
        [sys.executable, "-c", REFERENCE, folder, each] for each in ("fp32", "fp16", "bf16")
    ]
    assert [run.wait() for run in list(map(subprocess.Popen, commands))] == [0, 0, 0]
    return folder


def error(logits, exact):
    return ((logits - exact).norm() / exact.norm()).item()


@pytest.mark.parametrize(("name", "dtype"), [("fp16", torch.float16), ("bf16", torch.bfloat16)])
def test_logits_are_as_near_to_fp32_as_the_packages_own(example, folder, name, dtype):
    checkpoint, model = example
    ours = model.Model(checkpoint.read(folder / "model.pth"), dtype)
    tokens, exact, theirs = (torch.load(folder / f"{each}.pt") for each in ("tokens", "fp32", name))
    decoded = torch.stack([ours.decode(token).clone() for token in tokens])
    print(f"{name}: ours {error(decoded, exact):.2e}, the package's {error(theirs, exact):.2e}")
    assert error(decoded, exact) < 2 * error(theirs, exact) < 0.2

    for chunk in (1, 37, 1024):
        ours.reset()
        after = [ours.prefill(tokens[:200], chunk)]
        after += [ours.decode(token).clone() for token in tokens[200:]]
        assert error(torch.stack(after), exact[199:]) < 2 * error(theirs[199:], exact[199:])
        assert error(after[0], exact[199]) < 2 * error(theirs[199], exact[199])


def test_it_generates_the_same_text_twice(tmp_path):
    def run(script, *arguments):
        return subprocess.check_output([sys.executable, EXAMPLE / script, *arguments], cwd=tmp_path)

    run("checkpoint.py", "model.pth", "--layers=2", "--width=128")
    words = "generate.py", "model.pth", "Once upon", "--tokens=20", "--temperature=0"
    text = run(*words)
    assert text.startswith(b"Once upon") and len(text) > 30
    assert run(*words) == text
