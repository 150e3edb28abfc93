"""Packages that look for nvcc, and then call torch's build as they run."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def script(unpack, run):
    def in_its_folder(package, text):
        (project,) = unpack(package).iterdir()
        (project / "script.py").write_text(text)
        return run(project, "script.py").splitlines()[-1]

    return in_its_folder


@pytest.mark.parametrize(
    ("package", "function"), [("nerfacc", "inclusive_sum"), ("gsplat", "spherical_harmonics_fwd")]
)
def test_cuda_is_not_turned_off(script, package, function):
    text = f"""from {package}.cuda._backend import _C
try:
    _C.{function}()
except TypeError as error:
    print(*str(error).split())"""
    assert f"{function}(" in script(package, text)


def test_nerfacc_passes_its_own_tests(gpu, unpack, run):
    (project,) = unpack("nerfacc").iterdir()
    tests = (f"tests/test_{name}.py" for name in ("grid", "pack", "rendering", "scan"))
    assert "skipped" not in run(project, "-m", "pytest", "--quiet", *tests)


def test_gsplat_agrees_with_its_own_references(gpu, script):
    text = """
import torch
from gsplat.cuda import _torch_impl as reference, _wrapper as ours
torch.set_default_device("cuda")
for name, inputs in (
    ("quat_scale_to_covar_preci", (torch.randn(500, 4), torch.rand(500, 3) + 0.5)),
    ("spherical_harmonics", (3, torch.randn(500, 3), torch.randn(500, 16, 3))),
):
    expected = getattr(reference, "_" + name)(*inputs)
    torch.testing.assert_close(getattr(ours, name)(*inputs), expected, atol=1e-4, rtol=1e-4)
print("same")
"""
    assert script("gsplat", text) == "same"


DEEPSPEED = """
import os, torch
if not torch.cuda.is_available():  # it would choose its operators for the CPU
    os.environ.update(DS_ACCELERATOR="cuda", TORCH_CUDA_ARCH_LIST="9.0")
from deepspeed.ops import op_builder
adam, quantizer, inference = (
    getattr(op_builder, name + "Builder")().load() for name in ("FusedAdam", "Quantizer", "Inference")
)
"""


def test_deepspeed_builds_its_operators(script):
    text = "print(*map(callable, [adam.multi_tensor_adam, quantizer.quantize, inference.rms_norm]))"
    assert script("deepspeed", DEEPSPEED + text) == "True True True"


def test_deepspeed_agrees_with_torch(gpu, script):
    text = """
from deepspeed.ops.adam import FusedAdam
x = torch.randn(2, 8, 512, device="cuda")
a, b = (torch.nn.Parameter(x.clone()) for _ in range(2))
a.grad = b.grad = x.sin()
FusedAdam([a]).step(), torch.optim.Adam([b]).step()
torch.testing.assert_close(a, b)
half, kind = x.half(), quantizer.Symmetric
back = quantizer.dequantize(*quantizer.quantize(half, 16, 8, kind), 16, 8, kind)
torch.testing.assert_close(back, half, atol=0.05, rtol=0)
gain = torch.rand(512, device="cuda").half()
expected = torch.nn.functional.rms_norm(half, [512], gain, 1e-5)
torch.testing.assert_close(inference.rms_norm(half, gain, 1e-5), expected, atol=1e-2, rtol=0)
print("same")
"""
    assert script("deepspeed", DEEPSPEED + text) == "same"
