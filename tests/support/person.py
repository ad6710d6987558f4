"""A person at a running desk, who uses its real pages without a browser."""

import re

import httpx

from tests.support.tools import PASSWORD, eventually


class WebPerson:
    def __init__(self, url, email="owner@example.com", password=PASSWORD):
        self.http = httpx.Client(base_url=url, follow_redirects=True, timeout=60)
        self.http.get("/accounts/login/")
        self._post("/accounts/login/", login=email, password=password)
        self.context = self.http.get("/api/v1/whoami").json()["context"]

    def submit(self, path, **fields):
        return self._post(path, context=self.context, **fields)

    def waiting(self):
        """The ids of the actions in the inbox, oldest first."""
        return re.findall(r'id="action-([0-9a-f-]{36})"', self.http.get("/approvals/").text)

    def approve(self, action_id=None, **fields):
        """Without an id, the next action to arrive."""
        return self._decide(action_id, decision="approve", **fields)

    def reject(self, action_id=None, note=""):
        return self._decide(action_id, decision="reject", note=note)

    def end(self, session_id):
        self.submit(f"/sessions/{session_id}/end/")

    def _decide(self, action_id, **fields):
        action_id = action_id or eventually(self.waiting)[0]
        self.submit(f"/approvals/{action_id}/", **fields)
        return action_id

    def _post(self, path, **fields):
        token = next(value for name, value in self.http.cookies.items() if "csrf" in name)
        return self.http.post(path, data={"csrfmiddlewaretoken": token, **fields}).raise_for_status()
