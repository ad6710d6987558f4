"""Keyset paging: a page starts at a row, not at an offset, so the thousandth costs what the first does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext

from sessions_app.core.errors import Invalid

PAGE_SIZE = 50
COUNT_LIMIT = 1000
CURSORS = ("after", "before")


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    previous_url: str = ""
    next_url: str = ""

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def paginate(request: HttpRequest, rows: QuerySet[Any, Any], order: str = "-id", size: int = PAGE_SIZE) -> Page:
    """One page of models or named tuples that have an `id`. `order` is one field that is never null."""
    backwards, cursor = "before" in request.GET, request.GET.get("before") or request.GET.get("after")
    descending = order.startswith("-") != backwards
    keys = list(dict.fromkeys([order.lstrip("-"), "id"]))
    if cursor:
        rows = _beyond(rows, keys[0], cursor, "lt" if descending else "gt")
    found = list(rows.order_by(*(F(key).desc() if descending else F(key).asc() for key in keys))[: size + 1])
    more, shown = len(found) > size, found[:size][:: -1 if backwards else 1]
    earlier, later = (more, True) if backwards else (bool(cursor), more)
    return page_of(request, shown, earlier=earlier, later=later)


def page_of(request: HttpRequest, rows: Sequence[Any], *, earlier: bool, later: bool) -> Page:
    if not rows:
        return Page(rows, previous_url=url_with(request) if earlier else "")
    return Page(
        rows,
        previous_url=url_with(request, before=str(rows[0].id)) if earlier else "",
        next_url=url_with(request, after=str(rows[-1].id)) if later else "",
    )


def url_with(request: HttpRequest, **changes: str) -> str:
    """This page with some parameters changed, from the top of its list."""
    query = request.GET.copy()
    for name in (*CURSORS, "context", *changes):
        query.pop(name, None)
    query.update(changes)
    return f"{request.path}?{query.urlencode()}".rstrip("?")


def capped_count(rows: QuerySet[Any, Any], limit: int = COUNT_LIMIT) -> str:
    """A count for reading, such as "12" or "1,000+". Counting further would take as long as the list is."""
    count = rows.order_by().values("pk")[: limit + 1].count()
    return f"{limit:,}+" if count > limit else f"{count:,}"


def _beyond(rows: QuerySet[Any, Any], key: str, cursor: str, comparison: str) -> QuerySet[Any, Any]:
    try:
        by_id = Q(**{f"id__{comparison}": cursor})
        if key == "id":
            return rows.filter(by_id)
        edge = rows.filter(id=cursor).values_list(key, flat=True).first()
    except (ValidationError, ValueError):
        raise Invalid(gettext("This link to a page of the list is damaged."), field="after") from None
    if edge is None:  # The row has left the list since, so its place is not known.
        return rows
    return rows.filter(Q(**{f"{key}__{comparison}e": edge}), Q(**{f"{key}__{comparison}": edge}) | by_id)
