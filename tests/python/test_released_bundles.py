"""The bundles and manifests of earlier releases. Their kernels serve, and their host code never runs."""

import json

import pytest
import torch
from extensions import forget
from recording import ROOT, command

import cubinet
from cubinet.cpp_extension import load

pytestmark = pytest.mark.linux

FORMATS = ROOT / "tests/formats"
# For each folder, a call of its extension and the result.
CALLS = {
    "deployed-1": (lambda module: module.launch(5), "launched 5"),
    "host-1": (lambda module: module.steps(200), "early late global 200 2.5"),
    "host-2": (lambda module: module.caught(7), "caught 7"),
    "linked-1": (lambda module: module.both(), 52),
    "parts-1": (lambda module: module.shared_memory()[63], 1024),
    "recorded-2": (lambda module: module.shared_memory(40), 656),
    "tensors-1": (lambda module: module.scaled(torch.tensor([0.0, 1, 2])), (2, 43)),
}
BUNDLES = [path for name in CALLS for path in sorted((FORMATS / name).glob("*.bundle"))]


def load_extension_of(folder):
    loads = json.loads((folder / "manifest.json").read_text())["loads"]
    (described,) = (each for each in loads if "extension" in each)
    forget(described["extension"])
    flags = {key: value for key, value in described.items() if key.startswith("extra_")}
    return load(described["extension"], [folder / each for each in described["sources"]], **flags)


@pytest.mark.parametrize("bundle", BUNDLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_one_opens_and_its_extension_must_be_pre_warmed_again(bundle, monkeypatch):
    assert json.loads(command("bundle", "list", bundle, "--json"))
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    with pytest.raises(cubinet.CompileError, match=rf"(?s){bundle.name} .*Pre-warm it again"):
        load_extension_of(bundle.parent)


def test_its_extension_is_compiled_again_where_that_is_allowed(monkeypatch, cache, driver):
    monkeypatch.setenv("CUBINET_BUNDLES", str(FORMATS / "deployed-1/sm_90.bundle"))
    with pytest.warns(UserWarning, match="host code of another cubinet"):
        assert load_extension_of(FORMATS / "deployed-1").launch(5) == "launched 5"
    assert driver.launch()["block"] == [4, 1, 1]
    assert len(list(cache.rglob("*.entry"))) == 4


@pytest.mark.parametrize("name", CALLS)
def test_its_manifest_gives_a_bundle_that_serves_with_no_nvrtc(name, tmp_path, monkeypatch):
    folder, bundle = FORMATS / name, tmp_path / "new.bundle"
    command("prewarm", folder / "manifest.json", "--arch=sm_90", "--bundle", bundle)
    monkeypatch.setenv("CUBINET_BUNDLES", f"{next(folder.glob('*.bundle'))}:{bundle}")
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("CUBINET_NVRTC", str(tmp_path / "absent"))
    call, expected = CALLS[name]
    assert call(load_extension_of(folder)) == expected


@pytest.mark.parametrize(
    "options", [[], ["-rdc=true"], ["-gencode=arch=compute_80,code=compute_80"]]
)
def test_its_kernels_serve_unchanged(monkeypatch, driver, options):
    folder = FORMATS / "deployed-1"
    monkeypatch.setenv("CUBINET_BUNDLES", str(folder / "sm_90.bundle"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    kernel = cubinet.load_kernel(folder / "scale.cu", "scale", defines={"N": 8}, options=options)
    kernel(3, grid=1, block=1)
    assert driver.launch()["arguments"] == [b"\3\0\0\0"]
