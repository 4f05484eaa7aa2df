"""Compile loops with Numba, once for each version of this package."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

import numba
import platformdirs

# Numba's own cache would not notice a change to a function that is called from another file.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
CACHE = platformdirs.user_cache_path("vtbreview") / hashlib.sha256(_SOURCES).hexdigest()[:16]
numba.config.CACHE_DIR = str(CACHE)  # type: ignore[attr-defined]


def compiled[Function: Callable[..., object]](function: Function) -> Function:
    """Compiled code lets go of the interpreter's lock, so that a server answers while a scan runs in its process."""
    dispatcher = numba.njit(nogil=True, forceinline=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
