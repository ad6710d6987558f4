"""Tools that start, finish and recover tasks."""

from typing import Any

from sessiondesk.client.records import TaskOutcome
from sessiondesk.mcp import advice
from sessiondesk.mcp.held import Reply, Tools


class TaskTools(Tools):
    async def start_task(self, title: str, instruction: str | None = None, person: str | None = None) -> Reply:
        """Start a task for one instruction from the person.

        They see the short title, so keep secrets out of it. Only a service agent names a person, by e-mail address.
        """
        task = await self.held.desk.task(title, instruction=instruction, person=person).open()
        self.held.tasks[task.id] = task
        return {"task_id": task.id, "trace_id": task.trace_id, "next": "Call open_session for each site."}

    async def finish_task(self, task_id: str, outcome: TaskOutcome) -> Reply:
        """Finish a task, whatever its outcome, which ends its isolated sessions. Close your own browser first."""
        task = self.held.task(task_id)
        await task.finish(outcome)
        self.held.forget(task)
        return {"task_id": task.id, "outcome": outcome}

    async def save_checkpoint(self, task_id: str, state: dict[str, Any]) -> Reply:
        """Keep what you need to carry on after a crash: steps done, and records that now exist. No secrets."""
        return {"saved": True, "left_out_as_secret": await self.held.task(task_id).checkpoint(**state)}

    async def resume_task(self, task_id: str) -> Reply:
        """Carry on after a crash or a restart: gives the last checkpoint, live leases, and writes with no result."""
        if task := self.held.tasks.get(task_id.strip().lower()):
            await task.resume()
        else:
            task = await self.held.desk.resume(task_id).open()
            self.held.tasks[task.id] = task
        return {
            "checkpoint": task.last_checkpoint,
            "leases": [self.held.describe(lease) for lease in task.leases],
            "done": [{"kind": action.kind, "object": action.object} for action in task.done],
            "unresolved": [advice.describe(action) for action in task.unresolved],
            "waiting": [advice.describe(action) | {"next": advice.ASK_AGAIN} for action in task.waiting],
            "reauthenticate": task.reauthenticate,
            "next": "Settle each unresolved action as its next says. Call whoami for a lease before you use it.",
        }
