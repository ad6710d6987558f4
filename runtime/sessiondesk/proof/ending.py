"""Ends a login and proves it. Many things make a live login look dead, so each refusal needs a control."""

from sessiondesk.phrases import gettext_noop

from . import findings, logout
from .credential import Credential
from .findings import Finding
from .reply import Reply
from .site import Site

# Enough for the first attempt and each repeat on a site that changes its cookie with every answer.
MAX_HELD = 12
LOGOUT_GOT = gettext_noop("The logout request got {}.")


class Proof:
    """Call `log_out()`, destroy the browser, then `check()`. Later, `run()` tries both again."""

    def __init__(self, site: Site, credential: Credential) -> None:
        self._site = site
        self._probe = site.recipe.get("probe", {})
        self._refresh = site.recipe.get("bearer", {}).get("refresh")
        self._original = credential
        # Every form that the credential has taken, oldest first. One that is dead may only have been replaced.
        self._held = [credential]
        self._signed_out: Reply | None = None
        self._doubt: Finding | None = findings.NO_CONTROL.about(gettext_noop("no answer"))
        self._refresh_worked = False
        self._logout_note = gettext_noop("The recipe has no logout.")

    def run(self) -> Finding:
        self.log_out()
        return self.check()

    def log_out(self) -> None:
        """Runs the controls, then logs out whatever they showed."""
        if not self._probe and "logout" not in self._site.recipe:
            return
        if self._refresh and not self._refresh_worked:
            self._refresh_worked = self._keep(logout.refresh(self._site, self._held[-1])).ok
        *older, newest = self._held
        page = self._ask(newest)
        if self._probe and self._doubt:
            self._doubt = self._control(page)
        self._send_logout(page)
        for credential in reversed(older):
            if self._probe and (page := self._ask(credential)).is_signed_in(self._probe):
                self._send_logout(page)

    def check(self) -> Finding:
        """Replays the old credential. Only the site's explicit signed-out answer counts as gone."""
        if not self._probe:
            return findings.NO_PROBE
        replies = [self._ask(credential) for credential in self._held[::-1]]
        if any(reply.is_signed_in(self._probe) for reply in replies):
            open_to_anyone = logout.probe(self._site, self._original.anonymous()).is_signed_in(self._probe)
            return findings.OPEN_TO_ANYONE if open_to_anyone else findings.ACCEPTED.about(self._logout_note)
        return self._doubt or self._unclear(replies) or self._refreshable() or self._provider() or findings.GONE

    def _control(self, page: Reply) -> Finding | None:
        if page.is_signed_out(self._probe):
            return findings.NOT_SIGNED_IN
        if not page.is_signed_in(self._probe):
            return findings.NO_CONTROL.about(page.summary)
        self._signed_out = logout.probe(self._site, self._original.anonymous())
        return findings.OPEN_TO_ANYONE if self._signed_out.is_signed_in(self._probe) else None

    def _send_logout(self, page: Reply) -> None:
        if "logout" in self._site.recipe:
            reply = self._keep(logout.log_out(self._site, page))
            self._logout_note = LOGOUT_GOT.format(reply.summary)

    def _unclear(self, replies: list[Reply]) -> Finding | None:
        reply = next((reply for reply in replies if not self._is_refusal(reply)), None)
        if reply is None:
            return None
        if self._is_familiar(reply) and not reply.is_outage and (key := reply.unmet_key(self._probe)):
            return findings.RECIPE_DIFFERS.about(reply.summary, key)
        return findings.NO_ANSWER.about(reply.summary)

    def _is_refusal(self, reply: Reply) -> bool:
        """A bare status could be a firewall's. It must look as the site's refusal did while the login still worked."""
        described = "signed_out_text" in self._probe or "signed_out_location" in self._probe
        return reply.is_signed_out(self._probe) and (described or self._is_familiar(reply))

    def _is_familiar(self, reply: Reply) -> bool:
        return self._signed_out is not None and reply.shape == self._signed_out.shape

    def _refreshable(self) -> Finding | None:
        if not self._refresh:
            return findings.REFRESH_UNPROVED if self._holds_a_refresh_token() else None
        replies = [self._keep(logout.refresh(self._site, credential)) for credential in self._held[::-1]]
        if any(reply.ok for reply in replies):
            return findings.REFRESHED.about(self._logout_note)
        refused = all(reply.status in self._refresh["refused_status"] and not reply.is_bot_check for reply in replies)
        return None if refused and self._refresh_worked else findings.REFRESH_UNPROVED

    def _holds_a_refresh_token(self) -> bool:
        stored = self._original.storage.get(self._site.origin, {})
        names = [*stored, *stored.values(), *(key.name for key in self._original.cookies)]
        return "bearer" in self._site.recipe and any("refresh" in name.lower() for name in names)

    def _provider(self) -> Finding | None:
        foreign = [key for key in self._original.cookies if not key.covers_host(self._site.url("/").host)]
        for provider in self._site.recipe.get("identity_providers", []):
            if any(key.covers_host(self._site.url(provider).host) for key in foreign):
                return findings.PROVIDER_REMAINS.about(provider)
        return None

    def _ask(self, credential: Credential) -> Reply:
        reply = logout.probe(self._site, credential)
        # A refusal's cookies are a new visitor's, and keeping them would add one with every check.
        return reply if self._probe and reply.is_signed_out(self._probe) else self._keep(reply)

    def _keep(self, reply: Reply) -> Reply:
        if reply.credential not in self._held:
            self._held = [self._original, *self._held[1:][2 - MAX_HELD :], reply.credential]
        return reply
