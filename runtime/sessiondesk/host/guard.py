"""Where a hosted browser may connect. Names are resolved here, once, so that DNS cannot change its answer later."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from sessiondesk.addresses import Address
from sessiondesk.host.work import SiteSpec

Ip = IPv4Address | IPv6Address

NAT64 = ip_network("64:ff9b::/96")
# Cloud metadata services that lie outside the link-local ranges.
METADATA = {ip_address("100.100.100.200"), ip_address("fd00:ec2::254"), ip_address("168.63.129.16")}


@dataclass(frozen=True)
class Guard:
    """`names` and `endpoints` are the desk's and the host's own, which no registration opens."""

    names: frozenset[tuple[str, int]]
    endpoints: frozenset[tuple[Ip, int]]

    @classmethod
    async def protecting(cls, urls: Iterable[str]) -> "Guard":
        names = frozenset((address.host, address.port) for address in map(Address.parse, urls))
        return cls(names, frozenset([(ip, port) for host, port in names for ip in await resolve(host)]))

    async def route(self, site: SiteSpec, host: str, port: int) -> list[Ip]:
        """The addresses that may be tried: none if the destination is out of bounds."""
        if (host.removesuffix("."), port) in self.names:
            return []
        private = site.registered and _belongs_to(site, host, port)
        return [ip for ip in await resolve(host) if self.permits(ip, port, private=private)]

    def permits(self, ip: Ip, port: int, *, private: bool) -> bool:
        ip = _unwrapped(ip)
        if ip.is_link_local or ip.is_multicast or ip.is_unspecified or ip in METADATA:
            return False
        # Unrelated sites share public addresses, so there the desk is known by its name alone.
        return ip.is_global or (private and not self._is_own(ip, port))

    def _is_own(self, ip: Ip, port: int) -> bool:
        return any(port == at and (ip == own or (ip.is_loopback and own.is_loopback)) for own, at in self.endpoints)


async def resolve(host: str) -> list[Ip]:
    if host == "localhost" or host.endswith(".localhost"):  # Browsers never ask DNS for these.
        return [ip_address("127.0.0.1"), ip_address("::1")]
    with suppress(ValueError):
        return [ip_address(host)]
    try:
        # uvloop's own look-up has four threads, which a few slow names would take from every session.
        found = await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [ip_address(entry[4][0]) for entry in found]


def _belongs_to(site: SiteSpec, host: str, port: int) -> bool:
    addresses = [Address(scheme, host, port) for scheme in ("http", "https")]
    return any(site.covers(address) or site.names_provider(address) for address in addresses)


def _unwrapped(ip: Ip) -> Ip:
    if isinstance(ip, IPv4Address):
        return ip
    return IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
