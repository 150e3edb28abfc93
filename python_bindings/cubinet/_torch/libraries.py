"""A function that no source defines is the user's mistake, unless they link a library for it."""

import contextlib
import re
from collections.abc import Iterator

from .._core.errors import CompileError, UnsupportedError

_UNDEFINED = "is declared, but none of the sources defines it"
# The linker knows the names in these.
_KNOWN = (
    r"-l(c|m|dl|rt|pthread|gomp|stdc\+\+"
    r"|(c10|torch|cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|nccl|nv)\w*)"
)


@contextlib.contextmanager
def blamed_for_undefined(link_flags: list[object]) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        libraries = [
            word
            for word in " ".join(map(str, link_flags)).split()
            if re.match(r"-l|[^-].*\.(a|o|so|lib|obj)\b", word) and not re.fullmatch(_KNOWN, word)
        ]
        messages = [each.message for each in error.diagnostics]
        is_undefined = [message.endswith(_UNDEFINED) for message in messages]
        others = (each for each in messages if not each.endswith(_UNDEFINED))
        if not libraries or not any(is_undefined) or any("cubinet" not in each for each in others):
            raise
        raise UnsupportedError(
            f"{error}\nIf it is in {' or '.join(libraries)}, this is a gap in cubinet, "
            "which runs no machine code.",
            error.log,
            error.diagnostics,
        ) from None
