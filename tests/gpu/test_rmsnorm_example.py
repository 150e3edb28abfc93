"""examples/rmsnorm, against torch's own in float64."""

import importlib
import os
import subprocess
import sys

import pytest
import torch
from comparing import assert_all_near, assert_same_with_gradients
from recording import ROOT

EXAMPLE = ROOT / "examples/rmsnorm"
TOLERANCES = {torch.float32: 1e-5, torch.float16: 1e-3, torch.bfloat16: 8e-3}


@pytest.fixture(scope="module")
def rmsnorm():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        return importlib.import_module("rmsnorm")


def reference(x, weight):
    return torch.nn.functional.rms_norm(x, weight.shape, weight, 1e-6)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize(
    "part", [lambda x: x, lambda x: x[::2, 8:-8], lambda x: x.T, lambda x: x[:, 1:998]]
)
def test_it_matches_torch_with_any_strides(rmsnorm, dtype, part):
    x = torch.randn(700, 1024, device="cuda", dtype=dtype)
    weight = torch.randn(part(x).shape[1], device="cuda", dtype=dtype)
    assert_same_with_gradients(
        lambda x, weight: rmsnorm.rms_norm(part(x), weight),
        lambda x, weight: reference(part(x), weight),
        [x, weight],
        TOLERANCES[dtype],
    )


def test_a_sums_gradient_and_torch_func_reach_it(rmsnorm):
    x, weight = torch.randn(3, 5, 64, device="cuda"), torch.randn(64, device="cuda")
    ours, theirs = (
        torch.func.grad(lambda *both, f=f: f(*both).sum(), (0, 1))(x, weight)
        for f in (rmsnorm.rms_norm, reference)
    )
    assert_all_near(ours, [each.double() for each in theirs], 1e-5)


def test_it_trains_under_torch_compile_and_autocast(rmsnorm):
    def losses(norm):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Linear(64, 256), norm, torch.nn.Linear(256, 64)).cuda()
        run = torch.compile(model, fullgraph=True) if isinstance(norm, rmsnorm.RMSNorm) else model
        optimiser, x = torch.optim.Adam(model.parameters(), 3e-3), torch.randn(512, 64).cuda()
        for _ in range(30):
            with torch.autocast("cuda", torch.bfloat16):
                loss = (run(x) - x.flip(1)).square().mean()
            optimiser.zero_grad(), loss.backward(), optimiser.step()
            yield loss.item()

    ours, theirs = list(losses(rmsnorm.RMSNorm(256))), list(losses(torch.nn.RMSNorm(256, 1e-6)))
    assert ours == pytest.approx(theirs, rel=0.05) and ours[-1] < ours[0] / 5


def test_its_wheel_runs_with_no_compile_and_no_tuning(tmp_path):
    subprocess.run([sys.executable, EXAMPLE / "make_wheel.py", tmp_path], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = ["install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    program = """
import cubinet, rmsnorm, torch
x = torch.randn(9, 3000, device="cuda", dtype=torch.bfloat16, requires_grad=True)
y = rmsnorm.RMSNorm(3000).cuda()(x)
y.sum().backward()
torch.testing.assert_close(y, torch.nn.functional.rms_norm(x, [3000], eps=1e-6))
assert cubinet.stats() == (0, 2)"""
    variables = {
        "CUBINET_CACHE_DIR": str(tmp_path / "empty"),
        "CUBINET_NVRTC": str(tmp_path / "none"),
    }
    subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path / "site",
        env=os.environ | variables,
        check=True,
    )
    assert not (tmp_path / "empty").exists()
