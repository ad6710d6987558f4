"""Try Session Desk: a sandbox desk, a shop, and scripted agents that work in the shop. Ctrl-C stops them all."""

import argparse
import asyncio
import secrets
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .agents import SCRIPTS, Agent, say
from .sandbox import OWNER, Sandbox
from .shop import Shop
from .shop.store import BUYER, Write

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
WELCOME = """
  Open       {desk}/
  E-mail     {owner}
  Password   {password}

Two agents are at work with shop logins that were handed to them, and one is about to be denied.
Two more need your approval to sign in. Nothing approves for you.

The shop is at {shop} ({buyer}, {shop_password}).
The sandbox's data is in {folder}. Ctrl-C ends every session and deletes it.
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m demo", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="the desk's port; default: any free one")
    parser.add_argument("--reported", action="store_true", help="use no hosted browsers, even where Chromium is found")
    parser.add_argument("--pace", type=float, default=3, metavar="SECONDS", help="the pause between steps; default: 3")
    options = parser.parse_args()
    print("Setting up a sandbox...", flush=True)
    with TemporaryDirectory(prefix="sessiondesk-demo-") as folder, Shop(secrets.token_urlsafe(9)) as shop:
        run(Sandbox(Path(folder)), shop, port=options.port, hosted=not options.reported, pace=options.pace)
    print("Stopped, and the sandbox is deleted.")


def run(sandbox: Sandbox, shop: Shop, *, port: int, hosted: bool, pace: float) -> None:
    with sandbox.serving(port) as url:
        with ThreadPoolExecutor() as pool:
            keys = dict(zip(SCRIPTS, pool.map(sandbox.new_agent, SCRIPTS), strict=True))
        sandbox.add_site(shop.url, shop.recipe_text)
        desk = {"desk": url, "owner": OWNER, "password": sandbox.password, "folder": sandbox.folder}
        site = {"shop": shop.url, "buyer": BUYER, "shop_password": shop.store.accounts[BUYER].password}
        print(WELCOME.format(**desk, **site), flush=True)
        shop.store.on_write = announce
        asyncio.run(work([Agent(name, url, key, shop, hosted=hosted, pace=pace) for name, key in keys.items()]))


def announce(write: Write) -> None:
    order = f", order {write.details['order']}" if "order" in write.details else ""
    say("The shop", f"recorded {write.kind} for {write.company}{order}")


async def work(agents: list[Agent]) -> None:
    stop = asyncio.Event()
    for number in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with asyncio.TaskGroup() as group:
        working = [group.create_task(agent.repeat(SCRIPTS[agent.name])) for agent in agents]
        await stop.wait()
        print("\nSigning out...", flush=True)
        for each in working:
            each.cancel()


if __name__ == "__main__":
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        main()
