"""Reading records in order of time, a page at a time, at a cost that does not grow with the task."""

from datetime import datetime
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

WITH_SESSION = ("window__lease__session__identity", "window__lease__session__site")

Row = TypeVar("Row", bound=Model)


class Place(NamedTuple):
    at: datetime
    id: UUID


def beyond(rows: QuerySet[Row], place: Place | None, *, backwards: bool = False, time: str = "at") -> QuerySet[Row]:
    """The rows after a place, or before it, nearest first."""
    onward, behind, order = ("lte", "gte", "-") if backwards else ("gte", "lte", "")
    if place:
        rows = rows.filter(**{f"{time}__{onward}": place.at}).exclude(**{time: place.at, f"pk__{behind}": place.id})
    return rows.order_by(f"{order}{time}", f"{order}pk")
