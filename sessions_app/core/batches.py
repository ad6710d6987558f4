from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from sessions_app.core.transactions import writing

BATCH = 500
CHUNK = 1_000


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


def streamed(
    rows: QuerySet[Any, dict[str, Any]], *, key: str = "id", newest_first: bool = False
) -> Iterator[dict[str, Any]]:
    """Every row, for a download. `key` is the name under which a row holds its id.

    Each chunk is a query of its own. With a cursor, PostgreSQL would first copy out the whole result, and a slow
    reader would keep SQLite from emptying its log.
    """
    ordered, beyond = rows.order_by("-pk" if newest_first else "pk"), "pk__lt" if newest_first else "pk__gt"
    chunk = list(ordered[:CHUNK])
    while chunk:
        yield from chunk
        chunk = list(ordered.filter(**{beyond: chunk[-1][key]})[:CHUNK])
