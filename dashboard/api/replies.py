from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar
from uuid import UUID

import orjson
from django.http import HttpResponse
from typing_extensions import TypedDict

from dashboard.api.fields import LONGEST_WAIT

Item = TypeVar("Item")


class Page(TypedDict, Generic[Item]):
    items: list[Item]
    next: UUID | None


@dataclass(frozen=True, slots=True)
class Hold:
    seconds: float
    ids: frozenset[str]
    recheck_at: datetime | None


class Reply(HttpResponse):
    """JSON. The shapes are TypedDicts that mypy checks, so nothing is validated a second time on the way out."""

    held: Hold | None = None

    def __init__(self, data: object, status: int = 200) -> None:
        super().__init__(orjson.dumps(data, option=orjson.OPT_UTC_Z), status=status, content_type="application/json")

    def hold(self, seconds: float, *, on: Iterable[UUID | None], recheck_at: datetime | None = None) -> "Reply":
        """Make this a long poll: keep the reply back, at no cost of a thread, in case a newer one comes.

        The view runs again when one of the ids is announced, or at `recheck_at`, so it must be safe to repeat.
        """
        if seconds > 0:
            self.held = Hold(min(seconds, LONGEST_WAIT), frozenset(each.hex for each in on if each), recheck_at)
        return self
