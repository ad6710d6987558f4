"""One page of a timeline: which entries it shows, and the lanes beside them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.utils.safestring import SafeString
from django.utils.translation import gettext

from dashboard.web.core.pages import PageRequest
from dashboard.web.core.paging import PAGE_SIZE, Page, url_with
from dashboard.web.core.tables import url_pattern
from dashboard.web.tasks.marks import sketch
from sessions_app.core.errors import Invalid
from sessions_app.evidence.models import Step
from sessions_app.evidence.reading import Place
from sessions_app.lifecycle.timeline import Entry, Lane, entries
from sessions_app.sessions.models import Lease, Session, Task

END = "end"
STAMP = "%Y%m%dT%H%M%S.%f"


@dataclass
class Track:
    """A lane as this page draws it."""

    number: int
    name: str
    session: Session
    url: str
    sketch: str

    @property
    def session_url(self) -> str:
        return url_pattern("session") % self.session.pk


def page_of_entries(request: PageRequest, task: Task) -> Page:
    backwards, cursor = "before" in request.GET, request.GET.get("before") or request.GET.get("after")
    try:
        place = None if cursor in (None, "", END) else _place(str(cursor))
        only = _lane(request.GET["window"]) if request.GET.get("window") else None
    except ValueError:
        raise Invalid(gettext("This link into the timeline is damaged.")) from None
    found = entries(request.actor, task, place=place, backwards=backwards, limit=PAGE_SIZE + 1, only=only)
    more, shown = len(found) > PAGE_SIZE, found[:PAGE_SIZE][:: -1 if backwards else 1]
    earlier, later = (more, bool(place)) if backwards else (bool(place), more)
    return Page(
        shown,
        previous_url=url_with(request, before=_cursor(shown[0]) if shown else END) if earlier else "",
        next_url=url_with(request, after=_cursor(shown[-1])) if later and shown else "",
    )


def tracks_of(request: PageRequest, shown: Page) -> dict[Lane, Track]:
    lanes = dict.fromkeys(entry.lane for entry in shown if entry.lane)
    leases = Lease.visible_to(request.actor).select_related("session__site", "session__identity")
    held = leases.in_bulk({lane.lease_id for lane in lanes})
    screens = {entry.lane: entry.row.screen for entry in shown if isinstance(entry.row, Step) and entry.row.screen}
    return {
        lane: Track(
            number,
            lane.name,
            held[lane.lease_id].session,
            url_with(request, window=key(lane)),
            sketch(screens.get(lane)),
        )
        for number, lane in enumerate(lanes, 1)
    }


def lane_cells(count: int, track: Track | None, tone: str) -> SafeString:
    """A row's cell in each lane, with a mark in its own."""
    cells = ['<td class="lane"></td>'] * count
    if track:
        cells[track.number - 1] = f'<td class="lane"><span class="lane-mark {tone}">{track.number}</span></td>'
    return SafeString("".join(cells))


def key(lane: Lane) -> str:
    return f"{lane.lease_id.hex}:{lane.name}"


def _lane(text: str) -> Lane:
    lease_id, _, name = text.partition(":")
    if not name.isprintable():
        raise ValueError
    return Lane(UUID(lease_id), name)


def _cursor(entry: Entry) -> str:
    return f"{entry.place.at.astimezone(UTC):{STAMP}}_{entry.place.id.hex}"


def _place(cursor: str) -> Place:
    stamp, _, row_id = cursor.partition("_")
    return Place(datetime.strptime(stamp, STAMP).replace(tzinfo=UTC), UUID(row_id))
