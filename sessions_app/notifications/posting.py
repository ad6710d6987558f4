"""Posts to a webhook's address, and to nowhere that the operator has not opened."""

import asyncio
import base64
import hmac
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache

import httpx
from django.conf import settings
from django.utils.translation import gettext_noop

from sessiondesk.addresses import Address
from sessiondesk.host.guard import Guard, Ip, resolve
from sessions_app.notifications.deliveries import Undelivered

TIME_LIMIT = 15
NOT_ALLOWED = gettext_noop(
    "A webhook must use https and a public address, unless the operator lists it in SESSIONDESK_WEBHOOK_NETWORKS."
)

_trust = cache(httpx.create_ssl_context)


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """As the Standard Webhooks specification has them."""
    now = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}


def permits(address: Address, ip: Ip) -> bool:
    listed = any(ip in network for network in settings.WEBHOOK_NETWORKS)
    reachable = Guard(frozenset(), frozenset()).permits(ip, address.port, private=listed)
    return reachable and (listed or address.scheme == "https")


def post(url: str, body: bytes, headers: dict[str, str]) -> int:
    """The reply's status. Its body is never read, and a redirect is never followed."""
    try:
        # One limit for the whole exchange: a limit on each read would let a receiver drip its reply for ever.
        return asyncio.run(asyncio.wait_for(_post(Address.parse(url), body, headers), TIME_LIMIT))
    except TimeoutError:
        raise Undelivered(gettext_noop("The receiver did not answer in time.")) from None
    except httpx.HTTPError:
        raise Undelivered(gettext_noop("The connection broke before the receiver had answered.")) from None


async def _post(address: Address, body: bytes, headers: dict[str, str]) -> int:
    found = await resolve(address.host)
    if not found:
        raise Undelivered(gettext_noop("The receiver's name was not found."))
    allowed = [ip for ip in found if permits(address, ip)]
    if not allowed:
        raise Undelivered(NOT_ALLOWED)
    for ip in dict.fromkeys(allowed):
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await _post_to(ip, address, body, headers)
    raise Undelivered(gettext_noop("The receiver could not be reached, or its certificate is not trusted."))


async def _post_to(ip: Ip, address: Address, body: bytes, headers: dict[str, str]) -> int:
    """Connect to the very address that was checked. Asked a second time, DNS could answer with another."""
    url = replace(address, host=str(ip)).url
    headers = headers | {"Host": address.origin.partition("://")[2], "Content-Type": "application/json"}
    options = {"content": body, "headers": headers, "extensions": {"sni_hostname": address.host}}
    async with (
        httpx.AsyncClient(verify=_trust(), trust_env=False, timeout=httpx.Timeout(None, connect=5)) as client,
        client.stream("POST", url, **options) as reply,  # type: ignore[arg-type]
    ):
        return reply.status_code
