"""Each file has one test that only compiles, and others that need a GPU."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from recording import ROOT

DOWNLOADS = Path(os.environ.get("CUBINET_TEST_CORPUS", ROOT / "build/corpus"))


@pytest.fixture(autouse=True, scope="module")
def patch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PATH", "")
        if not torch.cuda.is_available():
            patch.setenv("CUBINET_ARCH", "sm_90")
        yield patch


@pytest.fixture
def gpu():
    if not torch.cuda.is_available():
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
