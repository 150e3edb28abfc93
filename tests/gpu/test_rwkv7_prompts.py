"""How examples/rwkv7 reads prompts, against token-by-token feeding and the `rwkv` package."""

import importlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from recording import ROOT

WORDS = 1001
ROUNDING = 2e-2
# The package keeps its dtype in a global, so it gets a process of its own.
PACKAGE = """
import os, sys, torch
os.environ.update(RWKV_V7_ON="1", RWKV_CUDA_ON="0")
from rwkv.model import RWKV
model = RWKV("model", sys.argv[1])
jobs = torch.load("jobs.pt")
torch.save([model.forward(tokens, state)[0].float() for tokens, state in jobs], "logits.pt")
"""


@pytest.fixture(scope="module")
def rwkv7():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "examples/rwkv7")
        yield importlib.import_module("rwkv7")


@pytest.fixture(scope="module")
def weights(rwkv7):
    weights = rwkv7.checkpoint.make_random(2, 128, WORDS)
    weights["head.weight"][0] = 0  # so that the end of text is never the likeliest token
    return weights


@pytest.fixture(scope="module")
def model(rwkv7, weights):
    return rwkv7.Model(weights)


@pytest.fixture(scope="module")
def greedy(rwkv7):
    return rwkv7.Sampling(temperature=0)


def random_tokens(count):
    return torch.randint(1, WORDS, (count,)).tolist()


def token_by_token(model, tokens, state):
    """The logits after each token, and the state after all. `state` is left as it was."""
    state = state.clone()
    return torch.stack([model.forward(token, state)[0] for token in tokens]), state


def used_state(model):
    """Near an empty state, rounding changes the logits too much to compare them."""
    return token_by_token(model, random_tokens(12), model.new_state())[1]


def assert_near(found, expected):
    """Row by row, so that many right rows cannot hide a wrong one."""
    assert found.shape == expected.shape
    errors = (found - expected.to(found)).norm(dim=-1) / expected.to(found).norm(dim=-1)
    assert errors.max() < ROUNDING


def assert_same_state(found, expected):
    assert_near(found[:, :2], expected[:, :2])
    assert_near(found[:, 2:].flatten(1), expected[:, 2:].flatten(1))


def run_the_package(weights, folder, strategy, jobs):
    torch.save(weights, folder / "model.pth")
    torch.save(jobs, folder / "jobs.pt")
    subprocess.run([sys.executable, "-c", PACKAGE, strategy], cwd=folder, check=True)
    return torch.stack(torch.load(folder / "logits.pt"))


@pytest.mark.parametrize("length", [2, 7, 8, 16, 17, 33, 100, 256, 257, 2049, 2060])
def test_a_prompt_of_any_length_gives_what_its_tokens_give_one_by_one(model, length):
    tokens = random_tokens(length)
    start = used_state(model)
    expected, after = token_by_token(model, tokens, start)
    for full_output in (False, True):
        state = start.clone()
        logits, returned = model.forward(tokens, state, full_output)
        assert returned is state
        assert_near(logits, expected if full_output else expected[-1])
        assert_same_state(state, after)


@pytest.mark.parametrize(
    "lengths",
    [[1], [2, 1, 3], [1] * 40, [9, 1, 20, 2], [1, 2, 3, 4, 5] * 20, [2040, 8, 30], [5, 2050, 1]],
    ids=lambda lengths: f"{sum(lengths)} tokens in {len(lengths)}",
)
def test_forward_gives_each_prompt_of_a_batch_what_it_gives_one_by_one(model, lengths):
    prompts = [random_tokens(length) for length in lengths]
    starts = [used_state(model) for _ in lengths]
    alone = [token_by_token(model, *each) for each in zip(prompts, starts, strict=True)]
    for full_output in (False, True):
        states = [start.clone() for start in starts]
        logits, returned = model.forward(prompts, states, full_output)
        assert len(logits) == len(returned) == len(prompts)
        for index, (expected, after) in enumerate(alone):
            assert returned[index] is states[index]
            assert_near(logits[index], expected if full_output else expected[-1])
            assert_same_state(states[index], after)


def test_a_batch_may_be_tensors_and_start_from_no_state(model):
    prompts = torch.randint(WORDS, (3, 20))
    expected = torch.stack(
        [token_by_token(model, each, model.new_state())[0][-1] for each in prompts.tolist()]
    )
    stacked = torch.stack([model.new_state()] * 3)
    for tokens, states in (
        (prompts, None),
        (list(prompts), [None, model.new_state(), model.to_rwkv(None)]),
        (prompts.numpy(), stacked),
    ):
        logits, after = model.forward(tokens, states)
        assert_near(logits, expected)
    assert torch.equal(stacked, torch.stack(after))


def test_a_wrong_batch_is_refused_before_any_state_changes(model):
    state = used_state(model)
    before = state.clone()
    for prompts, states, message in (
        ([[1], [2]], [state], "list of 2 states"),
        ([[1], [2]], state, "not a state of this model"),
        ([[1], [2]], [state, state], "same state"),
        ([[1], []], [state, None], "at least one token"),
        ([[1], [WORDS]], [state, None], "each from 0"),
    ):
        with pytest.raises(ValueError, match=message):
            model.forward(prompts, states)
    assert torch.equal(state, before)


