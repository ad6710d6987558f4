"""Throughput from wrk: one thread, eight connections, credentials in rotation."""

import json
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass, field

import httpx


@dataclass
class Load:
    url: str
    credentials: list[dict[str, str]]  # The headers of each request in turn.
    expect: str = ""  # Checked first, since some servers answer 200 to a caller whom they do not know.
    status: int = 200
    body: object = None
    rates: list[float] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return statistics.median(self.rates)

    def check(self) -> None:
        method = "POST" if self.body else "GET"
        reply = httpx.request(method, self.url, headers=self.credentials[-1], json=self.body, timeout=60)
        assert reply.status_code == self.status and self.expect in reply.text, (self.url, reply, reply.text[:300])

    def run(self, seconds: int) -> float:
        self.check()
        with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
            script.write(self._script())
            script.flush()
            command = ["wrk", "-t1", "-c8", f"-d{seconds}", "--timeout", "20", "-s", script.name, self.url]
            report = subprocess.check_output(command, text=True)
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        self.check()
        return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])

    def _script(self) -> str:
        tables = (",".join(f"[{name!r}]={value!r}" for name, value in each.items()) for each in self.credentials)
        method, body = ("POST", repr(json.dumps(self.body))) if self.body else ("GET", "nil")
        return f"""
            local requests, turn = {{{",".join(f"{{{table}}}" for table in tables)}}}, 0
            function init()
              for at, headers in ipairs(requests) do requests[at] = wrk.format("{method}", nil, headers, {body}) end
            end
            function request() turn = turn % #requests + 1; return requests[turn] end
        """


def interleave(loads: list[Load], *, rounds: int, seconds: int) -> None:
    """Every load in each round, so that a noisy moment does not fall on one side of a ratio."""
    for load in loads:
        load.run(1)
    for _ in range(rounds):
        for load in loads:
            load.rates.append(load.run(seconds))


def bearers(tokens: list[str]) -> list[dict[str, str]]:
    return [{"Authorization": f"Bearer {token}"} for token in tokens]
