"""The host that `sessiondesk serve` starts. Its options come on standard input, and it stops when that closes."""

import asyncio
import json
import socket
import sys

import uvloop

from sessiondesk.host.desk import DeskError
from sessiondesk.host.options import Options
from sessiondesk.host.service import Host


async def run() -> None:
    given = json.loads(sys.stdin.readline())
    host, loop = Host(Options(**given["options"])), asyncio.get_running_loop()

    def parent_gone() -> None:
        loop.remove_reader(sys.stdin)
        host.stopping.set()

    loop.add_reader(sys.stdin, parent_gone)
    await host.run(socket.socket(fileno=given["listener"]))


if __name__ == "__main__":
    try:
        uvloop.run(run())
    except DeskError as error:
        sys.exit(f"The browser host has stopped: {error}")
