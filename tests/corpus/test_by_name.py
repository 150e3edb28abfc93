"""Real projects, asked for by their names, with pip and with uv."""

import os

import pytest
from environments import UV, Environment
from recording import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.linux]

DOWNLOADS = os.environ.get("CUBINET_TEST_CORPUS", ROOT / "build/corpus")
USE = """import torch, torch_scatter, causal_conv1d_cuda, cubinet
print(torch_scatter.scatter_max(torch.tensor([1.0, 5, 2]), torch.tensor([0, 0, 1]))[0].tolist())
x, weight = torch.zeros(1, 8, 8), torch.zeros(8, 4)
try:
    causal_conv1d_cuda.causal_conv1d_fwd(x, weight, None, None, None, x, None, True)
except RuntimeError as error:
    print("is_cuda" in str(error))"""


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_they_install_and_their_host_code_runs(installer, tmp_path):
    if installer == "uv" and not os.path.exists(UV):
        pytest.skip("needs uv, as requirements-dev.txt pins it")
    python = Environment(tmp_path / "venv", installer)
    python.cubinet("install", "torch_scatter", "causal-conv1d", "--no-index", "-f", DOWNLOADS)
    assert python.run(python.python, "-c", USE, CUBINET_ARCH="sm_90").split("\n") == [
        "[5.0, 2.0]",
        "True",
    ]
