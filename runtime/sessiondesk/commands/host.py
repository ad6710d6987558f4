"""Run browsers for a desk's hosted sessions."""

import argparse
import re
import socket
from importlib.util import find_spec

from sessiondesk.commands._remote import parser_for, reporting_errors, say
from sessiondesk.errors import NotConfigured
from sessiondesk.host.options import DEFAULT_CAPACITY, Options


def main(argv: list[str]) -> int:
    parser = parser_for("host", __doc__)
    parser.add_argument("--bind", default="127.0.0.1", metavar="ADDRESS", help="default: loopback only")
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--public-url", metavar="URL", help="where agents and the desk reach it, if not --bind")
    parser.add_argument("--capacity", type=int, default=DEFAULT_CAPACITY, metavar="N", help="browsers at one time")
    given = parser.parse_args(argv)
    return reporting_errors(lambda: _host(given))


def _host(given: argparse.Namespace) -> int:
    if not all(map(find_spec, ["uvloop", "websockets"])):
        raise NotConfigured("This command needs the runtime's host extra.")
    import logging

    import uvloop

    from sessiondesk.client.settings import api_key, api_root
    from sessiondesk.host.chromium import find_chromium
    from sessiondesk.host.desk import DeskError
    from sessiondesk.host.service import Host

    if (chromium := find_chromium()) is None:
        raise NotConfigured("Chromium was not found. Install it, or set SESSIONDESK_CHROMIUM to its path.")
    desk_url, key, listener = api_root(given.url).removesuffix("/api/v1"), api_key(None), _listen(given)
    logging.basicConfig(format="sessiondesk: %(message)s")
    logging.getLogger("sessiondesk.host").setLevel(logging.INFO)
    try:
        uvloop.run(Host(Options(desk_url, key, _public_url(given, listener), given.capacity, chromium)).run(listener))
    except DeskError as error:
        say(f"{error} ({error.code})")
        return 1
    return 0


def _listen(given: argparse.Namespace) -> socket.socket:
    family = socket.AF_INET6 if ":" in given.bind else socket.AF_INET
    try:
        return socket.create_server((given.bind, given.port), family=family)
    except (OSError, OverflowError) as error:
        raise NotConfigured(f"Cannot listen on {given.bind}, port {given.port}: {error}.") from None


def _public_url(given: argparse.Namespace, listener: socket.socket) -> str:
    from sessiondesk.addresses import Address, AddressError

    if not given.public_url and given.bind in ("0.0.0.0", "::"):
        raise NotConfigured("With this --bind, give --public-url: the address by which agents reach this host.")
    host = f"[{given.bind}]" if ":" in given.bind else given.bind
    text = given.public_url or f"http://{host}:{listener.getsockname()[1]}"
    try:
        address = Address.parse(re.sub(r"(?i)^\s*ws(?=s?://)", "http", text))
    except AddressError as error:
        raise NotConfigured(f"--public-url: {error}") from None
    return "ws" + (address.origin + address.path).removeprefix("http").rstrip("/")
