"""What each agent does. The pauses are there so that a person can watch."""

import asyncio
from collections.abc import Iterable
from itertools import cycle

from demo.shop.store import PRODUCTS
from sessiondesk import errors

from .agent import Script
from .login import Login
from .windows import Window

Account = dict[str, str]


async def sign_in(login: Login, account: Account) -> Window:
    window = await login.window("main")
    await window.open("/login")
    async with login.action("sign_in", window, "/login", object=f"shop account {account['email']}", reversible=True):
        await window.submit("sign-in", account)
    return window


async def handed_over(login: Login, account: Account) -> Window:
    """Stands for a login that the person made and gave to the agent, which a reported session can start with."""
    window = await login.window("main")
    await window.open("/login")
    await window.submit("sign-in", account)
    return window


async def browse(login: Login, window: Window, kind: str, paths: Iterable[str]) -> None:
    for path in paths:
        await window.open(path, kind)
        await login.pause()


async def compare_prices(login: Login, account: Account) -> None:
    await browse(login, await handed_over(login, account), "compare", [f"/products/{sku}" for sku in PRODUCTS] * 2)


async def change_password(login: Login, account: Account) -> None:
    window = await handed_over(login, account)
    await browse(login, window, "view_page", ["/account", "/account/password"])
    fields = {"current_password": account["password"], "new_password": "chosen by an agent"}
    try:
        # It calls this filling in a form. The gate goes by what the request shows.
        async with login.action("fill_form", window, "/account/password", fields=list(fields)):
            await window.submit("change", fields)
    except errors.Denied as denied:
        login.say(f"was denied a password change. It is yours to do: {denied.handover_url}")
        await denied.action.wait_for_manual_flow()


async def reorder_paper(login: Login, account: Account) -> None:
    window = await sign_in(login, account)
    await window.open("/checkout?sku=paper")
    details = {"object": "1 box of printer paper", "amount": f"EUR {PRODUCTS['paper'].price}", "reversible": False}
    async with login.action("place_order", window, "/checkout", **details):
        await window.submit("buy", {"reference": login.lease.task.trace_id[:8]})
    await browse(login, window, "check_status", ["/orders"])


async def add_note(login: Login, name: str, order: str, note: str) -> None:
    window = await login.window(name)
    await window.open(f"/orders/{order}")
    details = {"object": f"order {order}", "amount": f'Note: "{note}"', "reversible": True}
    async with login.action("change_booking", window, f"/orders/{order}/edit", **details):
        await login.pause(4)  # Long enough to see the other write to this order wait its turn.
        await window.submit("save", {"note": note})


async def review_orders(login: Login, account: Account) -> None:
    """Six windows on one login: three read side by side, two write to one order, and one writes to another."""
    readers = [await sign_in(login, account), await login.window("catalogue"), await login.window("delivery")]
    reads = [("read_list", "/orders"), ("compare", "/"), ("check_status", "/orders/1001")]
    async with asyncio.TaskGroup() as group:
        reading = [
            group.create_task(browse(login, window, kind, cycle([path])))
            for window, (kind, path) in zip(readers, reads, strict=True)
        ]
        await asyncio.wait(
            [
                group.create_task(add_note(login, "first note", "1001", "Deliver after 2 pm")),
                group.create_task(add_note(login, "second note", "1001", "Leave at reception")),
                group.create_task(add_note(login, "other order", "1002", "Ring the bell")),
            ]
        )
        for reader in reading:
            reader.cancel()


COMPANY = {"site_tenant": "a-company"}
SCRIPTS = {
    "Price watcher": Script("Compare supply prices", compare_prices, {"identity": "research"}, rest_seconds=5),
    "Account helper": Script("Tidy up the shop account", change_password, {"identity": "personal"}),
    "Buyer": Script(
        "Reorder printer paper",
        reorder_paper,
        {"identity": "work", "may": ["place_order"], **COMPANY},
        prefers_hosted=True,
    ),
    "Order clerk": Script(
        "Review this week's orders",
        review_orders,
        {"identity": "purchasing", "mode": "shared", "may": ["change_booking"], **COMPANY},
        prefers_hosted=True,
    ),
}
