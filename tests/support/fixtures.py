"""The fixtures of the suites that run on the recording driver."""

import os

import pytest
from recording import ON_WINDOWS, Driver

# Loaded before anything else can ask for the real libcuda.
DRIVER = Driver()
# torch's own headers would hide a fault in the stand-ins.
os.environ.setdefault("CUBINET_HEADERS", "stand-ins")


def pytest_runtest_setup(item):
    if item.get_closest_marker(other := "linux" if ON_WINDOWS else "windows"):
        pytest.skip(f"it runs only on {other.title()}")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Each test has an empty cache."""
    monkeypatch.delenv("CUBINET_ARCH", raising=False)
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def either_headers(monkeypatch, tmp_path_factory, worker_id):
    """The default. All such tests share a cache, since torch's headers take long to precompile."""
    root = tmp_path_factory.getbasetemp()
    shared = (root if worker_id == "master" else root.parent) / "shared-cache"
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(shared))
    monkeypatch.delenv("CUBINET_HEADERS")


@pytest.fixture(autouse=True)
def driver():
    DRIVER.take()
    DRIVER.current = None
    DRIVER.library.test_forget_memory()
    return DRIVER


@pytest.fixture
def leaves_a_cuda_error():
    """The last error is the thread's, so a later test's extension would take it for its own."""
    from extensions import inline

    yield
    assert inline("#include <cuda_runtime.h>\nint f() { return cudaGetLastError(); }").f() != 0


@pytest.fixture
def tree(tmp_path):
    """Writes files under one folder, and returns the folder."""

    def write(files):
        for name, text in files.items():
            path = tmp_path / "tree" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "tree"

    return write
