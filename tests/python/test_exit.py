"""A daemon thread that is inside cubinet when Python exits."""

import pytest
from recording import ROOT, start_python

PROGRAM = """
import itertools, sys, threading, time, cubinet
{before}
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.5)  # so that the other threads run while Python exits
slow, began = Slow(), threading.Event()
def work():
    for n in itertools.count():
        {step}
        began.set()
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
began.wait()
time.sleep(0.05)
"""
LARGE = f"sys.path.append({str(ROOT / 'tests/support')!r}); import many_kernels; m = many_kernels.load()"
INLINE = "from cubinet.cpp_extension import load_inline as load"
CALLED = f"""import torch; {INLINE}; x = torch.ones(2)
f = load('e', 'int f(at::Tensor x, py::function g) {{ g(); return x.dim(); }}', functions='f').f"""


@pytest.mark.parametrize(
    ("before", "step"),
    [
        ("", "cubinet.load_kernel('__global__ void k() {}', defines={'N': n})"),
        ("", "cubinet.load_module('__global__ void k() {}').k(grid=1, block=1)"),
        (INLINE, "load('e', 'int f() { return %d; }' % (n % 2), 'int g;', functions='f')"),
        (LARGE, "m.f(n % 72)"),
        (CALLED, "f(x, lambda: sum(range(999)))"),
    ],
    ids=["compile", "warm load", "extension", "first launch", "call"],
)
def test_the_process_ends_as_usual(before, step):
    process = start_python(PROGRAM.format(before=before, step=step), driver=True)
    assert (process.communicate(timeout=120)[1], process.returncode) == ("", 0)
