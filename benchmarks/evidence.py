"""Times the ingest of steps and the opening of a timeline, against a real `serve` on SQLite.

    python -m benchmarks.evidence [BATCHES]

On a busy machine the figure per second of the server's processor time is the steadier one.
"""

import http.client
import json
import os
import secrets
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from sessiondesk.evidence import capture
from tests.support.person import WebPerson
from tests.support.server import serving

SITE = "https://shop.example"
BATCH = 100
ROUNDS = 30


def batch(number: int) -> bytes:
    """As the client sends it: six windows, and a new page with a screen summary every fifth step."""
    steps = [
        {
            "window": f"tab {index % 6}",
            "kind": "click",
            "url": f"{SITE}/orders/{number * BATCH + index // 5}?view=full",
            "element": "button#save",
            "result": "ok",
            "screen": None if index % 5 else {"hash": secrets.token_hex(32), "links": 12, "buttons": 3},
        }
        for index in range(BATCH)
    ]
    return json.dumps({"steps": capture(steps)}).encode()


def ingest(server: Any, key: str, batches: int) -> tuple[str, float, float]:
    """A new task with this many batches. Returns its id, the seconds taken, and the server's processor seconds."""
    agent = server.api(key)
    task = agent.post("/tasks", json={"title": "Check the orders"}).json()["id"]
    token = agent.post(f"/tasks/{task}/leases", json={"site": SITE, "identity": "work"}).json()["token"]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    bodies, connection = (
        [batch(number) for number in range(batches)],
        http.client.HTTPConnection("127.0.0.1", server.port),
    )

    used, began = processor_seconds(server), time.perf_counter()
    for body in bodies:
        connection.request("POST", "/api/v1/steps", body, headers)
        assert json.load(connection.getresponse())["stored"] == BATCH
    return task, time.perf_counter() - began, processor_seconds(server) - used


def processor_seconds(server: Any) -> float:
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def opening_times(person: WebPerson, paths: list[str]) -> list[float]:
    def milliseconds(path: str) -> float:
        return float(person.http.get(path).raise_for_status().elapsed.total_seconds() * 1000)

    rounds = [[milliseconds(path) for path in paths] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    batches = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as folder, serving(folder, writes_per_minute=1_000_000) as server:
        key = server.bootstrap()
        short, long = (ingest(server, key, size)[0] for size in (1, 100))
        _, seconds, processor = ingest(server, key, batches)
        steps = batches * BATCH
        print(f"Ingest, one client:       {steps / seconds:8,.0f} steps a second (target 25,000)")
        print(f"  per processor second:   {steps / processor:8,.0f}")

        person = WebPerson(server.url)
        for name, query in (("start", ""), ("end", "?before=end")):
            few, many = opening_times(person, [f"/tasks/{task}/{query}" for task in (short, long)])
            print(
                f"Timeline at its {name + ':':7}{few:8.1f} ms with 100 steps, {many:.1f} with 10,000: {many / few:.2f}x"
            )


if __name__ == "__main__":
    main()
