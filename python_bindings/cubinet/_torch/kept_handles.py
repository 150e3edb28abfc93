"""What becomes of `op = torch.ops.space.name` when a reload replaces that operator."""

import sys
from functools import partial
from typing import Any

from .._core.errors import Error

# torch's dispatcher may refer to one without owning it.
_retired: list[object] = []


def retire(packets: list[Any]) -> None:
    """torch finds an operator by its name at each call, so these would run the new code."""
    for packet in packets:
        overloads = [getattr(packet, name) for name in packet]
        for handle in (packet, *overloads):
            handle._op = partial(_refuse, str(handle), handle._op)
            _retired.append(handle)


def _refuse(name: str, new: Any, /, *args: object, **kwargs: object) -> object:
    # The dispatcher goes on giving a mode, such as `torch.compile`'s, the first object it saw.
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "__torch_dispatch__":
        frame = frame.f_back
    if frame:
        return new(*args, **kwargs)
    raise Error(
        f"this handle of {name} is from before its extension was loaded again.\n"
        f"Take it again, as torch.ops.{name}."
    )
