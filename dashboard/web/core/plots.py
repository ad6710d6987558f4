"""Stacked bars for components/plot.html. Positions are percentages, so a plot fits any width."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.html import format_html, format_html_join

BAR_SHARE = 0.7  # Of the width that each label gets.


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
        "labels": labels,
        "scale": [("0%", f"{top:,}"), ("50%", f"{top // 2:,}"), ("100%", "0")],
        "bars": format_html_join("", bar, _bars(labels, series, top)),
    }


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
