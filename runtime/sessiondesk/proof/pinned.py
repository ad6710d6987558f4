"""A transport for a host or a desk, which must not be turned on addresses that only it can reach."""

import asyncio
import ssl
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address
from typing import Any

import httpx

from ..addresses import Address

Route = Callable[[str, int], Coroutine[Any, Any, Sequence[IPv4Address | IPv6Address]]]
MOST_TRIED = 3


class Pinned(httpx.HTTPTransport):
    """Connects only to the addresses that `route` gives, so DNS cannot answer differently after they were vetted."""

    def __init__(self, route: Route, verify: ssl.SSLContext | bool) -> None:
        super().__init__(verify=verify)
        self._route = route

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        address = Address.parse(str(request.url.copy_with(raw_path=b"/")))
        kept: dict[str, Any] = {"headers": request.headers, "stream": request.stream}
        kept["extensions"] = {**request.extensions, "sni_hostname": address.host}
        for ip in asyncio.run(self._route(address.host, address.port))[:MOST_TRIED]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return super().handle_request(
                    httpx.Request(request.method, request.url.copy_with(host=str(ip)), **kept)
                )
        raise httpx.ConnectError("No permitted address answered.")
