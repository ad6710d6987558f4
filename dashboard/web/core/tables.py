"""django-tables2 declares a table's columns and sorting. The rows are drawn here, several times faster than by it."""

from copy import copy
from functools import cache, lru_cache
from html import escape
from itertools import starmap
from operator import attrgetter
from typing import Any, ClassVar
from uuid import UUID

import django_tables2 as tables
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from dashboard.web.core.paging import Page, url_with
from dashboard.web.core.times import Clock

UNSEEN = '<span class="visually-hidden">%s</span>'


class Column(tables.Column):  # type: ignore[misc]
    """Sortable only if it names the field to sort by. `style` is a class: number, person, moment, actions or select."""

    def __init__(self, label: object = "", *, order_by: str = "", style: str = "", heads_row: bool = False) -> None:
        super().__init__(verbose_name=label, orderable=bool(order_by), order_by=order_by or None)
        self.style, self.tag = style, "th" if heads_row else "td"

    def __deepcopy__(self, memo: object) -> "Column":
        """Each table copies its columns, and changes no more of them than their own attributes."""
        return copy(self)


class Table(tables.Table):  # type: ignore[misc]
    """Shown as `{{ table }}`. A cell is `render_<column>(record)`, or else the record's attribute of that name.

    Plain strings are escaped. Records need an `id`, by which a poll keeps each row in place.
    """

    caption: ClassVar[object] = ""
    default_sort: ClassVar[str] = ""
    order_by: Any

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__([], request=None, **options)
        self.asked, self.clock, self.shown = request, Clock(), Page([])
        if self.default_sort or "sort" in request.GET:
            self.order_by = request.GET.get("sort", "").split(",")[0]
            self.order_by = self.order_by or self.default_sort

    @property
    def ordering(self) -> str:
        """The chosen column's field, for `paginate`."""
        return str(self.columns[self.order_by[0].bare].order_by[0]) if self.order_by else "-id"

    def stop_sorting_by(self, name: str) -> None:
        self.columns[name].column.orderable = False
        self.order_by = [alias for alias in self.order_by if alias.bare != name] or self.default_sort

    def showing(self, page: Page) -> "Table":
        self.shown = page
        return self

    def __len__(self) -> int:
        return len(self.shown)

    def __str__(self) -> str:
        columns = [(bound, str(bound.header)) for bound in self.columns]
        parts = {"head": self._joined(starmap(self._heading, columns)), "body": self._body(columns)}
        return render_to_string("components/table.html", {"caption": self.caption, "page": self.shown, **parts})

    def _heading(self, bound: Any, label: str) -> str:
        style = bound.column.style
        text, state = _unseen_heading(style) or escape(label), ""
        if bound.orderable:
            text = f'<a href="{escape(url_with(self.asked, sort=bound.order_by_alias.next))}">{text}</a>'
            direction = "descending" if bound.order_by_alias.is_descending else "ascending"
            state = f' aria-sort="{direction}"' if bound.is_ordered else ""
        return f'<th scope="col" class="{style}"{state}>{text}</th>'

    def _body(self, columns: list[tuple[Any, str]]) -> SafeString:
        rows = zip(self.shown, *starmap(self._cells, columns), strict=True)
        return self._joined([f'<tr id="row-{id_text(record.id)}">{"".join(cells)}</tr>' for record, *cells in rows])

    def _cells(self, bound: Any, label: str) -> list[str]:
        start, end = _cell_tags(bound.column.tag, bound.column.style, label)
        values = map(getattr(self, f"render_{bound.name}", None) or attrgetter(bound.name), self.shown)
        return [f"{start}{value if isinstance(value, SafeString) else escape(str(value))}{end}" for value in values]

    @staticmethod
    def _joined(markup: Any) -> SafeString:
        return SafeString("\n".join(markup))


# A row names its id several times, and spelling a UUID is slow.
id_text = lru_cache(maxsize=256)(str)


@cache
def url_pattern(name: str) -> str:
    """The address of a page that takes one id, for `%`. Reversing it for each row would cost more than the row."""
    return reverse(name, args=[UUID(int=0)]).replace(str(UUID(int=0)), "%s")


def _unseen_heading(style: str) -> str:
    """Columns of controls show no heading, but screen readers need one."""
    if style == "select":
        box = '<input type="checkbox" hidden data-scripted data-select-all>'
        return f"<label>{box}{UNSEEN}</label>" % escape(gettext("Select all"))
    return UNSEEN % escape(gettext("Actions")) if style == "actions" else ""


@cache
def _cell_tags(tag: str, style: str, label: str) -> tuple[str, str]:
    if tag == "th":
        return '<th scope="row">', "</th>"
    labelled = "" if style in ("actions", "select") else f' data-label="{escape(label)}"'
    return f'<td class="{style}"{labelled}>' if style else f"<td{labelled}>", "</td>"
