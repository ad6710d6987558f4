"""The Python client. `Desk` blocks and `AsyncDesk` is awaited; both run the same operations."""

from sessiondesk.client.action import Action
from sessiondesk.client.desk import AsyncDesk, Desk
from sessiondesk.client.drivers import Async
from sessiondesk.client.lease import Lease
from sessiondesk.client.task import Task

AsyncTask = Task[Async]
AsyncLease = Lease[Async]

__all__ = ["Action", "AsyncDesk", "AsyncLease", "AsyncTask", "Desk", "Lease", "Task"]
