"""Inserts through one prepared statement, for the paths where `bulk_create` spends its time building SQL."""

from functools import cache
from types import NoneType
from typing import Any
from uuid import UUID

from django.db import connections
from django.db.models import CharField, ForeignKey, IntegerField, Model, SmallIntegerField, TextField, UUIDField

# Values of these types go to these fields without conversion.
AS_IS: dict[type, type] = {CharField: str, TextField: str, IntegerField: int, SmallIntegerField: int}


def insert(model: type[Model], rows: list[dict[str, Any]], *, skip_duplicates: bool = False) -> int:
    """Store rows given as dicts with the same keys (`task_id`, not `task`), and return how many were stored.

    Fields left out take their defaults.
    """
    return _plan(model, tuple(rows[0]), skip_duplicates).run(rows) if rows else 0


def is_one_statement(rows: list[dict[str, Any]]) -> bool:
    """Whether `insert` stores all of these or none by itself, as PostgreSQL's COPY does."""
    return len(rows) == 1 or connections["default"].vendor == "postgresql"


class _Plan:
    def __init__(self, model: type[Model], names: tuple[str, ...], skip_duplicates: bool) -> None:
        database, meta = connections["default"], model._meta
        fields: dict[str, Any] = {field.attname: field for field in meta.concrete_fields}
        self.given = [fields.pop(name) for name in names]
        omitted = [field for field in fields.values() if field is not meta.auto_field]
        self.computed = [field for field in omitted if field.has_default() and callable(field.default)]
        constant = [field for field in omitted if field not in self.computed]
        self.constants = [field.get_db_prep_save(field.get_default(), database) for field in constant]

        columns = [database.ops.quote_name(field.column) for field in (*self.given, *self.computed, *constant)]
        marks = ", ".join(["%s"] * len(columns))
        target = f"{database.ops.quote_name(meta.db_table)} ({', '.join(columns)})"
        self.sql = f"INSERT INTO {target} VALUES ({marks}){' ON CONFLICT DO NOTHING' if skip_duplicates else ''}"
        self.copy = f"COPY {target} FROM STDIN" if database.vendor == "postgresql" and not skip_duplicates else ""

    def run(self, rows: list[dict[str, Any]]) -> int:
        database = connections["default"]
        columns = [_prepared(field, [row[field.attname] for row in rows], database) for field in self.given]
        columns += [_prepared(field, [field.default() for _ in rows], database) for field in self.computed]
        values = list(zip(*columns, *([constant] * len(rows) for constant in self.constants), strict=True))
        with database.cursor() as cursor:
            if len(values) == 1:
                cursor.execute(self.sql, values[0])
            elif self.copy:
                with database.wrap_database_errors, cursor.copy(self.copy) as copy:
                    for row in values:
                        copy.write_row(row)
            else:
                cursor.executemany(self.sql, values)
            return int(cursor.rowcount)


_plan = cache(_Plan)


def _prepared(field: Any, values: list[Any], database: Any) -> list[Any]:
    """Convert a column for the database. Neighbouring rows often share a value, which is then converted once."""
    types = {*map(type, values)}
    if types <= {AS_IS.get(type(field)), NoneType}:
        return values
    are_ids = types == {UUID} and isinstance(field, UUIDField | ForeignKey)
    if are_ids and database.features.has_native_uuid_field:
        return values
    column, last, ready = [], object(), None
    for value in values:
        if value is not last:
            last, ready = value, value.hex if are_ids else field.get_db_prep_save(value, database)
        column.append(ready)
    return column
