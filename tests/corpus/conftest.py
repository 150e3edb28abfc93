"""Each file checks results on a GPU or, where there is none, launches on the recording driver."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from pretending import make_zeros
from recording import ROOT, Driver

DOWNLOADS = Path(os.environ.get("CUBINET_TEST_CORPUS", ROOT / "build/corpus"))
# Asked in another process, so that no real libcuda is loaded before the stand-in.
_ASK = "import sys, torch; sys.exit(torch.cuda.is_available())"
DRIVER = None if subprocess.run([sys.executable, "-c", _ASK]).returncode else Driver()


@pytest.fixture(autouse=True, scope="module")
def patch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PATH", "")
        yield patch


@pytest.fixture
def driver():
    if DRIVER is None:
        pytest.skip("the results are checked on the real GPU instead")
    DRIVER.take()
    return DRIVER


@pytest.fixture
def zeros(driver, monkeypatch):
    if os.environ.get("CUBINET_HEADERS") == "torch":
        pytest.skip("libtorch does not take a CPU tensor for a GPU's")
    return make_zeros(monkeypatch.setattr)


@pytest.fixture
def gpu():
    if DRIVER is not None:
        pytest.skip("checking results needs an NVIDIA GPU")
    torch.manual_seed(0)
    with torch.device("cuda"):
        yield


@pytest.fixture(scope="module")
def unpack(tmp_path_factory):
    def into_a_new_folder(package):
        archives = list(DOWNLOADS.glob(f"{package}-*"))
        assert archives, f"{package} is not in {DOWNLOADS}. Run scripts/corpus."
        folder = tmp_path_factory.mktemp(package)
        shutil.unpack_archive(archives[0], folder, "zip" if archives[0].suffix == ".whl" else None)
        return folder

    return into_a_new_folder


@pytest.fixture(scope="module")
def install(unpack, patch, tmp_path_factory):
    """Installs a source release, deletes it, and makes the result importable."""

    def with_cubinet(package):
        (project,) = unpack(package).iterdir()
        target = tmp_path_factory.mktemp("site")
        words = ["install", project, "--no-deps", "--no-index", f"--target={target}"]
        subprocess.run([sys.executable, "-m", "cubinet", *words], check=True)
        shutil.rmtree(project)
        patch.syspath_prepend(target)
        return target

    return with_cubinet


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    """For a package that has each operator for both."""
    torch.manual_seed(0)
    if request.param == "cuda":
        request.getfixturevalue("gpu")


@pytest.fixture(scope="module")
def run(patch, tmp_path_factory):
    """`cubinet run` in a project's folder, where no toolkit is to be seen."""
    empty = str(tmp_path_factory.mktemp("empty"))
    variables = {**os.environ, "CUDA_PATH": empty, "TORCH_EXTENSIONS_DIR": empty}
    variables.pop("CUDA_HOME", None)
    if DRIVER is not None:
        variables["CUBINET_ARCH"] = "sm_90"

    def with_cubinet(project, *words):
        command = [sys.executable, "-m", "cubinet", "run", *words]
        result = subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return with_cubinet
