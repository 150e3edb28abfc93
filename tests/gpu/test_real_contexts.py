"""Kernels in contexts other than the primary one, and a process that forks."""

import struct

import pytest
import torch
from contexts import GREEN_PROCESSORS, green_context, green_stream, own_context
from recording import ROOT, run_python

import cubinet

SOURCE = """
__device__ int launches;
__global__ void mark(int* marks) {
  unsigned processor;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(processor));
  marks[processor] = 1;
  if (blockIdx.x + threadIdx.x == 0) ++launches;
  for (const long long start = clock64(); clock64() - start < 100000;) {}
}"""


def processors_and_launches(module, context):
    marks = torch.zeros(512, dtype=torch.int32, device="cuda")
    torch.cuda.synchronize()
    with context():
        module.mark(marks, grid=4000, block=1024)
        (launches,) = struct.unpack("i", module.launches.read())
    return marks.sum().item(), launches


def test_a_kernel_runs_in_the_threads_context():
    module = cubinet.load_module(SOURCE)
    whole = torch.cuda.get_device_properties(0).multi_processor_count
    primary = torch.no_grad
    seen = [
        processors_and_launches(module, context)
        for context in (green_context, primary, own_context, own_context, green_context)
    ]
    green = GREEN_PROCESSORS
    assert seen == [(green, 1), (whole, 2), (whole, 1), (whole, 1), (green, 3)]


def test_a_green_contexts_stream_may_be_given_from_outside_it():
    module, marks = cubinet.load_module(SOURCE), torch.zeros(512, dtype=torch.int32, device="cuda")
    torch.cuda.synchronize()
    with green_stream() as stream:
        module.mark(marks, grid=4000, block=1024, stream=stream)
    assert marks.sum().item() == GREEN_PROCESSORS


@pytest.mark.linux
def test_a_process_may_fork_after_it_imports_an_installed_extension(tmp_path):
    program = """
    import os, sys, torch
    sys.path.append(sys.argv[1])
    import sample_extension
    if os.fork() == 0:
        print(torch.ones(2, device="cuda").sum().item(), flush=True)
        os._exit(0)
    os.wait()
    """
    for _ in ("cold", "warm"):
        output = run_python(
            program,
            ROOT / "tests/formats/installed-1",
            CUDA_VISIBLE_DEVICES="0",
            CUBINET_CACHE_DIR=str(tmp_path),
        )
        assert output == "2.0"
