"""A task by the most careless agent there could be. It uses plain HTTP, so no client cleans up after it."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import httpx

SITE = "leak-check.invalid"


class Markers(dict[str, str]):
    """A new random marker for each place that is named."""

    def __missing__(self, place: str) -> str:
        return self.setdefault(place, f"mk7{secrets.token_hex(12)}")


@dataclass
class MarkedTask:
    url: str
    key: str
    markers: Markers = field(default_factory=Markers)
    # Titles are stored on purpose. A search that misses this one proves nothing.
    control: str = field(default_factory=lambda: f"control{secrets.token_hex(8)}")
    id: str = ""

    def run(self) -> None:
        mark = self.markers
        mark["the agent's key"] = self.key
        task = {"title": f"Leak check {self.control}", "instruction": f"Sign in with {mark['instruction']}."}
        self.id = self._post(self.key, "/tasks", **task)["id"]
        path = f"/tasks/{self.id}"
        lease = self._post(self.key, f"{path}/leases", site=self._address(), identity="leak check", may=["any_write"])
        token = mark["the lease's token"] = lease["token"]

        self._act(token)
        self._report(token)
        self._post(self.key, f"{path}/checkpoint", page=self._address(), password=mark["checkpoint"])
        mark["the resumed lease's token"] = self._post(self.key, f"{path}/resume")["leases"][0]["token"]
        self._post(self.key, f"{path}/finish", outcome="failed", error=mark["error text"])
        proof = {"verdict": "unverifiable", "detail": f"Failed on {self._address()}: {mark['error text']}"}
        self._post(self.key, f"/sessions/{lease['session']['id']}/proof", **proof)

    def _act(self, token: str) -> None:
        context = self._call(token, "GET", "/whoami").raise_for_status().json()["context"]
        mark = self.markers
        request = {"url": self._address(), "label": mark["label"], "fields": [mark["field name"]]}
        self._call(self.key, "POST", "/classify", json=request | {"method": "POST"}).raise_for_status()
        request |= {"object": "Leak check", "context": context, "fingerprint": mark["request body"]}
        for kind in ("view_page", "place_order", "change_password"):
            ask = request | {"kind": kind}
            self._call(token, "POST", "/actions", json=ask).raise_for_status()
            self._call(token, "POST", "/actions", json=ask | self._unknown())  # The gate refuses an unknown key.

    def _report(self, token: str) -> None:
        mark = self.markers
        password, text = mark["typed password"], mark["page text"]
        step = {
            "window": "main",
            "kind": "submit",
            "url": self._address(),
            "id": mark["step id"],
            "result": f"typed {password}",
            "element": f"input[value={password}]",
            "error": mark["error text"],
            "snapshot": f"<p>{text}</p>",
            "screen": {"title": text},
            "headers": self._headers(),
            **self._unknown(),
        }
        bodies = [f"note={mark['request body']}&password={password}", {mark["field name"]: password}, password]
        self._post(token, "/steps", steps=[step | {"id": None, "body": body} for body in bodies] + [step])
        # Refusals are where errors quote their input.
        self._call(token, "POST", "/steps", json={"steps": [step | {"at": mark["refused value"]}]})
        self._call(token, "POST", "/actions", content=f'{{"url": {mark["malformed JSON"]}')
        self._call(token, "GET", f"/{mark['path of the desk']}")
        self._call(mark["wrong key"], "GET", "/whoami")

    def _address(self) -> str:
        user, token, query, fragment = (
            self.markers[f"URL {part}"] for part in ("user info", "path", "query", "fragment")
        )
        return f"https://user:{user}@{SITE}/orders/{token}?key={query}#{fragment}"

    def _headers(self) -> dict[str, str]:
        names = ("Cookie", "Referer", "X-Api-Key", "tracestate")
        return dict.fromkeys(names, f"sid={self.markers['headers']}")

    def _unknown(self) -> dict[str, Any]:
        return {self.markers["name of an unknown field"]: {"value": self.markers["unknown field"]}}

    def _post(self, token: str, path: str, **body: Any) -> Any:
        return self._call(token, "POST", path, json=body | self._unknown()).raise_for_status().json()

    def _call(self, token: str, method: str, path: str, **content: Any) -> httpx.Response:
        once = f"{self.markers['Idempotency-Key']}{secrets.token_hex(4)}"
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": once, **self._headers()}
        return httpx.request(method, f"{self.url}/api/v1{path}", headers=headers, timeout=60, **content)
