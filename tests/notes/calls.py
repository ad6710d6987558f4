from urllib.parse import urlencode

from sessions_app.notes.grants import grant
from tests.support.desk import ok


def write(lease, text, **body):
    return ok(lease.post("/notes", text=text, **body))["id"]


def search(lease, query="", **more):
    return [item["text"] for item in ok(lease.get("/notes?" + urlencode({"query": query, **more})))["items"]]


def allow(admin, agent, scope):
    grant(actor=admin.actor, agent_id=agent.id, scope=scope)
