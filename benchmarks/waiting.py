"""What 1,000 agents in long polls cost the others, and how soon one of them hears of its approval."""

import argparse
import asyncio
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.desk import SITE, Desk, add_database_option, databases, running_desk
from benchmarks.load import Load, bearers

PER_TASK = 20


@dataclass
class Waiting:
    lost: float  # The share of whoami's throughput.
    woken_ms: float  # From the person's click to the agent's reply.


def measure_waiting(desk: Desk, whoami: Load, *, rounds: int, seconds: int) -> Waiting:
    asked = [(token, action) for token in desk.tokens for action in _ask(desk, token)]
    idle, crowded, woken = [], [], []
    for _ in range(rounds):
        idle.append(whoami.run(seconds))
        rate, delays = asyncio.run(_crowd(desk, asked, whoami, seconds))
        crowded.append(rate)
        woken += delays
        asked = asked[len(delays) :]
    # Each round against its own idle half, since the machine's speed drifts by more than the effect.
    kept = statistics.median(with_them / without for with_them, without in zip(crowded, idle, strict=True))
    return Waiting(1 - kept, statistics.median(woken) * 1000)


def _ask(desk: Desk, token: str) -> list[str]:
    with desk.server.api(token) as api:
        body = {"kind": "place_order", "url": SITE, "context": api.get("/whoami").json()["context"]}
        return [api.post("/actions", json=body | {"object": f"{token[-8:]} {n}"}).json()["id"] for n in range(PER_TASK)]


async def _crowd(desk: Desk, asked: list[tuple[str, str]], whoami: Load, seconds: int) -> tuple[float, list[float]]:
    polls = []
    for index, (token, action) in enumerate(asked):
        # Real agents do not start together, so their polls run out, and are sent again, at an even rate.
        polls.append(asyncio.create_task(_poll(desk, token, action, first_wait=3 + index * 60 / len(asked))))
        await asyncio.sleep(0.003)
    await asyncio.sleep(1)
    rate, delays = await asyncio.to_thread(whoami.run, seconds), []
    for (_, action), poll in zip(asked[:3], polls, strict=False):
        clicked = time.perf_counter()
        await asyncio.to_thread(desk.person.approve, action)
        delays.append(await poll - clicked)
    assert not any(poll.done() for poll in polls[3:])
    return rate, delays


async def _poll(desk: Desk, token: str, action: str, first_wait: float) -> float:
    reader, writer = await asyncio.open_connection("127.0.0.1", desk.server.port)
    try:
        for wait in (first_wait, 60, 60):
            request = f"GET /api/v1/actions/{action}?wait={wait} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            writer.write(f"{request}Authorization: Bearer {token}\r\n\r\n".encode())
            if b'"state":"awaiting_approval"' not in await reader.readuntil(b"}"):
                return time.perf_counter()
        raise TimeoutError
    finally:
        writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    for name, new_database in databases(options.database):
        with tempfile.TemporaryDirectory() as folder, running_desk(Path(folder), database_url=new_database()) as desk:
            desk.grow_to(100_000)
            whoami = Load(f"{desk.url}/api/v1/whoami", bearers(desk.tokens), "context")
            waiting = measure_waiting(desk, whoami, rounds=options.rounds, seconds=3)
            print(f"{name}: {waiting.lost:.1%} of whoami's throughput lost, woken in {waiting.woken_ms:.0f} ms")


if __name__ == "__main__":
    main()
