"""A task's background work: saying that it is alive, and delivering the results that the desk missed."""

from typing import Any

from sessiondesk.client.action import Action, log
from sessiondesk.client.records import Outcome
from sessiondesk.client.wire import Wire
from sessiondesk.errors import DeskError, NotFound, RateLimited, TaskFinished, Unauthenticated, Unreachable


class Heartbeat:
    def __init__(self, wire: Wire, path: str, seconds: float) -> None:
        self._wire = wire
        self._path = path
        self._undelivered: dict[Action[Any], Outcome] = {}
        self._cancel = wire.driver.every(seconds, self._beat)

    async def stop(self) -> None:
        self._cancel()
        await self._redeliver()

    async def deliver(self, action: Action[Any], outcome: Outcome) -> None:
        """Report a block's result without raising, since an error here would read as "the write did not happen"."""
        try:
            await Action.report(action, outcome)
        except (Unreachable, RateLimited) as problem:
            self._undelivered[action] = outcome
            log.warning("The result of action %s will go with the next heartbeat. %s", action.id, problem)
        except DeskError as problem:
            self._undelivered.pop(action, None)
            log.warning("The desk did not take the result of action %s. %s", action.id, problem)

    async def _redeliver(self) -> None:
        for action, outcome in self._undelivered.copy().items():
            if action.state == "running":
                await self.deliver(action, outcome)
            else:  # it arrived, or the caller has reported since
                self._undelivered.pop(action, None)

    async def _beat(self) -> bool:
        try:
            await self._redeliver()
            task = await self._wire.post(f"{self._path}/heartbeat", repeat="freely")
        except (TaskFinished, NotFound, Unauthenticated):
            return False
        except DeskError as problem:
            log.warning("A heartbeat failed. %s", problem)
            return True
        return bool(task["state"] == "running")
