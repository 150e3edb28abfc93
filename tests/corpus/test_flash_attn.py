import importlib

import pytest
import torch
from comparing import assert_all_near, assert_same_with_gradients
from recording import address_of, shape_of

import cubinet

pytestmark = pytest.mark.slow

BATCH, LENGTH, HEADS, WIDTH = 2, 256, 4, 64
TOLERANCE = 2e-3


@pytest.fixture(scope="module")
def package(install):
    install("flash_attn")
    return importlib.import_module("flash_attn")


def test_a_forward_and_a_backward_compile_just_their_four_kernels(driver, zeros, package):
    extension = importlib.import_module("flash_attn_2_cuda")
    before = cubinet.stats().compiles
    q, k, v, out, *gradients = (
        zeros(BATCH, LENGTH, HEADS, WIDTH, dtype=torch.float16) for _ in range(8)
    )
    causal = (0.0, 0.125, True, -1, -1, 0.0, False, None)
    extension.fwd(q, k, v, out, None, *causal)
    launch = driver.launch()
    assert "flash_fwd_kernel" in launch["kernel"]
    assert shape_of(launch) == ([LENGTH // 128, BATCH, HEADS], [128, 1, 1])
    assert all(address_of(each) in launch["arguments"][0] for each in (q, k, v, out))

    sums = zeros(BATCH, HEADS, LENGTH)
    extension.bwd(gradients[0], q, k, v, out, sums, *gradients[1:], None, *causal, None)
    steps = ["dot_do_o", "dq_dk_dv_loop_seqk_parallel", "convert_dq"]
    for step, launch in zip(steps, driver.take("launch"), strict=True):
        assert f"flash_bwd_{step}_kernel" in launch["kernel"]
    assert cubinet.stats().compiles == before + 4


def attention(q, k, v, kept=1):
    """Causal, with the last query at the last key. `kept` scales each weight."""
    scores = torch.einsum("bqhd,bkhd->bhqk", q, k) / q.shape[-1] ** 0.5
    visible = torch.ones(scores.shape[-2:], dtype=torch.bool).tril(k.shape[1] - q.shape[1])
    weights = scores.masked_fill(~visible, -torch.inf).softmax(-1)
    return torch.einsum("bhqk,bkhd->bqhd", weights * kept, v)


def random(*sizes):
    return torch.randn(*sizes, HEADS, WIDTH, dtype=torch.float16)


def test_causal_attention(gpu, package):
    assert_same_with_gradients(
        lambda *inputs: package.flash_attn_func(*inputs, causal=True),
        attention,
        random(3, BATCH, LENGTH),
        TOLERANCE,
    )


def test_dropout(gpu, package):
    """With the rows of the identity as values, the output shows which weights were dropped."""

    def dropping(*inputs):
        torch.manual_seed(1)
        return package.flash_attn_func(*inputs, dropout_p=0.25, causal=True)

    inputs = random(3, BATCH, WIDTH)
    identity = torch.eye(WIDTH).half()[None, :, None].expand_as(inputs[0]).contiguous()
    blank = torch.zeros_like(identity)
    kept = dropping(blank, blank, identity).transpose(1, 2) != 0
    assert 0.73 < kept.sum() / torch.ones_like(kept).tril().sum() < 0.77
    assert_same_with_gradients(
        dropping, lambda *exact: attention(*exact, kept / 0.75), inputs, TOLERANCE
    )


def test_variable_lengths(gpu, package):
    lengths = [37, 200, 1, 128]
    starts = torch.tensor([0, *lengths]).cumsum(0).int()

    def one_by_one(*inputs):
        sequences = zip(*(each[None].split(lengths, 1) for each in inputs), strict=True)
        return torch.cat([attention(*each)[0] for each in sequences])

    assert_same_with_gradients(
        lambda *inputs: package.flash_attn_varlen_func(
            *inputs, starts, starts, max(lengths), max(lengths), causal=True
        ),
        one_by_one,
        random(3, sum(lengths)),
        TOLERANCE,
    )


def test_a_kv_cache(gpu, package):
    (q, k, v), caches, used = random(3, BATCH, 2), random(2, BATCH, LENGTH), 150
    whole = torch.cat([caches[:, :, :used], torch.stack([k, v])], 2)
    output = package.flash_attn_with_kvcache(q, *caches, k, v, cache_seqlens=used, causal=True)
    assert_all_near([output], [attention(q.double(), *whole.double())], TOLERANCE)
    assert torch.equal(caches[:, :, : used + 2], whole)
