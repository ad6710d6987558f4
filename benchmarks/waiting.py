"""What 1,000 agents in long polls cost the others, and how soon one of them hears of its approval."""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.desk import SITE, Desk, add_database_option, databases, running_desk
from benchmarks.load import Load, bearers
from sessiondesk.client.action import LONG_POLL

AGENTS = 1000
APPROVED_EACH_ROUND = 3
# A poll is also its task's heartbeat, which is written down only when the last one is this old.
SETTLE_SECONDS = 15

Asked = tuple[str, str]  # A lease's token, and its action's id.


def _ask(desk: Desk) -> Asked:
    token = desk.lease()
    headers = {"Authorization": f"Bearer {token}"}
    body = {"kind": "place_order", "url": SITE, "object": token[-8:]}
    context = desk.agent.get("/whoami", headers=headers).json()["context"]
    return token, desk.agent.post("/actions", headers=headers, json=body | {"context": context}).json()["id"]


async def _crowd(desk: Desk, asked: list[Asked], whoami: Load, seconds: int) -> tuple[float, list[float]]:
    """whoami's rate while the agents wait, and the times from a person's click to an agent's reply."""
    polls, measured_from = [], time.monotonic() + SETTLE_SECONDS + 2
    for index, (token, action) in enumerate(asked):
        # Real agents do not start together, so their polls run out, and are sent again, at an even rate.
        first_wait = measured_from + index * LONG_POLL / len(asked) - time.monotonic()
        polls.append(asyncio.create_task(_poll(desk, token, action, first_wait)))
        await asyncio.sleep(0.002)
    await asyncio.sleep(measured_from - time.monotonic())
    rate, delays = await asyncio.to_thread(whoami.run, seconds), []
    for (_, action), poll in zip(asked[:APPROVED_EACH_ROUND], polls, strict=False):
        clicked = time.perf_counter()
        await asyncio.to_thread(desk.person.approve, action)
        delays.append(await poll - clicked)
    assert not any(poll.done() for poll in polls[APPROVED_EACH_ROUND:])
    return rate, delays


async def _poll(desk: Desk, token: str, action: str, wait: float) -> float:
    reader, writer = await asyncio.open_connection("127.0.0.1", desk.server.port)
    try:
        while True:
            request = f"GET /api/v1/actions/{action}?wait={wait} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            writer.write(f"{request}Authorization: Bearer {token}\r\n\r\n".encode())
            if b'"state":"awaiting_approval"' not in await reader.readuntil(b"}"):
                return time.perf_counter()
            wait = LONG_POLL
    finally:
        writer.close()


def measure(desk: Desk, *, rounds: int, seconds: int = 3) -> str:
    whoami = Load(f"{desk.url}/api/v1/whoami", bearers(desk.tokens), "context")
    asked, lost, woken = [_ask(desk) for _ in range(AGENTS)], [], []
    for _ in range(rounds):
        crowded, delays = asyncio.run(_crowd(desk, asked, whoami, seconds))
        time.sleep(1)  # For the server to close their connections.
        # Each round against its own idle half, since the machine's speed drifts by more than the effect.
        lost.append(1 - crowded / whoami.run(seconds))
        woken += delays
        asked = asked[APPROVED_EACH_ROUND:] + [_ask(desk) for _ in range(APPROVED_EACH_ROUND)]
    spread = " ".join(f"{each:.0%}" for each in sorted(lost))
    return f"{statistics.median(lost):.1%} lost (rounds: {spread}), woken in {statistics.median(woken) * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    for name, new_database in databases(options.database):
        with tempfile.TemporaryDirectory() as folder, running_desk(Path(folder), database_url=new_database()) as desk:
            desk.grow_to(100_000)
            print(f"{name}: {measure(desk, rounds=options.rounds)}")


if __name__ == "__main__":
    main()
