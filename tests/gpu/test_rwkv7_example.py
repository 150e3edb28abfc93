"""examples/rwkv7, against the `rwkv` package on the same checkpoint."""

import copy
import importlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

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
        yield importlib.import_module("rwkv7.checkpoint"), importlib.import_module("rwkv7.model")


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


@pytest.mark.parametrize(("name", "dtype"), [("fp16", torch.float16), ("bf16", torch.bfloat16)])
def test_a_batch_from_an_empty_state_is_as_near_to_fp32(example, folder, name, dtype):
    rwkv7 = importlib.import_module("rwkv7")
    batch = rwkv7.Batch(rwkv7.Model(folder / "model.pth", dtype), 3)
    tokens, exact, theirs = (torch.load(folder / f"{each}.pt") for each in ("tokens", "fp32", name))
    state, logits, once = None, [], rwkv7.Sampling(max_tokens=1)
    for token in tokens:
        _, sequence, _ = batch.add([7], once), batch.add([token], once, state), batch.add([8], once)
        batch.step()
        state = sequence._state  # the batch's own work, without the token that it drew
        logits.append(batch.logits[1].clone())
    assert error(torch.stack(logits), exact) < 2 * error(theirs, exact)


@pytest.mark.parametrize(("name", "dtype"), [("fp16", torch.float16), ("bf16", torch.bfloat16)])
def test_sequences_that_join_and_leave_get_the_logits_of_running_alone(
    example, folder, name, dtype
):
    rwkv7 = importlib.import_module("rwkv7")
    model = rwkv7.Model(folder / "model.pth", dtype)
    tokens, exact, theirs = (torch.load(folder / f"{each}.pt") for each in ("tokens", "fp32", name))
    # From an empty state, rounding changes the first logits by up to 40%, in the package too.
    batch, seen, (_, start) = rwkv7.Batch(model, 40), {}, model.forward(tokens[-9:])
    for step in range(60):
        for number in range(step * 3, step * 3 + 3 if step < 20 else 0):
            prompt = tokens[number : number + 1 + number % 7]
            if len(batch.running) < batch.capacity:
                sampling = rwkv7.Sampling(max_tokens=3 + number % 29)
                seen[batch.add(prompt, sampling, start)] = prompt, []
        for sequence, logits in zip(batch.step(), batch.logits, strict=False):
            seen[sequence][1].append(logits.clone())
    assert not batch.running and len(seen) > 40
    for sequence, (prompt, logits) in seen.items():
        alone, state = model.forward(prompt, start.clone())
        alone = [alone, *(model.forward(token, state)[0] for token in sequence.tokens)]
        assert error(torch.stack(logits), torch.stack(alone[:-1])) < 2 * error(theirs, exact)
        assert error(sequence.state, state) < 2 * error(theirs, exact)


@pytest.fixture(scope="module")
def small(example):
    weights = example[0].make_random(2, 128, words=1500)
    return importlib.import_module("rwkv7"), weights, example[1].Model(weights)


def test_a_state_can_be_saved_copied_and_assigned_back(small, tmp_path):
    _, _, model = small
    _, state = model.forward([5, 6, 7])
    torch.save(state.cpu(), tmp_path / "state.pt")
    model.state, copied = state, copy.deepcopy(state)
    expected, after = model.forward([8], state)
    assert after is state and not torch.equal(model.forward([8], state)[0], expected)
    for each in (copied, torch.load(tmp_path / "state.pt")):
        assert torch.equal(model.forward(8, each)[0], expected)
    assert torch.equal(model.decode(8), expected)
    assert error(model.forward([5, 6, 7, 8], None, True)[0][-1], expected) < 1e-2
    with pytest.raises(AttributeError):
        model.layers[0].state = copied


@pytest.mark.parametrize("has_own_stream", [False, True])
def test_threads_with_their_own_states_get_the_logits_of_running_alone(small, has_own_stream):
    model = small[2]

    def run(first):
        state, logits = None, []
        with torch.cuda.stream(torch.cuda.Stream() if has_own_stream else None):
            for token in range(first, first + 300):
                step, state = model.forward([token] * (1 + (token % 50 == 0)), state)
                logits.append(step)
            return torch.stack(logits).cpu()

    starts = [1, 301, 601, 901]
    alone = list(map(run, starts))
    with ThreadPoolExecutor(4) as pool:
        assert all(map(torch.equal, pool.map(run, starts), alone))


