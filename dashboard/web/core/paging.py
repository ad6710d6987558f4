"""Keyset paging: a page starts at a row, not at an offset, so the thousandth costs what the first does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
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
    key = order.lstrip("-")
    if cursor:
        rows = _beyond(rows, key, cursor, "lt" if descending else "gt")
    found = (_first_by_relation if "__" in key else _first)(rows, key, "-" if descending else "", size + 1)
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


def _first(rows: QuerySet[Any, Any], key: str, sign: str, count: int) -> list[Any]:
    return list(rows.order_by(*dict.fromkeys([sign + key, sign + "id"]))[:count])


def _first_by_relation(rows: QuerySet[Any, Any], key: str, sign: str, count: int) -> list[Any]:
    """No index spans two tables, so sorting by, say, the site's name would sort every row.

    Go through the sites in order instead: those with few rows, and then the first that could fill the page alone.
    """
    relation, name = key.split("__", 1)
    its_rows = rows.filter(**{relation: OuterRef("pk")}).order_by()
    groups = rows.model._meta.get_field(relation).related_model._base_manager.filter(Exists(its_rows))
    sized = groups.order_by(sign + name).values_list("pk", Exists(its_rows[count:]))[:count]
    small = [pk for pk, _ in takewhile(lambda group: not group[1], sized)]
    found = _first(rows.filter(**{f"{relation}__in": small}), key, sign, count)
    for large, _ in list(sized)[len(small) :][:1]:
        found += _first(rows.filter(**{relation: large}), "id", sign, count - len(found))
    return found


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
