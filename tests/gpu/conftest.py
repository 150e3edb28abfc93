import pytest
import torch


def pytest_collection_modifyitems(items):
    """Once JAX has started, a thread of its own polls its streams, which ends any capture."""
    items.sort(key=lambda item: "jax" in item.nodeid and "tests/gpu" in item.nodeid)


@pytest.fixture(autouse=True, scope="session")
def gpu(tmp_path_factory):
    if not torch.cuda.is_available():
        pytest.skip("needs an NVIDIA GPU")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)
