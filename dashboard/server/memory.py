import ctypes
import gc
from contextlib import suppress

M_ARENA_MAX = -8


def settle_memory() -> None:
    """Call this once everything is loaded, and before any thread starts."""
    # glibc gives each thread a heap of its own, which costs a tenth of the memory and under the GIL gains nothing.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    # What is loaded by now stays for good, so the garbage collector need not go through it again and again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)
