"""`autotune`. On the recording driver, a launch takes as long as its grid and its block together."""

import json
import re

import numpy as np
import pytest
from recording import ROOT, command, run_python

import cubinet

SOURCE = """
static_assert(BLOCK != 96, "it does not compile");
template <class T> __global__ void counting(int* count, const T* x, int n) { *count += BLOCK; }
"""
TUNED = f"""
import cubinet
tuned = cubinet.autotune(
    {SOURCE!r},
    configs={{"BLOCK": [32, 96, 128, 512, 2048]}},
    key=lambda count, x, n: n,
    grid=lambda config, count, x, n: n // config["BLOCK"],
    block=lambda config, *_: config["BLOCK"],
)
"""


def make():
    exec(TUNED, names := {})
    return names["tuned"]


@pytest.fixture
def arrays(driver):
    return driver.array(np.array([5], np.int32)), driver.array(np.zeros(2, np.float32))


def test_the_fastest_that_fits_is_launched_once_on_untouched_memory(driver, arrays):
    tuned = make()
    tuned(*arrays, 128 * 128)
    records = driver.take()
    assert [each for each in records if each["call"] == "launch"][-1]["block"] == [128, 1, 1]
    assert arrays[0].data[0] == 6
    calls = [each["call"] for each in records]
    assert calls.count("unload") == 4 and calls.count("free") == 2
    tuned(*arrays, 128 * 128, stream=0x1001)
    assert driver.launch()["stream"] == 0x1001


def test_each_key_and_dtype_is_tuned_once_and_kept_in_the_store(driver, arrays):
    def launches(tuned, *arguments):
        config = tuned.config_for(*arguments)
        return config["BLOCK"], len(driver.take("launch")) > 0

    tuned, doubles = make(), driver.array(np.zeros(2))
    assert launches(tuned, *arrays, 32 * 32) == (32, True)
    assert launches(tuned, *arrays, 512 * 512) == (512, True)
    assert launches(tuned, arrays[0], doubles, 32 * 32) == (32, True)
    assert launches(make(), *arrays, 512 * 512) == (512, False)


def test_a_winner_travels_in_a_bundle_without_the_losers(driver, arrays, tmp_path, monkeypatch):
    manifest, bundle = tmp_path / "manifest.json", tmp_path / "tuned.bundle"
    monkeypatch.setenv("CUBINET_RECORD", str(manifest))
    make()(*arrays, 512 * 512)
    monkeypatch.delenv("CUBINET_RECORD")
    assert json.loads(manifest.read_text())["version"] == 3
    command(
        "prewarm",
        manifest,
        "--arch=sm_90",
        "--bundle",
        bundle,
        CUBINET_CACHE_DIR=str(tmp_path / "other"),
    )
    assert len(command("bundle", "list", bundle).splitlines()) == 2
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    driver.take()
    make()(*arrays, 512 * 512)
    assert driver.launch()["block"] == [512, 1, 1]
    with pytest.raises(cubinet.CompileError, match=r"not tuned for the key 64 .* on Stand-in"):
        make()(*arrays, 64)


def test_template_arguments_may_come_from_the_configuration(driver):
    tuned = cubinet.autotune(
        "template <int N> __global__ void k() {}",
        configs=[{"SIZE": 64}, {"SIZE": 8}],
        template_args=lambda config: [config["SIZE"]],
        key=lambda: (),
        grid=1,
        block=lambda config: config["SIZE"],
    )
    tuned()
    assert driver.take("launch")[-1]["kernel"] == "_Z1kILi8EEvv"


def simple(**keywords):
    defaults = {"configs": [{"BLOCK": 1}, {"BLOCK": 2}], "key": lambda *_: 0, "grid": 1, "block": 1}
    return cubinet.autotune(SOURCE, **defaults | keywords)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        (
            {"configs": [{"BLOCK": 96}]},
            cubinet.CompileError,
            "no configuration can run.*not compile",
        ),
        ({"block": 5000}, cubinet.LaunchError, "no configuration can run.*block.x is 5000"),
        ({"configs": []}, cubinet.ArgumentError, "no list of dicts"),
        ({"key": lambda *_: [1]}, cubinet.ArgumentError, "Return a tuple"),
        ({"key": lambda x, *_: x}, cubinet.ArgumentError, "cannot be stored"),
    ],
)
def test_what_cannot_be_tuned_is_refused(arrays, keywords, error, message):
    with pytest.raises(error, match=re.compile(message, re.S)):
        simple(**keywords)(*arrays, 1)
    assert arrays[0].data[0] == 5


def test_memory_that_cannot_be_restored_is_refused_unless_that_is_waived(arrays):
    count, x = arrays
    with pytest.raises(cubinet.ArgumentError, match="give restore=False"):
        simple()(cubinet.Pointer(count.address), x, 1)
    simple(restore=False)(cubinet.Pointer(count.address), x, 1)
    assert count.data[0] > 6


def test_it_does_not_tune_during_a_capture(driver, arrays):
    driver.library.test_capture(0x1001)
    try:
        with pytest.raises(cubinet.LaunchError, match="before the capture"):
            simple()(*arrays, 1, stream=0x1001)
    finally:
        driver.library.test_capture(0)
    assert driver.take("launch") == []


def test_an_error_in_a_users_function_leaves_the_memory_as_it_was(arrays):
    with pytest.raises(ZeroDivisionError):
        simple(grid=lambda config, *_: 2 // (2 - config["BLOCK"]))(*arrays, 1)
    assert arrays[0].data[0] == 5


def test_importing_cubinet_imports_nothing_that_only_tuning_needs():
    program = "import sys, cubinet; print({'cloudpickle', 'statistics'} & {*sys.modules})"
    assert run_python(program) == "set()"


def test_an_address_in_a_structs_bytes_is_refused_unless_it_is_const(driver):
    def tune(member):
        source = f"struct P {{ {member} x; }}; __global__ void k(P) {{}}"
        cubinet.autotune(source, configs={"N": [1]}, key=lambda _: 0, grid=1, block=1)(given)

    array = driver.array(np.zeros(2, np.int32))
    given = np.uint64(array.address).tobytes()
    with pytest.raises(cubinet.ArgumentError, match="tuning could not restore"):
        tune("int*")
    tune("const int*")
    assert driver.take("launch")[-1]["arguments"] == [given.hex()]


SAMPLE = ROOT / "tests/formats/tuned-3"


def launch_the_sample(driver):
    tuned = cubinet.autotune(
        [SAMPLE / "k.cu", SAMPLE / "twice.cu"],
        "k",
        configs={"BLOCK": [32, 64, 256]},
        options=["-lineinfo"],
        key=lambda x, line: len(x.data),
        grid=lambda config, x, line: len(x.data) // config["BLOCK"],
        block=lambda config, *_: config["BLOCK"],
    )
    tuned(driver.array(np.zeros(4096, np.float32)), (1, 2))


@pytest.mark.linux
def test_the_sample_of_manifest_3_and_its_bundle_still_serve(driver, monkeypatch):
    command("prewarm", SAMPLE / "manifest.json", "--arch=sm_90")
    for bundles in ("", SAMPLE / "sm_90.bundle"):
        monkeypatch.setenv("CUBINET_BUNDLES", str(bundles))
        monkeypatch.setenv("CUBINET_COMPILE", "never")
        launch_the_sample(driver)
        launch = driver.launch()
        assert (launch["block"][0], launch["arguments"][1]) == (64, np.float32([1, 2]).tobytes())
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(SAMPLE / "none"))
