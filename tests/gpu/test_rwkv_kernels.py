"""Every kernel of the `rwkv` package, unedited, against its formula in float64."""

from pathlib import Path

import pytest
import rwkv
import torch

import cubinet

SOURCES = Path(rwkv.__file__).parent / "cuda"
HEAD = 64
OPERATOR_FLAGS = ["--use_fast_math", "-O3", "--extra-device-vectorization"]
HEAD_FLAGS = ["-res-usage", *OPERATOR_FLAGS, "-Xptxas -O3", f"-D_N_={HEAD}"]
TYPES = {torch.float32: "float", torch.float16: "at::Half", torch.bfloat16: "at::BFloat16"}
TOLERANCES = {torch.float32: 1e-5, torch.float16: 5e-4, torch.bfloat16: 4e-3}


def random(*shape, dtype=torch.float32, scale=1.0):
    return (torch.randn(*shape, device="cuda") * scale).to(dtype)


def assert_near(actual, expected):
    assert (actual.double() - expected).norm() / expected.norm() < TOLERANCES[actual.dtype]


def test_these_are_all_the_kernels():
    names = cubinet.compile_kernel(SOURCES / "operators.cu", options=OPERATOR_FLAGS).kernels
    assert set(names) == {
        *(f"kernel_wkv_forward<{kind}>" for kind in ("float", "c10::Half")),
        *(f"kernel_mm_{shape}_fp{bits}i8" for shape in ("seq", "one") for bits in (16, 32)),
    }
    for version in (5, 6, 7):
        names = cubinet.compile_kernel(SOURCES / f"rwkv{version}.cu", options=HEAD_FLAGS).kernels
        assert set(names) == {
            f"kernel_forward<{kind}>" for kind in ("float", "c10::Half", "c10::BFloat16")
        }


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_wkv4(dtype):
    kernel = cubinet.load_kernel(
        SOURCES / "operators.cu",
        "kernel_wkv_forward",
        template_args=[TYPES[dtype]],
        options=OPERATOR_FLAGS,
    )
    B, T, C = 2, 19, 96
    w, u = -random(C).exp(), random(C)
    k, v = random(2, B, T, C, dtype=dtype)
    y = torch.full_like(k, torch.nan)
    aa, bb, pp = random(B, C), random(B, C).exp(), random(B, C)
    top, bottom = aa.double() * pp.double().exp(), bb.double() * pp.double().exp()
    kernel(B, T, C, w, u, k, v, y, aa, bb, pp, grid=B * C // 32, block=32)

    expected = []
    for key, value in zip(k.double().exp().unbind(1), v.double().unbind(1), strict=True):
        bonus = u.double().exp() * key
        expected.append((top + bonus * value) / (bottom + bonus))
        top, bottom = w.double().exp() * top + key * value, w.double().exp() * bottom + key
    assert_near(y, torch.stack(expected, 1))
    assert_near(aa * pp.exp(), top)
    assert_near(bb * pp.exp(), bottom)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
@pytest.mark.parametrize("shape", ["seq", "one"])
def test_int8_product(shape, dtype):
    name = f"kernel_mm_{shape}_fp{dtype.itemsize * 8}i8"
    kernel = cubinet.load_kernel(SOURCES / "operators.cu", name, options=OPERATOR_FLAGS)
    B, N, M = (5 if shape == "seq" else 1), 200, 300
    x, w = random(B, N, dtype=dtype), torch.randint(256, (N, M), dtype=torch.uint8, device="cuda")
    mx, rx = random(2, M, dtype=dtype, scale=0.1)
    my, ry = random(2, N, 1, dtype=dtype, scale=0.1)
    if shape == "seq":
        y = torch.full((B, M), torch.nan, dtype=dtype, device="cuda")
        kernel(B, N, M, x, N, w, M, mx, rx, my, ry, y, M, grid=(B, 3), block=(1, 128))
    else:
        y = torch.zeros(B, M, device="cuda")
        kernel(N, M, x, w, M, mx, rx, my, ry, y, grid=(24, 1), block=(1, 1024))
    assert_near(y, x.double() @ ((w.double() + 0.5) * rx * ry + mx + my))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("version", [5, 6, 7])
def test_multi_head_wkv(version, dtype):
    flags = HEAD_FLAGS + ["-D_T_=4096"] * (version == 6)
    kernel = cubinet.load_kernel(
        SOURCES / f"rwkv{version}.cu", "kernel_forward", template_args=[TYPES[dtype]], options=flags
    )
    T, H = 17, 3
    r, k, v, w = random(4, T, H, HEAD, dtype=dtype)
    a, b = random(2, T, H, HEAD, dtype=dtype, scale=0.1)
    u = random(H, HEAD, dtype=dtype)
    decay = torch.rand(1 if version == 5 else T, H, HEAD, device="cuda")
    state, y = random(H, HEAD, HEAD), torch.full_like(r, torch.nan)
    s = state.double()  # head, value, key
    inputs = (r, w, k, v, a, b) if version == 7 else (r, k, v, decay, u)
    kernel(1, T, H * HEAD, H, state, *inputs, y, grid=H, block=HEAD)

    expected = []
    for t in range(T):
        rt, kt, wt, at, bt = (each[t].double()[:, None, :] for each in (r, k, w, a, b))
        update = v[t].double()[:, :, None] * kt
        if version == 7:
            s = s * (-wt.exp()).exp() + (s * at).sum(-1, keepdim=True) * bt + update
            expected.append((s * rt).sum(-1))
        else:
            expected.append(((u.double()[:, None, :] * update + s) * rt).sum(-1))
            s = s * decay[t % len(decay)][:, None, :] + update
    assert_near(y, torch.stack(expected))
    assert_near(state, s)
