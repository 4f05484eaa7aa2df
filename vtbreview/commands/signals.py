"""Let a command tidy up however it is asked to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Windows lacks SIGHUP, and only it has SIGBREAK.
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def ending_like_ctrl_c() -> Iterator[None]:
    """Raise `KeyboardInterrupt` at the first of these signals. One that is ignored, as under `nohup`, stays so."""
    handlers = {each: signal.getsignal(each) for each in ENDINGS if signal.getsignal(each) != signal.SIG_IGN}

    def interrupt(_number: int, _frame: FrameType | None) -> None:
        for each in handlers:  # a closing terminal signals twice, which would cut the tidying short
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for each in handlers:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
