from typing import Any

import django_filters as filters
from django.db.models import QuerySet

from dashboard.web.core.pages import PageRequest
from sessions_app.core.errors import Invalid


class StrictFilter(filters.FilterSet):  # type: ignore[misc]
    def __init__(self, request: PageRequest, rows: QuerySet[Any]) -> None:
        super().__init__(request.GET, rows)
        self.actor = request.actor

    def chosen(self) -> QuerySet[Any]:
        """A filter that cannot be read is refused. Leaving it out would widen the list, and an export or bulk act."""
        for name, messages in self.errors.items():
            raise Invalid(f"{self.form[name].label}: {messages[0]}", field=name)
        rows: QuerySet[Any] = self.qs
        return rows
