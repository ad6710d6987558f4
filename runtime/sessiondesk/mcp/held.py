"""What the server holds for its model. Tokens stay here, and the model names things by id."""

from dataclasses import dataclass, field
from typing import Any

from sessiondesk import AsyncDesk, AsyncLease, AsyncTask
from sessiondesk.client.attempt import Attempt
from sessiondesk.client.drivers import Async
from sessiondesk.errors import NotFound

Reply = dict[str, Any]


@dataclass
class Held:
    desk: AsyncDesk
    show_cdp_url: bool
    tasks: dict[str, AsyncTask] = field(default_factory=dict)
    attempts: dict[str, Attempt[Async]] = field(default_factory=dict)

    def task(self, task_id: str) -> AsyncTask:
        if task := self.tasks.get(task_id.strip().lower()):
            return task
        raise NotFound("No open task has that task_id.")

    def lease(self, lease_id: str) -> AsyncLease:
        for task in self.tasks.values():
            for lease in task.leases:
                if lease.id == lease_id.strip().lower():
                    return lease
        raise NotFound("No open task has a lease with that lease_id.")

    def forget(self, task: AsyncTask) -> None:
        self.tasks.pop(task.id, None)
        self.attempts = {key: each for key, each in self.attempts.items() if each.lease.task is not task}

    def describe(self, lease: AsyncLease) -> Reply:
        address = {"cdp_url": lease.cdp_url} if self.show_cdp_url and lease.cdp_url else {}
        return {"lease_id": lease.id, "may": lease.may, "session": lease.session, **address}


@dataclass
class Tools:
    """Each public method of a subclass is a tool, and its docstring is what the model reads."""

    held: Held
