"""Deep copies and pickles of what holds kernels, operators and an extension's functions."""

import copy
import pickle
import uuid

import pytest
import torch
from extensions import inline
from recording import ROOT, run_python

import cubinet

SOURCE = """
__device__ int total;
template <class T> __global__ void scale(const T* x, T* y) { total = N; }
__global__ void plain(float* y) { total = 1; }
"""
USE = f"""
import sys, torch
sys.path.append({str(ROOT / "tests/support")!r})
from recording import Driver
driver = Driver()
driver.register(1, 2**63, None)
model, x = torch.load(sys.argv[1], weights_only=False), torch.ones(3, requires_grad=True)
model.kernel(x, x, grid=1, block=1), model.member(x, grid=1, block=1), model.tuned(x, x)
model.operator(x).sum().backward()
print([each["grid"][0] for each in driver.take("launch")][-3:], model.twice(4), model.count(1, 2, 3))
"""


@pytest.fixture
def model(tree, monkeypatch):
    if torch.__version__ < "2.4":
        pytest.skip("custom_op needs torch 2.4")
    monkeypatch.chdir(tree({"k.cu": SOURCE}))
    model = torch.nn.Linear(1, 1)
    model.kernel = cubinet.load_kernel("k.cu", "scale", defines={"N": 1})
    model.module = cubinet.load_module("k.cu", defines={"N": 1})
    model.member = model.module.plain
    shape = {"key": lambda x, y: len(x), "grid": lambda config, x, y: 7, "block": 1}
    model.tuned = cubinet.autotune("k.cu", "scale", configs=[{"N": 1}], **shape)
    model.operator = operator = cubinet.custom_op(
        f"test_{uuid.uuid4().hex}::op",
        model.kernel,
        shapes=torch.empty_like,
        backward=lambda ctx, grad: operator(grad),
        grid=lambda x, y: len(x),
        block=1,
    )
    functions = "int twice(int n) { return 2 * n; }\nint count(py::args all) { return all.size(); }"
    extension = inline(functions, functions=["twice", "count"], with_pytorch_error_handling=False)
    model.twice, model.count = extension.twice, extension.count
    return model


def test_a_deep_copy_shares_the_code(model):
    other = copy.deepcopy(model)
    assert other.weight is not model.weight
    for name in ("kernel", "member", "tuned", "operator", "twice"):
        assert getattr(other, name) is getattr(model, name)
    model.module.total.write(b"\7\0\0\0")
    assert (other.module.total.read(), other.count(1)) == (b"\7\0\0\0", 1)


def test_a_pickle_in_the_same_process_finds_the_operator_and_the_function(model):
    other = pickle.loads(pickle.dumps(model))
    assert (other.operator, other.twice) == (model.operator, model.twice)
    assert other.member.signature == "plain(float* y)"


@pytest.mark.slow
def test_a_saved_model_runs_in_another_process_and_folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.save(model, "model.pt")
    assert run_python(USE, "model.pt", driver=True) == "[7, 3, 3] 8 3"
