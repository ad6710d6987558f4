"""A site's answer, and what it says about a login."""

import html
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from sessiondesk.phrases import gettext_noop

from .credential import Credential

STATUS = gettext_noop("status {}")
TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{0,300})", re.IGNORECASE)
BOT_CHECK_HEADERS = ("cf-mitigated", "x-amzn-waf-action")
BOT_CHECK_WORDS = re.compile(r"captcha|challenge|just a moment|attention required|\brobot|\bhuman\b", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Reply:
    status: int
    headers: httpx.Headers
    text: str
    credential: Credential  # as the reply left it: some sites change the cookie with every answer

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def location(self) -> str:
        return str(self.headers.get("Location", "")).partition("?")[0]

    @property
    def title(self) -> str:
        found = TITLE.search(self.text)
        return found[1].strip() if found else ""

    @property
    def shape(self) -> tuple[int, str, str]:
        """What tells a site's own refusal from another page with the same status."""
        return self.status, self.location.partition(";")[0], self.title

    @property
    def is_bot_check(self) -> bool:
        flagged = self.status == 429 or any(name in self.headers for name in BOT_CHECK_HEADERS)
        last_segments = "/".join(self.location.split("/")[-2:])
        return flagged or bool(BOT_CHECK_WORDS.search(f"{self.title} {last_segments}"))

    @property
    def is_outage(self) -> bool:
        return not self.status or self.status >= 500 or self.is_bot_check

    @property
    def summary(self) -> str:
        """For a person to read. It quotes nothing from the site, whose words could hold a secret."""
        if not self.status:
            return gettext_noop("no usable answer")
        if self.is_bot_check and not self.ok:
            return gettext_noop("a bot check")
        return STATUS.format(self.status)

    def shows(self, text: str) -> bool:
        """As a person would copy it from the page, where entities are resolved and any run of spaces is one."""
        return text in self.text or " ".join(text.split()) in " ".join(html.unescape(self.text).split())

    def is_signed_in(self, probe: Mapping[str, Any]) -> bool:
        return self.status < 500 and self.shows(probe["signed_in_text"])

    def is_signed_out(self, probe: Mapping[str, Any]) -> bool:
        return not (self.unmet_key(probe) or self.is_signed_in(probe) or self.is_bot_check)

    def unmet_key(self, probe: Mapping[str, Any]) -> str | None:
        """The first part of the recipe's signed-out answer that this reply lacks."""
        met = {
            "signed_out_status": self.status in probe["signed_out_status"],
            "signed_out_text": self.shows(probe.get("signed_out_text", "")),
            "signed_out_location": probe.get("signed_out_location", "") in self.headers.get("Location", ""),
        }
        return next((key for key in met if not met[key]), None)


def dig(json_text: str, path: str) -> str:
    """The text or whole number at a dotted path such as `teams.0.slug`, or ""."""
    try:
        value = json.loads(json_text)
        for part in path.split("."):
            value = value[int(part)] if isinstance(value, list) else value[part]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return str(value) if type(value) in (str, int) else ""
