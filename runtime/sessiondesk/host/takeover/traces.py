"""Before agents get the browser back, everything of the person's visit goes but the login to the site."""

import json
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from sessiondesk.host.cdp import CdpError
from sessiondesk.host.login import BLANK_PATH, NO_LEASE
from sessiondesk.host.takeover.places import Place, evaluate, until
from sessiondesk.host.takeover.stage import Stage
from sessiondesk.host.windows import Window, web_address

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

STORAGE = "local_storage,indexeddb,cache_storage,service_workers,file_systems"
FORGET = """for (const [key, value] of Object.entries(localStorage))
  if ({}.some((secret) => (key + value).includes(secret))) localStorage.removeItem(key)"""
SCRATCH = "document.designMode = 'on'; document.body.textContent = '-'"


async def sweep(session: "HostedSession", stage: Stage) -> Place | None:
    """Returns where the person has got to, if that is somewhere new on the site."""
    browser = session.browser
    for window in stage.windows:
        await stage.note_secrets(window)
    reached = await _reached(session, stage)
    await stage.close()
    if not stage.visited:
        return None
    scratch = await browser.windows.open(NO_LEASE)
    await until(lambda: scratch.session, 5)
    for clear in (_other_sites, _clipboard, _stored_secrets):
        with suppress(CdpError):
            await clear(session, stage, scratch)
    browser.cdp.post("Target.closeTarget", {"targetId": scratch.id})
    return reached


async def _reached(session: "HostedSession", stage: Stage) -> Place | None:
    """Without the query and fragment, which can hold a code."""
    for window in stage.windows[::-1]:
        if window.address and session.spec.site.covers(window.address):
            url = window.address.origin + window.address.path
            if window.address == web_address(stage.start.url):
                url = stage.start.url
            elif _holds_secret(stage, url):
                url = window.address.origin
            stored = (await Place.of(session.browser.cdp, window)).storage
            return Place(url, [entry for entry in stored if not _holds_secret(stage, "".join(entry))])
    return None


async def _other_sites(session: "HostedSession", stage: Stage, scratch: Window) -> None:
    send, site = partial(session.browser.cdp.send, session=scratch.session), session.spec.site
    await session.providers.forget_others()
    await send("Network.clearBrowserCache")
    if not site.recipe.get("keep_provider_cookies"):
        for origin in {each.origin for each in stage.visited if not site.covers(each)}:
            await send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": STORAGE})


async def _clipboard(session: "HostedSession", stage: Stage, scratch: Window) -> None:
    """A page's own Copy button can have filled it, and so can selecting text. An agent can paste."""
    send = partial(session.browser.cdp.send, session=scratch.session)
    await send("Emulation.setFocusEmulationEnabled", {"enabled": True})
    await send("Runtime.evaluate", {"expression": SCRATCH})
    await send("Input.dispatchKeyEvent", {"type": "keyDown", "commands": ["selectAll", "copy"]})


async def _stored_secrets(session: "HostedSession", stage: Stage, scratch: Window) -> None:
    """Some sign-in pages keep the password in storage between their steps."""
    cdp, origins = session.browser.cdp, {each.origin for each in stage.visited if session.spec.site.covers(each)}
    await cdp.send("Network.enable", session=scratch.session)
    await cdp.send("Network.setBypassServiceWorker", {"bypass": True}, scratch.session)
    for origin in origins if stage.secrets else ():
        await Place(origin + BLANK_PATH).open_in(cdp, scratch)
        await until(lambda: scratch.world, 1)
        await evaluate(cdp, scratch, FORGET.format(json.dumps(_spellings(stage))))


def _holds_secret(stage: Stage, text: str) -> bool:
    return any(secret in text for secret in _spellings(stage))


def _spellings(stage: Stage) -> list[str]:
    spellings = ((each, json.dumps(each, ensure_ascii=False)[1:-1], quote(each, safe="")) for each in stage.secrets)
    return list(set().union(*spellings))
