"""Our Thrust. The host and the GPU run the same steps, so the host's results speak for both."""

import struct

import pytest
from extensions import load_sample
from recording import shape_of, stream_of
from thrust_reference import LENGTHS, expected, inputs


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("thrust", tmp_path_factory.mktemp("cache"))


def test_the_algorithms_agree_with_numpy(module):
    for length in LENGTHS:
        assert module.on_host(*inputs(length)) == expected(*inputs(length))


def test_a_policy_chooses_the_stream(module, driver):
    module.fill_on(0x7000, 1000, stream_of(0))
    launch, wait = (each for each in driver.take() if each["call"] in ("launch", "wait"))
    assert (shape_of(launch), launch["stream"]) == (([4, 1, 1], [256, 1, 1]), stream_of(0))
    assert bytes.fromhex(launch["arguments"][0]) == struct.pack("q", 1000)
    assert wait["stream"] == stream_of(0)


def test_every_step_on_a_device_vector_is_a_kernel_in_the_cubin(module, driver):
    module.on_gpu(*inputs(300))
    records = driver.take()
    assert len({each["kernel"] for each in records if each["call"] == "launch"}) > 50
    assert sum(each["call"] == "free" for each in records) > 30
