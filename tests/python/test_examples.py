"""What can be seen of the examples with no GPU. tests/gpu checks their results."""

import importlib
import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from recording import ROOT
from safetensors.torch import save_file

import cubinet

RWKV7 = ROOT / "examples/rwkv7"


@pytest.fixture
def rwkv7(monkeypatch):
    monkeypatch.syspath_prepend(RWKV7)
    return importlib.import_module("rwkv7.checkpoint"), importlib.import_module("rwkv7.kernels")


@pytest.mark.slow
def test_the_rwkv7_manifest_serves_every_load_of_its_model(rwkv7, tmp_path, monkeypatch):
    checkpoint, kernels = rwkv7
    command = "cubinet", "prewarm", RWKV7 / "manifest.json", "--arch=sm_86"
    subprocess.run([sys.executable, "-m", *command], check=True)
    sizes = checkpoint.sizes_of(checkpoint.make_random(1, 2048, words=8))._replace(words=65536)
    monkeypatch.setenv("CUBINET_ARCH", "sm_86")
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    for dtype in (torch.float16, torch.bfloat16):
        assert kernels.load(sizes, dtype).add_hidden.signature.startswith("accumulate<8192>(")

    kernels.write_manifest(sizes, tmp_path / "manifest.json")
    written, kept = (json.loads((each / "manifest.json").read_text()) for each in (tmp_path, RWKV7))
    for load in written["loads"]:
        load["source"] = (tmp_path / load["source"]).resolve().relative_to(RWKV7).as_posix()
    assert written == kept


def test_a_checkpoint_that_the_rwkv7_kernels_cannot_run_is_refused(rwkv7, tmp_path):
    checkpoint, _ = rwkv7
    torch.save({"blocks.0.att.time_first": torch.zeros(8)}, tmp_path / "4.pth")
    with pytest.raises(ValueError, match="not a plain RWKV-7 model"):
        checkpoint.read(tmp_path / "4.pth")
    with pytest.raises(ValueError, match="heads of 32 or 64"):
        checkpoint.sizes_of(checkpoint.make_random(1, 128, words=8, head=128))


def test_a_dtype_that_the_rwkv7_kernels_cannot_run_is_refused(rwkv7):
    checkpoint, kernels = rwkv7
    with pytest.raises(ValueError, match=r"cannot run torch\.float32"):
        kernels.load(checkpoint.sizes_of(checkpoint.make_random(1, 64, words=8)), torch.float32)


def test_safetensors_and_a_tuned_state_are_read(rwkv7, tmp_path):
    checkpoint, _ = rwkv7
    weights, tuned = checkpoint.make_random(1, 128, words=8), torch.randn(2, 64, 64)
    save_file(weights, tmp_path / "model.safetensors")
    torch.save({"blocks.0.att.time_state": tuned}, tmp_path / "state.pth")
    read = checkpoint.read(tmp_path / "model.safetensors", tmp_path / "state.pth")
    assert torch.equal(read["head.weight"], weights["head.weight"])
    assert torch.equal(
        checkpoint.first_state(read).flatten(), torch.cat([torch.zeros(256), tuned.flatten()])
    )
    with pytest.raises(ValueError, match="another model's"):
        checkpoint.first_state(read | {"blocks.1.att.time_state": tuned})


@pytest.mark.parametrize("stop", ["\n\nUser:", "世界", "lo w", "never"])
def test_a_sequences_text_never_shows_any_part_of_a_stop_string(rwkv7, stop):
    module = importlib.import_module("rwkv7.sequence")
    whole = "Hello world,\n\nUse 世上 or 世界\n\nUser: no"
    tokens = [byte + 1 for byte in whole.encode()]  # the first tokens are single bytes
    sequence = module.Sequence(None, module.Sampling(stop=[stop], max_tokens=len(tokens)))
    while not sequence.is_done:
        sequence.take(tokens[len(sequence.tokens)])
        assert whole.partition(stop)[0].startswith(sequence.text)
    assert sequence.text == whole.partition(stop)[0]


def test_cross_entropy_compiles():
    binary = cubinet.compile_kernel(
        ROOT / "examples/cross_entropy.cu", template_args=[np.float16], arch="sm_75"
    )
    assert list(binary.kernels) == ["cross_entropy<__half>"]
