"""The badge on the site's pages, and the gate's notices above it."""

import json
from typing import TYPE_CHECKING

from sessiondesk.host.takeover.stage import PERSON
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

NOT_KNOWN = "not known"
MOST_NOTICES = 3


class Badge:
    def __init__(self, session: "HostedSession") -> None:
        self._session = session

    def text(self, window: Window | None = None) -> str:
        spec = self._session.spec
        on_site = window is not None and window.address is not None and spec.site.covers(window.address)
        tenant = self._session.login.tenant if on_site and window and window.settled else None
        environment = spec.site.recipe.get("environment") if on_site else None
        return (
            f"Current tenant: {tenant or NOT_KNOWN} | user: {spec.user} | "
            f"environment: {environment or NOT_KNOWN} | state: {_state(window, tenant)}"
        )

    def show(self, window: Window) -> None:
        if window.world is not None:
            # It is there for agents, and on a person's phone it would cover the form.
            lines = "" if window.lease == PERSON else self.text(window), "\n".join(window.notices.values())
            params = {"expression": f"show(...{json.dumps(lines)})", "contextId": window.world}
            self._session.browser.cdp.post("Runtime.evaluate", params, window.session)

    def show_all(self) -> None:
        for window in self._session.browser.windows:
            self.show(window)

    def notify(self, window: Window | None, about: str, text: str) -> None:
        """Replace the notice about one request. An empty text removes it."""
        if window:
            window = window.seen_in
            others = [(key, each) for key, each in window.notices.items() if key != about]
            window.notices = dict([*others, (about, f"{text} [{about}]")][-MOST_NOTICES:] if text else others)
            self.show(window)


def _state(window: Window | None, tenant: str | None) -> str:
    if window is None or not window.settled:
        return "loading"
    return "stale" if tenant and window.site_tenant not in (None, tenant) else "ready"
