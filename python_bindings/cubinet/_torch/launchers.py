"""The library in a `build_directory`. Whoever opens it has cubinet load the extension.

It is `NAME.so`, beside `NAME.cubinet.json`, which has the extension's inputs. Each of its functions
jumps to the extension's own.
"""

import contextlib
import ctypes
import json
import os
import platform
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType

from .._core.errors import CompileError, Error
from .._core.extension_inputs import Inputs, Source
from .extensions import Started, load_extension

FORMAT = 1

_JUMPS = {
    "x86_64": "jmp *cubinet_targets+{at}(%rip)",
    "aarch64": "adrp x16, cubinet_targets+{at}; ldr x16, [x16, :lo12:cubinet_targets+{at}]; br x16",
}
_TEXT = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
extern "C" {
int Py_IsInitialized(), PyGILState_Ensure();
void PyGILState_Release(int), PyErr_Print();
void* PyImport_ImportModule(const char*);
void* PyObject_CallMethod(void*, const char*, const char*, ...);
void *PyLong_AsVoidPtr(void*), *PyLong_FromVoidPtr(void*), *PyModuleDef_Init(void*);

__attribute__((used)) void* cubinet_targets[COUNT];

static void* ask(const char* function) {
  Dl_info self;
  dladdr((void*)ask, &self);
  void* module = PyImport_ImportModule("cubinet._torch.launchers");
  if (!module) return nullptr;
  return PyObject_CallMethod(module, function, "ysN", self.dli_fname, EXPORTS,
                             PyLong_FromVoidPtr(cubinet_targets));
}

static void refuse() {
  fputs(NAME ".so did not start. It needs a Python that has cubinet, and its sources.\n", stderr);
  abort();
}

__attribute__((constructor)) static void start() {
  for (void*& target : cubinet_targets) target = (void*)refuse;
  if (!dlsym(RTLD_DEFAULT, "Py_IsInitialized") || !Py_IsInitialized()) refuse();
  const int state = PyGILState_Ensure();
  if (!ask("start")) PyErr_Print();
  PyGILState_Release(state);
}

void* INIT() {
  void* definition = ask("define_module");
  return definition ? PyModuleDef_Init(PyLong_AsVoidPtr(definition)) : nullptr;
}
}
"""

_kept: list[object] = []  # what Python's import points into


def write(name: str, inputs: Inputs, exports: list[str], folder: Path) -> str | None:
    """Returns its path, unless it may be neither compiled nor written."""
    jump = _JUMPS[platform.machine()]
    lines = [
        f"#define COUNT {len(exports) + 1}",
        f'#define NAME "{name}"',
        f"#define INIT PyInit_{name.rpartition('.')[2]}",
        f'#define EXPORTS "{" ".join(exports)}"',
        _TEXT,
        *(
            f'asm(".text; .globl {each}; {each}: {jump.format(at=8 * at)}");'
            for at, each in enumerate(exports)
        ),
    ]
    source = Source("", "\n".join(lines), False)
    library = folder.absolute() / f"{name}.so"
    described = {"format": FORMAT, "name": name, **inputs.with_paths(os.path.abspath)._asdict()}
    try:
        code = Inputs([source], [], [], [], []).request(name, "").build_library()
        folder.mkdir(parents=True, exist_ok=True)
        _replace(_description_of(library), json.dumps(described, indent=2).encode())
        _replace(library, code)
    except (Error, OSError):
        return None
    return str(library)


def _replace(path: Path, contents: bytes) -> None:
    """Another process may have it open."""
    if not path.exists() or path.read_bytes() != contents:
        temporary = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
        temporary.write_bytes(contents)
        temporary.replace(path)


def _description_of(library: Path) -> Path:
    return library.with_suffix(".cubinet.json")


def load_described(library: str | bytes, *, may_compile: bool = True) -> Started:
    file = _description_of(Path(os.fsdecode(library)))
    described = json.loads(file.read_bytes())
    if described.pop("format") > FORMAT:
        raise Error(f"{file} is from a newer cubinet.\nRun: pip install --upgrade cubinet")
    name = described.pop("name")
    described["sources"] = [Source(*each) for each in described["sources"]]
    return load_extension(name, Inputs(**described), may_compile=may_compile)


def start(library: bytes, exports: str, targets: int) -> Started:
    """The system's loader holds its lock meanwhile, so another process does any compiling."""
    started = None
    with contextlib.suppress(CompileError):
        started = load_described(library, may_compile=False)
    if started is None:
        program = f"import sys, {__name__} as own; own.load_described(sys.argv[1])"
        subprocess.run([sys.executable, "-c", program, library], capture_output=True, check=False)
        started = load_described(library, may_compile=False)
    own = ctypes.CDLL(started.file)
    table = (ctypes.c_void_p * len(exports.split())).from_address(targets)
    for at, name in enumerate(exports.split()):
        if name in started.code.exports:
            table[at] = ctypes.cast(own[name], ctypes.c_void_p)
    return started


def define_module(library: bytes, _exports: str, _targets: int) -> int:
    """The address of a `PyModuleDef`, whose module gets all that the extension's has."""
    own = load_described(library).publish()

    @ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object)  # type: ignore[untyped-decorator]
    def fill(module: ModuleType) -> int:
        vars(module).update(vars(own) | {"__file__": os.fsdecode(library)})
        return 0

    py_mod_exec = 2
    slots = (ctypes.c_void_p * 4)(py_mod_exec, ctypes.cast(fill, ctypes.c_void_p))
    name = ctypes.create_string_buffer(own.__name__.encode())
    # After the object's head come `m_init`, `m_index` and `m_copy`, and then `m_name`.
    words = [0] * (object.__basicsize__ // ctypes.sizeof(ctypes.c_void_p) + 3)
    words += [ctypes.addressof(name), 0, 0, 0, ctypes.addressof(slots), 0, 0, 0]
    definition = (ctypes.c_void_p * len(words))(*words)
    _kept.append((fill, slots, name, definition))
    return ctypes.addressof(definition)
