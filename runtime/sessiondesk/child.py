"""Runs a command as if nothing stood between it and its caller: same streams, same signals, same exit status."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping

ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
PASSED_ON = (*ENDING, signal.SIGUSR1, signal.SIGUSR2)
TYPED = (signal.SIGINT, signal.SIGQUIT)


def exit_on_signals() -> None:
    """Turn an ending signal into an exception, so that `with` blocks still clean up."""
    for number in _heeded(ENDING):
        signal.signal(number, lambda number, frame: sys.exit(128 + number))


def run(command: list[str], environment: Mapping[str, str]) -> int:
    """The exit status, as a shell gives it. Signals stay harmless afterwards, while the caller cleans up."""
    early: list[int] = []
    for number in _heeded(PASSED_ON):
        signal.signal(number, lambda number, frame: early.append(number))
    process = subprocess.Popen(command, env=environment, close_fds=False)
    for number in _heeded(PASSED_ON):
        signal.signal(number, lambda number, frame: _pass_on(process, number))
    for missed in early:
        process.send_signal(missed)
    # Not one blocking wait: a signal that lands on the heartbeat's thread would not interrupt it, and be held up.
    while (status := process.poll()) is None:
        time.sleep(0.02)
    return status if status >= 0 else 128 - status


def _heeded(numbers: tuple[signal.Signals, ...]) -> list[signal.Signals]:
    """A signal that the caller ignores, as `nohup` does, stays ignored here and in the command."""
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def _pass_on(process: "subprocess.Popen[bytes]", number: int) -> None:
    # A terminal sends Ctrl-C to both of us, and many programs take a second one as "stop without cleaning up".
    if not (number in TYPED and _in_foreground()):
        process.send_signal(number)


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False
