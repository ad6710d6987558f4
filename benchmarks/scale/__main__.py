"""Every page, endpoint, client call, MCP tool and command, as one desk grows. It prints Markdown."""

import argparse
import asyncio
import json
import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import django
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import sessiondesk
from benchmarks.desk import Desk, add_database_option, databases, running_desk
from benchmarks.scale import api, clients, pages
from benchmarks.scale.commands import run_commands
from benchmarks.scale.meter import Meter, Step
from benchmarks.scale.report import Measured, report


def journeys(desk: Desk, stack: ExitStack) -> dict[str, list[Callable[[Step], None]]]:
    script, approve = desk.management_key(), desk.person.approve
    host_key = json.loads(desk.server.run("host-key", "Benchmark").stdout)["host_key"]
    no_browser = f"ws://127.0.0.1:{stack.enter_context(socket.create_server(('127.0.0.1', 0))).getsockname()[1]}"
    env = {"SESSIONDESK_URL": desk.url, "SESSIONDESK_KEY": desk.key}
    mcp = Client(StdioServerParameters(command=desk.server.command, args=["mcp"], env=env))
    portal, loop = stack.enter_context(start_blocking_portal()), stack.enter_context(asyncio.Runner()).get_loop()
    stack.enter_context(portal.wrap_async_context_manager(mcp))
    blocking, awaited = sessiondesk.Desk(desk.url, desk.key), sessiondesk.AsyncDesk(desk.url, desk.key)
    return {
        "Pages": [partial(pages.open_pages, desk, pages=pages.find_pages(desk)), partial(pages.send_forms, desk)],
        "API": [
            partial(api.as_an_agent, desk, management_key=script),
            partial(api.as_a_host, desk, host_key=host_key, address=no_browser),
        ],
        "Desk": [partial(clients.with_client, blocking, lambda result: result, approve=approve)],
        "AsyncDesk": [partial(clients.with_client, awaited, loop.run_until_complete, approve=approve)],
        "MCP": [partial(clients.over_mcp, partial(portal.call, mcp.call_tool), approve=approve)],
        "Commands": [partial(run_commands, desk, management_key=script)],
    }


def measure(desk: Desk, rounds: int) -> Measured:
    with ExitStack() as stack:
        meter = Meter(stack.enter_context(desk.server.log.open()))
        for interface, parts in journeys(desk, stack).items():
            for journey in parts * (1 if interface == "Commands" else rounds):
                journey(partial(meter.step, interface))
    return Measured(meter.runs, meter.routes, desk.megabytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--sessions", type=int, nargs="+", default=[100, 10_000, 1_000_000])
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    results: dict[tuple[str, int], Measured] = {}
    with tempfile.TemporaryDirectory() as settings_folder:
        os.environ.update(SESSIONDESK_DATA_DIR=settings_folder, DJANGO_SETTINGS_MODULE="dashboard.settings")
        django.setup()  # For the URL map.
        for name, new_database in databases(options.database):
            with (
                tempfile.TemporaryDirectory() as folder,
                running_desk(Path(folder), database_url=new_database(), log_level="info") as desk,
            ):
                for size in options.sessions:
                    desk.grow_to(size, history=True)
                    results[name, size] = measure(desk, options.rounds)
        print(report(results))


if __name__ == "__main__":
    main()
