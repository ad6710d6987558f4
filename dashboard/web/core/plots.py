"""Stacked bars for components/plot.html. Positions are percentages, so a plot fits any width."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.html import format_html, format_html_join

BAR_SHARE = 0.6  # Of the width that each label gets.
MOST_TICKS = 8


class Series(NamedTuple):
    label: str
    tone: str
    values: list[int]


def bar_plot(title: str, labels: list[str], series: list[Series]) -> dict[str, object]:
    top = _round_up(max(map(sum, zip(*(each.values for each in series), strict=True))))
    bar = '<rect class="{}" x="{}%" y="{}%" width="{}%" height="{}%" rx="1.5"><title>{}</title></rect>'
    return {
        "title": title,
        "series": series,
        "ticks": list(_ticks(labels)),
        "scale": [("0%", f"{top:,}"), ("50%", f"{top // 2:,}"), ("100%", "0")],
        "bars": format_html_join("", bar, _bars(labels, series, top)),
    }


def _ticks(labels: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Place, label, and whether a narrow plot leaves it out. They are counted back from the newest bar."""
    every = -(-len(labels) // MOST_TICKS)
    for count, index in enumerate(range(len(labels) - 1, -1, -every)):
        yield f"{(index + 0.5) * 100 / len(labels):.2f}%", labels[index], count % 2 == 1


def _bars(labels: list[str], series: list[Series], top: int) -> Iterator[tuple[object, ...]]:
    slot = 100 / len(labels)
    for index, label in enumerate(labels):
        y = 100.0
        for each in (each for each in series if each.values[index]):
            height = each.values[index] * 100 / top
            y -= height
            box = (slot * (index + (1 - BAR_SHARE) / 2), y, slot * BAR_SHARE, height)
            caption = format_html("{}, {}: {}", label, each.label, each.values[index])
            yield (each.tone, *(f"{number:.2f}" for number in box), caption)


def _round_up(highest: int) -> int:
    """The top of the scale: a round number that halves into another."""
    magnitude: int = 10 ** (len(str(highest)) - 1)
    return next(step * magnitude for step in (2, 4, 6, 8, 10) if step * magnitude >= highest)
