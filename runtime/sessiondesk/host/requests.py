"""A request that Chromium is holding, and what can be read from it."""

import hmac
import json
import secrets
import time
from base64 import b64decode
from dataclasses import dataclass, field
from functools import cached_property

from sessiondesk.addresses import Address
from sessiondesk.bodies import Pair
from sessiondesk.facts import READ_METHODS, UnreadableRequest, request_facts, request_fields
from sessiondesk.host.cdp import Json
from sessiondesk.host.windows import Window
from sessiondesk.proof.csrf import TOKEN_NAME

# Never leaves this process, so the desk cannot test guesses at a password against a fingerprint.
FINGERPRINT_KEY = secrets.token_bytes(32)
WRITE_HINTS = ("method", "query", "operation")


@dataclass
class Paused:
    event: Json
    address: Address
    window: Window | None
    gesture: Json
    lease: str | None = None
    at: float = field(default_factory=time.monotonic)

    @property
    def method(self) -> str:
        return str(self.event["request"]["method"])

    @property
    def url(self) -> str:
        return str(self.event["request"]["url"])

    @property
    def headers(self) -> dict[str, str]:
        return dict(self.event["request"]["headers"])

    @property
    def is_navigation(self) -> bool:
        return bool(self.event["resourceType"] == "Document")

    @property
    def name(self) -> str:
        return f"{self.method} {self.address.path:.120}"

    @property
    def is_read(self) -> bool:
        """A GET can still write, by a method override or as a GraphQL mutation. Raises `UnreadableRequest`."""
        if self.method not in READ_METHODS:
            return False
        if not any(hint in f"{self.url} {list(self.headers)}".lower() for hint in WRITE_HINTS) and "%" not in self.url:
            return True
        return self.facts["method"] in READ_METHODS and self.facts.get("graphql", {}).get("type") != "mutation"

    @cached_property
    def facts(self) -> Json:
        return request_facts(self.method, self.url, self.headers, self._body)

    @cached_property
    def fields(self) -> list[Pair]:
        return request_fields(self.method, self.url, self.headers, self._body)

    @property
    def lasting_fields(self) -> list[Pair]:
        """Without anti-forgery tokens, which can differ between a request and its retry."""
        return [(name, value) for name, value in self.fields if not TOKEN_NAME.fullmatch(name)]

    @property
    def fingerprint(self) -> str:
        in_order = sorted(self.lasting_fields, key=lambda pair: pair[0])
        return hmac.digest(FINGERPRINT_KEY, json.dumps(in_order).encode(), "sha256").hex()

    @property
    def inputs(self) -> list[Json]:
        """What page.js said about the form controls that this request sends."""
        names = {part for name, _ in self.fields for part in (name, name.rpartition(".")[2])}
        return [each for each in self.gesture.get("fields", []) if each["name"] in names]

    @cached_property
    def _body(self) -> bytes:
        request = self.event["request"]
        entries = request.get("postDataEntries", [])
        whole = all("bytes" in entry for entry in entries) and bool(entries or not request.get("hasPostData"))
        body = b"".join(b64decode(entry.get("bytes", "")) for entry in entries)
        # Chromium leaves out what it would stream. In a multipart body that is a file's content, and names remain.
        if not whole and not body.startswith(b"--"):
            raise UnreadableRequest("The request's body is a stream or a file, which the gate cannot read.")
        return body
