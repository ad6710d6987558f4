from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from sessions_app.core.transactions import writing

BATCH = 500


def in_batches(due: QuerySet[Any], settle: Callable[[QuerySet[Any]], object], *, most: int = 200) -> None:
    """Work through due rows in short transactions, so that a backlog never keeps other writers waiting.

    `settle` gets the rows of one batch that are still due, and must leave them no longer due.
    """
    for _ in range(most):
        ids = list(due.values_list("pk", flat=True)[:BATCH])
        if ids:
            with writing():
                settle(due.filter(pk__in=ids))
        if len(ids) < BATCH:
            return
