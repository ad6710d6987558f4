"""Changes to a recipe's text that keep the admin's comments and order. The result is checked like typed text."""

from collections.abc import Mapping
from typing import Any

import tomlkit


def with_values(text: str, values: Mapping[str, object]) -> str:
    """Keys are dotted, as in `probe.path`. An empty value removes its key, and the section if that was its last."""
    document = tomlkit.parse(text)
    for dotted, value in values.items():
        section, _, key = dotted.rpartition(".")
        table: Any = document.setdefault(section, tomlkit.table()) if section else document
        if value:
            table[key] = value
        else:
            table.pop(key, None)
        if section and not table:
            del document[section]
    return tomlkit.dumps(document)


def with_rule(text: str, rule: Mapping[str, str]) -> str:
    document: Any = tomlkit.parse(text)
    if not document.get("rules"):
        document.pop("rules", None)
        return f"{tomlkit.dumps(document).rstrip()}\n\n{tomlkit.dumps({'rules': [dict(rule)]})}".lstrip()
    document["rules"].append(dict(rule))
    return tomlkit.dumps(document)


def without_rule(text: str, index: int) -> str:
    document: Any = tomlkit.parse(text)
    del document["rules"][index]
    return tomlkit.dumps(document)
