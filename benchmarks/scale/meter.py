"""Times each step, and counts its queries from the server's own request log."""

import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import TextIO

Step = Callable[[str], AbstractContextManager[None]]


@dataclass
class Runs:
    seconds: list[float] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)

    @property
    def milliseconds(self) -> float:
        return statistics.median(self.seconds) * 1000

    @property
    def queries(self) -> int:
        return statistics.median_low(self.counts)


class Meter:
    def __init__(self, log: TextIO) -> None:
        self.log = log
        self.runs: defaultdict[tuple[str, str], Runs] = defaultdict(Runs)
        self.routes: set[str] = set()

    @contextmanager
    def step(self, interface: str, name: str) -> Iterator[None]:
        self.log.read()
        began = time.perf_counter()
        yield
        runs = self.runs[interface, name]
        runs.seconds.append(time.perf_counter() - began)
        requests = [line for line in map(json.loads, self.log) if "route" in line]
        runs.counts.append(sum(line["queries"] for line in requests))
        self.routes.update(line["route"] for line in requests)
