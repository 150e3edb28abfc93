"""What the C++ side asks about other packages and their objects. It imports none of them."""

import numbers
import os
import sys
from typing import Any

from .errors import ArgumentError

_PROTOCOLS = ("__dlpack_c_exchange_api__", "__cuda_array_interface__", "__dlpack__")


def package_dirs() -> list[str]:
    """The folders that may hold NVIDIA's packages, starting with the one that holds torch."""
    folders = [
        entry if entry.startswith("/") else os.path.abspath(entry)
        for entry in sys.path
        if isinstance(entry, str)
    ]
    torch_file = getattr(sys.modules.get("torch"), "__file__", None)
    if torch_file:
        return list(dict.fromkeys([os.path.dirname(os.path.dirname(torch_file)), *folders]))
    return sorted(folders, key=lambda folder: not os.path.isdir(os.path.join(folder, "torch")))


def examine(example: object) -> tuple[str, bool, bool, bool, bool]:
    """For a type: its framework, if it is torch's, its two Python protocols, if it is CuPy's."""
    kind = type(example)
    speakers = [base for base in kind.__mro__ if any(name in vars(base) for name in _PROTOCOLS)]
    framework = (speakers[-1] if speakers else kind).__module__.partition(".")[0]
    torch = sys.modules.get("torch")
    is_torch = torch is not None and isinstance(example, torch.Tensor)
    own = getattr(example, "__dict__", {})
    has_interface, has_dlpack = (hasattr(kind, name) or name in own for name in _PROTOCOLS[1:])
    is_cupy = kind is getattr(sys.modules.get("cupy"), "ndarray", None)
    return framework, is_torch, has_interface, has_dlpack, is_cupy


def cupy_dtype_name(array: Any) -> str | None:
    is_plain = array.dtype.isbuiltin and hasattr(array, "_c_contiguous")
    return str(array.dtype.name) if is_plain else None


def bytes_of(struct: Any) -> bytes | None:
    """Of a buffer, or of cuda-bindings' `CUtensorMap`."""
    if type(struct).__name__.startswith("CUtensorMap") and hasattr(struct, "getPtr"):
        import ctypes

        return ctypes.string_at(struct.getPtr(), 128)
    try:
        return memoryview(struct).tobytes()
    except (TypeError, ValueError, BufferError):
        return None


def tracer_keys() -> list[int]:
    """Those of torch's dispatcher, one of which is on while it is traced."""
    torch = sys.modules["torch"]._C
    return [int(torch._dispatch_key_parse(name)) for name in ("Tracer", "Python", "PreDispatch")]


def active_tracer() -> str | None:
    torch = sys.modules["torch"]
    # It records an autograd function whole, and that is where forward-mode gradients are off.
    if torch._C._get_tracing_state() and (
        torch._C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled()
    ):
        return "torch.jit.trace"
    proxies = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return "make_fx" if proxies and proxies.get_innermost_proxy_mode() else None


def runs_backward_for_main() -> bool:
    """Whether this is a thread of autograd's, with the main one asleep and open to Ctrl-C."""
    torch = sys.modules.get("torch._C")
    if torch is None or torch._current_graph_task_id() == -1:
        return False
    import signal
    import threading

    main = sys._current_frames().get(threading.main_thread().ident or 0)
    return (
        isinstance(threading.current_thread(), threading._DummyThread)
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        and main is not None
        and main.f_globals.get("__name__", "").startswith("torch.autograd")
    )


def torch_handle(tensor: Any) -> int | None:
    """What the `at::Tensor` inside it points to, unless it only poses as one of torch's."""
    torch = sys.modules["torch"]
    if not issubclass(type(tensor), torch.Tensor):
        return None
    with torch._C.DisableTorchFunction():
        return int(tensor._cdata)


def torch_module_file() -> bytes:
    return os.fsencode(getattr(sys.modules["torch"]._C, "__file__", "torch._C"))


def export_dlpack(tensor: Any, is_torch: bool, stream: int) -> object:
    """A DLPack capsule whose data is ready on `stream`."""
    if is_torch:
        torch, tensor = sys.modules["torch"], tensor.detach()
        # This is an older torch, whose DLPack has no float8. The caller asks `dtype_name`.
        plain = tensor.view(torch.uint8) if "float8" in dtype_name(tensor) else tensor
        return torch.utils.dlpack.to_dlpack(plain)
    on_gpu = tensor.__dlpack_device__()[0] in (2, 13)
    # DLPack's name for the default stream is 1.
    keywords = {"stream": stream or 1} if on_gpu else {}
    try:
        return tensor.__dlpack__(max_version=(1, 0), **keywords)
    except TypeError:
        return tensor.__dlpack__(**keywords)


def dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).rpartition(".")[2]


def torch_stream(device: int) -> int:
    return int(sys.modules["torch"]._C._cuda_getCurrentRawStream(device))


def torch_position() -> tuple[int, int] | None:
    """torch's current device and stream, if it has started CUDA."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda is None or not cuda.is_initialized():
        return None
    device = cuda.current_device()
    return device, torch_stream(device)


def checked_address(value: object) -> int:
    address = plain_number(value)
    if isinstance(address, int) and not isinstance(value, bool) and 0 <= address < 2**64:
        return address
    raise ArgumentError(
        f"{value!r:.40} is not an address.\nPass a tensor, or an integer from 0 to 2**64 - 1."
    )


def stream_handle(stream: Any) -> int:
    for attribute in ("cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute))
    if hasattr(stream, "__cuda_stream__"):
        described = stream.__cuda_stream__
        return int((described() if callable(described) else described)[1])
    if isinstance(stream, numbers.Integral) and not isinstance(stream, bool):
        return checked_address(stream)
    raise ArgumentError(
        f"stream is a {type(stream).__name__}.\nPass a stream object, or its handle as an integer."
    )


def plain_number(value: Any) -> int | float | None:
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, numpy.bool_):
        return int(value)
    return None
