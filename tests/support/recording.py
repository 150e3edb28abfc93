"""Python's side of the recording driver, and arrays that live on its GPUs."""

import ctypes
import importlib.metadata
import json
import os
import struct
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("CUBINET_TEST_BUILD", ROOT / "build/cmake"))
STAND_INS = BUILD / "stand_ins"
ON_WINDOWS = sys.platform == "win32"
DRIVER_FILE = STAND_INS / ("nvcuda.dll" if ON_WINDOWS else "libcuda.so.1")


class Driver:
    """Once loaded, it is what the driver's name means in this process."""

    def __init__(self):
        self.library = ctypes.CDLL(str(DRIVER_FILE))
        self.library.test_take_records.restype = ctypes.c_char_p

    def take(self, call=None):
        records = [json.loads(line) for line in self.library.test_take_records().splitlines()]
        return [record for record in records if call in (None, record["call"])]

    def launch(self):
        """The one launch since the last look, with its arguments as bytes."""
        (launch,) = self.take("launch")
        launch["arguments"] = [bytes.fromhex(text) for text in launch["arguments"]]
        return launch

    @property
    def current(self):
        context = ctypes.c_int64()
        self.library.cuCtxGetCurrent(ctypes.byref(context))
        return context.value % 0x100 - 1 if context.value else None

    @current.setter
    def current(self, device):
        self.library.cuCtxSetCurrent(ctypes.c_int64(0 if device is None else device + 1))

    def enter(self, device, kind):
        """Makes current the primary context (0), a green one (1), or one that the user made."""
        self.library.cuCtxSetCurrent(ctypes.c_int64(0x100 * kind + device + 1))

    def register(self, address, size, device):
        """As memory of `device`, or as pinned if that is None."""
        kind = 1 if device is None else 2
        wide = ctypes.c_uint64
        self.library.test_register_memory(wide(address), wide(size), kind, device or 0)

    def array(self, data, device=0, stream=None, kind=None):
        data = np.asarray(data)
        self.register(data.ctypes.data, max(data.nbytes, 1), device)
        return (kind or InterfaceArray)(data, device, stream)


def nvrtc_12():
    """The one that requirements-dev.txt installs beside torch's."""
    files = importlib.metadata.files("nvidia-cuda-nvrtc-cu12")
    return str(next(each for each in files if each.name == "libnvrtc.so.12").locate())


def shape_of(launch):
    return launch["grid"], launch["block"]


def address_of(tensor):
    """As the bytes of a launch's argument."""
    return struct.pack("Q", tensor.data_ptr())


def stream_of(device, number=1):
    return 0x1000 * (device + 1) + number


class _Array:
    def __init__(self, data, device, stream):
        self.data, self.device, self.stream = data, device, stream
        self.address = data.ctypes.data


class InterfaceArray(_Array):
    @property
    def __cuda_array_interface__(self):
        return {**self.data.__array_interface__, "stream": self.stream}


class DlpackArray(_Array):
    """NumPy's own capsule, with the device rewritten."""

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, stream=None, max_version=None):
        self.asked_for_stream = stream
        capsule = self.data.__dlpack__(**{"max_version": max_version} if max_version else {})
        name, offset = (b"dltensor_versioned", 40) if max_version else (b"dltensor", 8)
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        device = (ctypes.c_int32 * 2).from_address(pointer_of(capsule, name) + offset)
        device[:] = self.__dlpack_device__()
        return capsule


def start_python(program, *arguments, driver=False, **variables):
    """A new interpreter. It finds the recording driver only if `driver` is set."""
    environment = {
        **os.environ,
        "CUDA_VISIBLE_DEVICES": "",
        "PYTHONIOENCODING": "utf-8",
        **variables,
    }
    program = textwrap.dedent(program)
    if driver and ON_WINDOWS:
        program = f"import ctypes; ctypes.CDLL({str(DRIVER_FILE)!r})\n{program}"
    elif driver:
        environment["LD_LIBRARY_PATH"] = str(STAND_INS)
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def command(*words, status=0, **variables):
    """What `cubinet WORDS` prints on a machine with no GPU; if it fails, its errors."""
    program = "import sys, cubinet.__main__ as m; sys.exit(m.main())"
    process = start_python(program, *words, **variables)
    output, errors = process.communicate(timeout=300)
    assert process.returncode == status, output + errors
    return (errors or output if status else output).strip()


def finish(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return output.strip()


def run_python(program, *arguments, **options):
    return finish(start_python(program, *arguments, **options))
