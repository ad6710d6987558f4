"""The doctor against `jq -c .` on the same log, and against itself on a tenth of it."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

CALLS_PER_SESSION = 20
SESSIONS_AT_ONCE = 50
DOCTOR = [sys.executable, "-c", "import sys; from sessiondesk.commands.doctor import main; exit(main(sys.argv[1:]))"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def records(count: int, leaky: bool) -> Iterator[dict[str, object]]:
    """Interleaved sessions that write one call in four. In a leaky log, one read in a hundred is too wide."""
    rng = random.Random(0)
    written: list[list[str]] = []
    for number in range(count):
        batch, position = divmod(number, SESSIONS_AT_ONCE * CALLS_PER_SESSION)
        turn, lane = divmod(position, SESSIONS_AT_ONCE)
        if position == 0:
            written = [[] for _ in range(SESSIONS_AT_ONCE)]
        op, scope = "read" if turn % 4 else "write", "session"
        if op == "write":
            written[lane].append(f"msg-{number:08}")
        elif leaky and rng.random() < 0.01:
            scope = "tenant"
        yield {
            "ts": f"2026-01-02T10:{number // 60 % 60:02}:{number % 60:02}Z",
            "req_id": f"req-{number:08}",
            "tenant_id": "acme",
            "agent_id": f"agent-{lane % 7}",
            "session_id": f"session-{batch:05}-{lane:02}",
            "op": op,
            "scope": scope,
            "hit_msg_ids": written[lane - (scope == "tenant")][-1 if op == "write" else -3 :],
        }


def cost(command: list[str], expected_exit: int) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_exit:
        raise SystemExit(f"{command[0]} exited with {os.waitstatus_to_exitcode(status)}, not {expected_exit}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def compare(folder: Path, lines: int, rounds: int, leaky: bool) -> None:
    whole, tenth = folder / "whole.log", folder / "tenth.log"
    for path, count in ((whole, lines), (tenth, lines // 10)):
        with path.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records(count, leaky))
    commands = [(["jq", "-c", ".", str(whole)], 0), ([*DOCTOR, str(whole)], leaky), ([*DOCTOR, str(tenth)], leaky)]
    runs = [[cost(*command) for command in commands] for _ in range(rounds)]
    jq, doctor, small = (Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True))
    print(
        f"{'leaky' if leaky else 'clean'} log, {lines:,} lines: {doctor.seconds:.1f} s, {doctor.megabytes:.0f} MB; "
        f"{doctor.seconds / jq.seconds:.2f}x the time of jq (at most 2x); against a tenth of the lines, "
        f"{doctor.seconds / small.seconds:.1f}x the time and {doctor.megabytes / small.megabytes:.1f}x the memory"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for leaky in (False, True):
            compare(Path(folder), options.lines, options.rounds, leaky)


if __name__ == "__main__":
    main()
