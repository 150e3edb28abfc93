"""observer.py BUILD STEP...: runs steps of a program from tests/sources/runtime.

BUILD is nvcc's library, or the arguments of cubinet's `load` as JSON. A step is one of the
program's functions, and may end in @PLACE.
"""

import ctypes
import json
import sys
import threading

import torch
from contexts import green_context, own_context

from cubinet.cpp_extension import load

if sys.argv[1].endswith(".so"):
    library = ctypes.CDLL(sys.argv[1])

    def observe(name):
        library.observe(name.encode())
else:
    observe = load(**json.loads(sys.argv[1])).observe


def on_another_thread(name):
    thread = threading.Thread(target=observe, args=[name])
    thread.start()
    thread.join()


def in_context(context):
    def run(name):
        with context():
            observe(name)

    return run


def on_a_side_stream(name):
    with torch.cuda.stream(torch.cuda.Stream()):
        observe(name)


PLACES = {
    "": observe,
    "thread": on_another_thread,
    "green": in_context(green_context),
    "own": in_context(own_context),
    "side": on_a_side_stream,
}

torch.zeros(1, device="cuda")
for step in sys.argv[2:]:
    print(step, flush=True)
    name, _, place = step.partition("@")
    PLACES[place](name)
