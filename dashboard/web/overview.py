"""The admins' overview: sessions, denials and verdicts over time."""

from collections import Counter
from datetime import datetime, timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from dashboard.web.core.paging import capped_count, url_with
from dashboard.web.core.plots import Series, bar_plot
from sessions_app.core.actors import Actor
from sessions_app.lifecycle.tallies import COUNTS, Tally
from sessions_app.sessions.models import Session

SPANS = {"day": (_("24 hours"), 24), "week": (_("7 days"), 7), "month": (_("30 days"), 30)}


@page(roles=OVERSEERS)
def overview(request: PageRequest) -> HttpResponse:
    span = request.GET["span"] if request.GET.get("span") in SPANS else "week"
    bins = _bins(request.actor, count=SPANS[span][1], hourly=span == "day")
    total = sum(bins.values(), Counter())
    facts = {
        "spans": [(url_with(request, span=name), label, name == span) for name, (label, _count) in SPANS.items()],
        "live": capped_count(Session.visible_to(request.actor).filter(Session.live(timezone.now()))),
        "total": total,
        "rate": f"{total['verified'] * 100 // total['ended']}%" if total["ended"] else "",
        "bins": list(bins.items()),
        "plots": _plots(bins),
    }
    return render(request, "tenant/overview.html", facts)


def _bins(actor: Actor, *, count: int, hourly: bool) -> dict[str, Counter[str]]:
    """The counts of each hour or day, in the viewer's zone, oldest first."""

    def start_of(moment: datetime) -> datetime:
        local = timezone.localtime(moment)
        return local.replace(hour=local.hour if hourly else 0, minute=0, second=0, microsecond=0)

    step = timedelta(hours=1 if hourly else 24)
    starts = [start_of(timezone.now()) - back * step for back in reversed(range(count))]
    bins: dict[datetime, Counter[str]] = {start: Counter() for start in starts}
    for tally in Tally.visible_to(actor).filter(hour__gte=starts[0]).values("hour", *COUNTS):
        bins.get(start_of(tally.pop("hour")), Counter()).update(tally)
    for counts in bins.values():
        counts["unproved"] = counts["ended"] - counts["verified"] - counts["still_valid"]
    # Translators: a day on a plot's axis, in the notation of Django's date filter.
    spelling = "H:i" if hourly else gettext("M j")
    return {date_format(start, spelling): counts for start, counts in bins.items()}


def _plots(bins: dict[str, Counter[str]]) -> list[dict[str, object]]:
    def series(name: str, label: str, tone: str) -> Series:
        return Series(label, tone, [counts[name] for counts in bins.values()])

    verdicts = [
        series("verified", gettext("Verified signed out"), "good"),
        series("unproved", gettext("Not proved"), "neutral"),
        series("still_valid", gettext("Still signed in"), "danger"),
    ]
    return [
        bar_plot(gettext("Sessions started"), list(bins), [series("sessions", gettext("Sessions"), "info")]),
        bar_plot(gettext("Actions denied"), list(bins), [series("denials", gettext("Denials"), "warning")]),
        bar_plot(gettext("What became of ended sessions"), list(bins), verdicts),
    ]


urlpatterns = [path("overview/", overview, name="overview")]