def test_threads_on_their_own_streams_read_prompts_as_if_alone(model):
    def run(tokens):
        with torch.cuda.stream(torch.cuda.Stream()):
            state = model.new_state()
            logits = [model.forward(tokens[:length], state)[0] for length in (20, 3, 9, 300) * 5]
            return torch.stack(logits).cpu()

    prompts = [random_tokens(300) for _ in range(4)]
    alone = list(map(run, prompts))
    with ThreadPoolExecutor(4) as pool:
        assert_near(torch.stack(list(pool.map(run, prompts))), torch.stack(alone))


def test_a_batchs_logits_and_the_states_handed_back_are_the_packages(model, weights, tmp_path):
    prompts = [random_tokens(length) for length in (15, 40, 22)]
    logits, states = model.forward(prompts)
    jobs = [(prompt, None) for prompt in prompts]
    jobs += [([*prompt, 7], None) for prompt in prompts]
    jobs += [([7], model.to_rwkv(state, torch.float32, "cpu")) for state in states]
    last, whole, continued = run_the_package(weights, tmp_path, "cpu fp32", jobs).chunk(3)
    assert_near(logits, last)
    assert_near(continued, whole)


def test_the_package_continues_from_a_state_in_the_models_own_dtype(model, weights, tmp_path):
    prompt = random_tokens(30)
    _, state = model.forward(prompt[:20])
    jobs = [(prompt[:21], None), (prompt, None)]
    jobs += [(prompt[20:21], model.to_rwkv(state)), (prompt[20:], model.to_rwkv(state))]
    whole, continued = run_the_package(weights, tmp_path, "cuda fp16", jobs).chunk(2)
    assert_near(continued, whole)


def test_a_state_handed_back_is_a_copy(model):
    state = used_state(model)
    before = state.clone()
    for part in model.to_rwkv(state, torch.float32):
        part.zero_()
    assert torch.equal(state, before)


def test_a_path_may_lack_pth(rwkv7, model, weights, tmp_path):
    torch.save(weights, tmp_path / "model-0.1B.pth")
    logits, _ = rwkv7.Model(str(tmp_path / "model-0.1B")).forward(5)
    assert torch.equal(logits, model.forward(5)[0])
    with pytest.raises(FileNotFoundError):
        rwkv7.read(tmp_path / "model-0")


@pytest.mark.parametrize("chunk", [1, 50, 300])
def test_prompts_read_between_steps_give_the_logits_of_running_alone(rwkv7, model, chunk):
    batch = rwkv7.Batch(model, 40, chunk)
    seen = {}
    for lengths in ([1], [60, 1, 9], [2, 17, 5] * 10, [1, 3]):
        for index, length in enumerate(lengths):
            prompt = random_tokens(length)
            start = used_state(model)
            sampling = rwkv7.Sampling(temperature=0, max_tokens=6 - index % 5)
            seen[batch.add(prompt, sampling, start)] = prompt, start, []
        for sequence, logits in zip(batch.step(), batch.logits, strict=False):
            seen[sequence][2].append(logits.clone())
    while stepped := batch.step():
        for sequence, logits in zip(stepped, batch.logits, strict=False):
            seen[sequence][2].append(logits.clone())
    assert not batch.running
    for sequence, (prompt, start, logits) in seen.items():
        expected, after = token_by_token(model, prompt + sequence.tokens, start)
        assert len(sequence.tokens) == sequence.sampling.max_tokens
        assert_near(torch.stack(logits), expected[len(prompt) - 1 : -1])
        assert_same_state(sequence.state, after)


def test_a_long_prompt_holds_up_neither_a_decoding_sequence_nor_a_short_one(rwkv7, model, greedy):
    batch = rwkv7.Batch(model, 3, chunk=20)
    decoding = batch.add([5], greedy)
    batch.step()
    long = batch.add(random_tokens(91), greedy)
    short = batch.add(random_tokens(11), greedy)
    # A prompt's last token is the step's own, so 100 tokens are to be read.
    for _ in range(4):
        assert batch.step() == [decoding, short]
        assert long in batch.running
    assert batch.step() == [decoding, short, long]


def test_with_none_decoding_the_first_step_gives_every_sequence_a_token(rwkv7, model, greedy):
    batch = rwkv7.Batch(model, 3, chunk=4)
    sequences = [batch.add(random_tokens(length), greedy) for length in (50, 1, 9)]
    assert batch.step() == sequences


def test_a_half_read_prompt_is_whole_in_the_state_and_may_be_removed(rwkv7, model, greedy):
    batch = rwkv7.Batch(model, 3, chunk=20)
    decoding = batch.add([5], greedy)
    batch.step()
    prompt = random_tokens(50)
    start = used_state(model)
    _, after = token_by_token(model, prompt, start)
    kept, removed = (batch.add(prompt, greedy, start) for _ in range(2))
    prompt.clear()
    assert batch.step() == [decoding]
    with pytest.raises(RuntimeError, match="has 3 sequences"):
        batch.add([5])
    assert_same_state(kept.state, after)
    batch.remove(decoding)
    batch.remove(removed)
    assert batch.step() == batch.running == [kept]
    assert_same_state(removed.state, after)
    assert_same_state(kept.state, token_by_token(model, kept.tokens, after)[1])
