"""Finds the anti-forgery token that a logout needs, where the usual frameworks put it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx

from .reply import Reply

TOKEN_NAME = re.compile(
    r".*[cx]srf.*|authenticity_token|_token|_wpnonce|sectok|sesskey|form_key|__RequestVerificationToken", re.IGNORECASE
)
HEADER_FOR_COOKIE = {"csrftoken": "X-CSRFToken", "XSRF-TOKEN": "X-XSRF-TOKEN"}
HEADER_FOR_META = {"csrf-token": "X-CSRF-Token", "_csrf": "X-CSRF-Token"}

Values = dict[str, str]


class PageValues(HTMLParser):
    """A page's meta tags and hidden fields. Those of the logout's own form or link win: tokens can differ by form."""

    def __init__(self, page: str, logout: httpx.URL) -> None:
        super().__init__()
        self.meta: Values = {}
        self._anywhere: Values = {}
        self._own: Values = {}
        self._logout, self._form = logout, self._anywhere
        with suppress(AssertionError):  # The parser's way of refusing a malformed declaration.
            self.feed(page)

    @property
    def fields(self) -> Values:
        return self._anywhere | self._own

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "form":
            self._form = self._anywhere if self._logout_query(given.get("action", "")) is None else self._own
        elif tag == "a":
            self._own.update(self._logout_query(given.get("href", "")) or {})
        elif tag == "input" and given.get("type", "").lower() == "hidden" and given.get("value"):
            self._form.setdefault(given.get("name", ""), given["value"])
        elif tag == "meta":
            self.meta[given.get("name", "")] = given.get("content", "")

    def _logout_query(self, target: str) -> Values | None:
        with suppress(ValueError):
            url = urlsplit(target)
            query = dict(parse_qsl(url.query))
            if url.path == self._logout.path and query.items() >= dict(self._logout.params).items():
                return query
        return None


def csrf_tokens(told: Mapping[str, str], page: Reply, logout: httpx.URL) -> tuple[Values, Values]:
    """The fields and the headers to send: as the recipe's `[logout.csrf]` tells, else by convention."""
    values = PageValues(page.text, logout)
    cookies = {name: unquote(value) for name, value in page.credential.cookies_for(logout)}
    if "field" not in told and "header" not in told:
        return _by_convention(values, cookies)
    on_page = (values.meta | values.fields).get(told.get("field", "csrf-token"), "")
    token = cookies.get(told["cookie"], "") if "cookie" in told else on_page
    return {told["field"]: token} if "field" in told else {}, {told["header"]: token} if "header" in told else {}


def _by_convention(values: PageValues, cookies: Values) -> tuple[Values, Values]:
    fields = {name: value for name, value in values.fields.items() if TOKEN_NAME.fullmatch(name)}
    headers = {header: cookies[name] for name, header in HEADER_FOR_COOKIE.items() if name in cookies}
    return fields, headers | {header: values.meta[n] for n, header in HEADER_FOR_META.items() if n in values.meta}
