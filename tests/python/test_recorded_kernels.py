"""Deploying only those kernels of a large extension that a run launched."""

import json
import re
import uuid

import pytest
from extensions import forget
from many_kernels import COUNT, has_its_body, load, numbers_compiled_in
from recording import ROOT, command, nvrtc_12

import cubinet
from cubinet import cpp_extension

SAMPLE = ROOT / "tests/formats/recorded-2"
RECORDED = ["--arch", "sm_90", "--kernels", "recorded"]


@pytest.fixture
def name():
    return f"recorded_{uuid.uuid4().hex}"


@pytest.fixture
def record(name, tmp_path):
    """Runs the extension as a new process would, and gives the manifest."""
    manifest = tmp_path / "manifest.json"

    def launching(*kernels, count=COUNT):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CUBINET_RECORD", str(manifest))
            module = load(name=name, count=count)
            for which in kernels:
                module.f(which)
        forget(name)
        return manifest

    return launching


def serve(bundle, monkeypatch):
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(bundle) + ".empty")
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_COMPILE", "never")


def test_runs_add_their_kernels_to_one_load(record):
    record(5, 2, 5)
    document = json.loads(record(2, 9).read_text())
    (only,) = document["loads"]
    assert document["version"] == 2
    assert only["kernels"] == [
        {"source": 1, "symbol": f"_Z8numberedILi{which}EEvPi"} for which in (5, 2, 9)
    ]


def test_a_small_extension_keeps_the_manifest_at_version_1(record):
    document = json.loads(record(1, count=3).read_text())
    assert (document["version"], "kernels" in document["loads"][0]) == (1, False)


def test_a_bundle_has_the_recorded_kernels_and_names_any_other(record, name, tmp_path, monkeypatch):
    bundle = tmp_path / "app.bundle"
    command("prewarm", record(5, 2), *RECORDED, "--bundle", bundle)
    assert numbers_compiled_in(bundle.read_bytes()) == {2, 5}
    serve(bundle, monkeypatch)
    module = load(name=name)
    assert has_its_body(module, 2)
    assert has_its_body(module, 5)
    with pytest.raises(cubinet.CompileError, match=r"(?s)kernel numbered<6> .*CUBINET_RECORD"):
        module.f(6)

    forget(name)
    monkeypatch.delenv("CUBINET_COMPILE")
    assert has_its_body(load(name=name), 6)


def test_every_kernel_is_taken_unless_told_otherwise(record, name, tmp_path, monkeypatch):
    command("prewarm", record(5), "--arch", "sm_90", "--bundle", tmp_path / "app.bundle")
    serve(tmp_path / "app.bundle", monkeypatch)
    module = load(name=name)
    assert all(has_its_body(module, which) for which in range(COUNT))


def test_a_record_that_is_empty_or_wholly_stale_gives_no_bundle(record, tmp_path):
    def error(manifest):
        return command("prewarm", manifest, *RECORDED, "--bundle", tmp_path / "b", status=1)

    assert "lists none of its kernels" in error(record())
    manifest = record(5)
    manifest.write_text(manifest.read_text().replace("ILi5E", "ILi500E"))
    assert re.search(r"has no .*numbered<500>.*Record it again", error(manifest))
    assert not (tmp_path / "b").exists()


def test_a_kernel_of_a_source_that_is_not_there_is_refused(record):
    manifest = record(5)
    manifest.write_text(manifest.read_text().replace('"source": 1', '"source": 2'))
    assert "past the end of the sources" in command("prewarm", manifest, *RECORDED, status=1)


def test_the_sample_of_manifest_2_gives_a_bundle_of_its_kernels(tmp_path, monkeypatch):
    command("prewarm", SAMPLE / "manifest.json", *RECORDED, "--bundle", tmp_path / "new.bundle")
    serve(tmp_path / "new.bundle", monkeypatch)
    forget("some")
    module = cpp_extension.load("some", SAMPLE / "some.cu")
    assert [module.shared_memory(which) for which in (3, 40)] == [64, 656]
    with pytest.raises(cubinet.CompileError, match="kernel numbered<4> "):
        module.shared_memory(4)


@pytest.mark.linux
def test_a_kernel_is_never_added_to_the_host_code_of_another_nvrtc(tmp_path, monkeypatch):
    bundle = tmp_path / "new.bundle"
    words = "prewarm", SAMPLE / "manifest.json", *RECORDED, "--bundle", bundle
    command(*words, CUBINET_NVRTC=nvrtc_12())
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    forget("some")
    with pytest.raises(cubinet.CompileError, match="another NVRTC made"):
        cpp_extension.load("some", SAMPLE / "some.cu").shared_memory(4)
