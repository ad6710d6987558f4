"""Build a query once and run it many times.

On a hot path the ORM spends far longer building SQL than the database spends running it. `@compiled` keeps the
rule in the ORM, where every other caller shares it, and pays for the building once.
"""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec

from django.db import connections
from django.db.models import Expression, QuerySet, Value
from django.db.models.query import get_related_populators
from django.db.models.sql import UpdateQuery

from sessions_app.core.actors import Actor

P = ParamSpec("P")
ACTOR_IDS = ("tenant_id", "user_id", "agent_id")


class Slot(Expression):
    """Stands in for an argument while the query is built."""

    def __init__(self, name: str, example: object, attribute: str = "") -> None:
        super().__init__(output_field=Value(example).output_field)
        self.name, self.attribute = name, attribute
        self.label = f"{name}__{attribute}"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)

    def fill(self, arguments: dict[str, Any], database: Any) -> Any:
        value = arguments[self.name]
        return self.output_field.get_db_prep_value(
            getattr(value, self.attribute) if self.attribute else value, database
        )


class Statement:
    def __init__(self, query: Any) -> None:
        self.compiler = query.get_compiler("default")
        sql, params = self.compiler.as_sql()
        self.slots = {each.label: each for each in params if isinstance(each, Slot)}
        # Constants go into the text, so that one plan can be kept and still use a partial index.
        quote = self.compiler.connection.schema_editor().quote_value
        marks = (f"%({each.label})s" if isinstance(each, Slot) else quote(each).replace("%", "%%") for each in params)
        self.sql = sql.replace("%%", "%%%%") % tuple(marks)

    def bind(self, arguments: dict[str, Any], database: Any) -> dict[str, Any]:
        return {label: slot.fill(arguments, database) for label, slot in self.slots.items()}


class Select(Statement):
    def __init__(self, rows: Any) -> None:
        super().__init__(rows.query)
        columns = self.compiler.select[: self.compiler.col_count]
        self.new_row = _as_model(self.compiler) if rows.query.default_cols else _as_tuple(columns)
        self.converters = self.compiler.get_converters([column for column, _, _ in columns])

    def run(self, arguments: dict[str, Any]) -> list[Any]:
        database = connections["default"]
        with database.cursor() as cursor:
            cursor.execute(self.sql, self.bind(arguments, database))
            rows = cursor.fetchall()
        if rows and self.converters:
            columns = list(zip(*rows, strict=True))
            for at, (converters, expression) in self.converters.items():
                columns[at] = _converted(columns[at], converters, expression, database)
            rows = zip(*columns, strict=True)
        return list(map(self.new_row, rows))


def _as_tuple(columns: list[Any]) -> Callable[[Any], Any]:
    return partial(tuple.__new__, namedtuple("Row", [name for _, _, name in columns]))


def _as_model(compiler: Any) -> Callable[[Any], Any]:
    """As iterating over a queryset would give it, with its annotations and `select_related` rows."""
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[at][0].target.attname for at in places]
    populators = get_related_populators(compiler.klass_info, compiler.select, "default")  # type: ignore[call-arg]

    def build(row: Any) -> Any:
        found = model.from_db("default", names, [row[at] for at in places])
        for populator in populators:
            populator.populate(row, found)
        for name, at in compiler.annotation_col_map.items():
            setattr(found, name, row[at])
        return found

    return build


def _converted(values: Any, converters: list[Any], expression: Any, database: Any) -> Any:
    for convert in converters:
        values = [convert(value, expression, database) for value in values]
    return values


class Update(Statement):
    def __init__(self, change: tuple[Any, dict[str, Any]]) -> None:
        rows, values = change
        query = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        super().__init__(query)

    def run(self, arguments: dict[str, Any]) -> int:
        database = connections["default"]
        with database.cursor() as cursor:
            cursor.execute(self.sql, self.bind(arguments, database))
            return int(cursor.rowcount)


def compiled(build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[Any]]:
    """Decorate a function that returns a query. Called with keywords, it gives models, or named tuples for `values()`.

    The function runs once for each shape of its arguments. It may branch on a bool, on None and on an actor's role;
    every other argument reaches it as a placeholder, good only for use in the query.
    """
    return _once_per_shape(build, Select)


def compiled_update(build: Callable[P, tuple[QuerySet[Any], dict[str, Any]]]) -> Callable[P, int]:
    """The same for a function that returns rows and the values to set on them. The call returns how many changed."""
    return _once_per_shape(build, Update)


def _once_per_shape(build: Callable[..., Any], statement: type[Select | Update]) -> Callable[..., Any]:
    built: dict[tuple[Any, ...], Select | Update] = {}

    @wraps(build)
    def run(**arguments: Any) -> Any:
        shape = (*arguments, *map(_shape, arguments.values()))
        if shape not in built:
            built[shape] = statement(build(**{name: _stand_in(name, value) for name, value in arguments.items()}))
        return built[shape].run(arguments)

    return run


def _shape(value: object) -> object:
    if isinstance(value, Actor):
        return value.via, value.role, value.tenant_id is None, value.user_id is None, value.agent_id is None
    return value if isinstance(value, bool) else type(value)


def _stand_in(name: str, value: object) -> object:
    if isinstance(value, Actor):
        ids = {each: getattr(value, each) for each in ACTOR_IDS}
        slots: dict[str, Any] = {each: Slot(name, example, each) for each, example in ids.items() if example}
        return replace(value, label="", signed_in_at=None, **slots)
    return value if value is None or isinstance(value, bool) else Slot(name, value)