def test_a_sequences_state_has_every_token_whether_it_runs_ends_or_is_removed(small):
    rwkv7, _, model = small
    batch, prompt = rwkv7.Batch(model, 4), list(range(5, 25))
    ended, running, removed = (batch.add(prompt, rwkv7.Sampling(max_tokens=n)) for n in (2, 9, 9))
    batch.remove(removed)
    for _ in range(3):
        batch.step()
        assert running.state is not running.state
    for sequence in (ended, ended, running, removed):
        expected, _ = model.forward([*prompt, *sequence.tokens, 3])
        assert error(model.forward([3], sequence.state.clone())[0], expected) < 2e-2


def test_a_tuned_state_and_the_packages_own_list_mean_what_they_do_to_the_package(small, tmp_path):
    rwkv7, weights, model = small
    torch.save(weights, tmp_path / "model.pth")
    program = """
import os, torch
os.environ.update(RWKV_V7_ON="1", RWKV_CUDA_ON="0")
from rwkv.model import RWKV
model = RWKV("model", "cpu fp32")
state = model.generate_zero_state()
state[1::3] = tuned = torch.randn(2, 2, 64, 64)
first, state = model.forward([5, 6], [each.clone() for each in state])
torch.save([tuned, first, [each.clone() for each in state], model.forward([7], state)[0]], "out.pt")"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    tuned, first, state, second = torch.load(tmp_path / "out.pt", map_location="cuda")
    weights = weights | {f"blocks.{i}.att.time_state": each for i, each in enumerate(tuned)}
    assert error(rwkv7.Model(weights).forward([5, 6])[0], first) < 1e-2
    assert error(model.forward([7], state)[0], second) < 1e-2


@pytest.mark.parametrize(
    ("temperature", "top_p", "top_k", "penalty"),
    [(1, 1, 0, 0), (0.7, 0.6, 0, 0), (2, 1, 5, 0), (1, 0.9, 20, 1.5), (0, 1, 0, 9)],
)
def test_tokens_are_drawn_with_the_chances_that_a_sort_gives(
    small, temperature, top_p, top_k, penalty
):
    rows, logits, counts = (
        40_000,
        (torch.randn(1500).cuda() * 3).half().float(),
        torch.zeros(1500).cuda(),
    )
    counts[logits.topk(3).indices] = 2
    scores = logits - (penalty + 0.1 * penalty * counts) * (counts > 0)
    chances, order = (scores / max(temperature, 1e-4)).softmax(0).sort(descending=True, stable=True)
    chances[chances.cumsum(0) - chances > top_p] = 0
    chances[top_k or 1500 :] = 0
    settings = torch.tensor([temperature, top_p, top_k, penalty, 0.1 * penalty, 0.5]).cuda()
    tokens, after = torch.ones(rows, dtype=torch.int64).cuda(), counts.repeat(rows, 1)
    draws = torch.cartesian_prod(torch.arange(200), torch.arange(200)).cuda()
    inputs = logits.repeat(rows, 1), tokens.clone(), settings.repeat(rows, 1), draws, after
    small[2].network.kernels.sample(*inputs, torch.empty_like(after), tokens, grid=rows, block=1024)
    found, chances = tokens.bincount(minlength=1500)[order] / rows, chances / chances.sum()
    assert not found[chances == 0].any()
    assert ((found - chances).abs() < 5 * (chances / rows).sqrt() + 2 / rows).all()
    after[0, tokens[0]] -= 1
    assert torch.equal(after[0], counts / 2 if penalty else counts)


def test_a_seed_gives_the_same_tokens_in_any_row(small):
    rwkv7, _, model = small
    batch = rwkv7.Batch(model, 4)
    sequences = [batch.add([3], rwkv7.Sampling(seed=seed, max_tokens=9)) for seed in (1, 2, 1)]
    while batch.step():
        pass
    assert sequences[0].tokens == sequences[2].tokens != sequences[1].tokens


def test_the_package_installs(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "project")
    words = "install", "--no-deps", "--no-build-isolation", "--target=site", "./project"
    subprocess.run([sys.executable, "-m", "pip", *words], cwd=tmp_path, check=True)
    program = "import rwkv7; print(*rwkv7.Model(rwkv7.checkpoint.make_random(1, 64, 9)).forward([1])[0].shape)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "site") == b"9\n"


def test_it_generates_the_same_text_twice(tmp_path):
    def run(script, *arguments):
        return subprocess.check_output([sys.executable, EXAMPLE / script, *arguments], cwd=tmp_path)

    run("checkpoint.py", "model.pth", "--layers=2", "--width=128")
    words = "generate.py", "model.pth", "Once upon", "--tokens=20", "--temperature=0"
    text = run(*words)
    assert text.startswith(b"Once upon") and len(text) > 30
    assert run(*words) == text
