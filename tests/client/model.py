"""The MCP SDK's own client, driven from a blocking test."""

from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client


class Model:
    """Calls tools as a model would, and keeps all that it was told."""

    def __init__(self, portal, client):
        self.portal, self.client, self.transcript = portal, client, ""

    def call(self, tool, *, refused=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        self.transcript += result.model_dump_json()
        assert result.is_error is refused, result.content
        return result.structured_content

    def read(self, tool):
        return "".join(part.text for part in self.portal.call(self.client.call_tool, tool).content)

    def open(self, site, identity, **options):
        task = self.call("start_task", title="Reorder printer paper")["task_id"]
        opened = self.call("open_session", task_id=task, site=site, identity=identity, may=["place_order"], **options)
        return task, opened["lease_id"]

    def order(self, lease, site, **changes):
        details = {"kind": "place_order", "url": f"{site}/checkout", "object": "cart 17", "amount": "EUR 42.00"}
        return self.call("request_action", lease_id=lease, **details | changes)


@contextmanager
def connected_to(server):
    client = Client(server)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Model(portal, client)
