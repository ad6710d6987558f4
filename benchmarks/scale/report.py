"""The figures as Markdown tables, one for each interface."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from benchmarks.scale.meter import Runs


@dataclass
class Measured:
    runs: dict[tuple[str, str], Runs]
    routes: set[str]
    megabytes: float


Results = dict[tuple[str, int], Measured]


def report(results: Results) -> str:
    columns = [f"{database} {size:,}" for database, size in results]
    steps = list(next(iter(results.values())).runs)
    parts = [
        "## Memory of `serve`, in MB",
        _table(columns, [[f"{each.megabytes:.0f}" for each in results.values()]]),
    ]
    for interface in dict.fromkeys(interface for interface, _ in steps):
        rows = (_row(step, results) for step in steps if step[0] == interface)
        parts += [f"## {interface}", _table(["ms", *columns, "Growth", "Queries"], rows)]
    return "\n\n".join([*parts, "## Routes that were not timed", ", ".join(_untimed(results))])


def _row(step: tuple[str, str], results: Results) -> list[str]:
    runs = {key: each.runs[step] for key, each in results.items()}
    *_, smaller, largest = sorted(size for database, size in runs if database == next(iter(runs))[0])
    growth = max(runs[name, largest].milliseconds / runs[name, smaller].milliseconds for name, _ in runs)
    fewest, most = min(each.queries for each in runs.values()), max(each.queries for each in runs.values())
    times = [f"{each.milliseconds:,.{1 if each.milliseconds < 100 else 0}f}" for each in runs.values()]
    return [step[1], *times, f"{growth:.1f}x", str(most) if fewest == most else f"{fewest} to {most}"]


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---", *["--:"] * (len(head) - 1)], *rows))


def _untimed(results: Results) -> Iterator[str]:
    from tests.support.routes import ROUTES  # It reads the URL map, so Django must be set up first.

    timed = set().union(*(each.routes for each in results.values()))
    return (f"`{route}`" for route in ROUTES if route not in timed)
