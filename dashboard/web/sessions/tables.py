from functools import cache, cached_property
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.marks import agent_text, agent_text_hint, tag
from dashboard.web.core.pages import PageRequest
from dashboard.web.core.tables import Column, Table, id_text, url_pattern
from sessions_app.sessions.listing import tasks_of
from sessions_app.sessions.models import EndReason, Mode, Verdict

VERDICT_TONES: dict[str, str] = {
    Verdict.VERIFIED_GONE: "good",
    Verdict.STILL_VALID: "danger",
    Verdict.INCONCLUSIVE: "warning",
}
TITLES_SHOWN = 3


def verdict_tag(verdict: str) -> SafeString:
    """A session that the clock has ended has no verdict until a job writes that down."""
    return tag(Verdict(verdict or Verdict.PENDING).label, VERDICT_TONES.get(verdict, "neutral"))


class Words:
    """What is the same in every row, as markup."""

    def __init__(self) -> None:
        self.hint = agent_text_hint()
        self.end, self.acting_as = escape(gettext("End")), escape(pgettext("acting as a site tenant", "as"))
        self.live_tags = {False: tag(gettext("Live"), "good"), True: tag(gettext("Agent paused"), "warning")}
        self.kinds = {True: escape(gettext("Hosted")), False: escape(gettext("Reported"))}
        self.own_word = escape(gettext("The agent's own word"))
        self.modes = {Mode.ISOLATED: "", Mode.SHARED: f" · {escape(str(Mode.SHARED.label))}"}


@cache
def _words_in(language: str) -> Words:
    return Words()


class SessionCells(Table):
    """How the session lists draw their cells."""

    def __init__(self, request: PageRequest, **options: Any) -> None:
        super().__init__(request, **options)
        self.actor, self.words = request.actor, _words_in(self.clock.language)
        self.page_url, self.end_url = url_pattern("session"), url_pattern("end_session")

    @cached_property
    def sharing(self) -> dict[Any, list[tuple[Any, str]]]:
        return tasks_of([row for row in self.shown if row.mode == Mode.SHARED], self.actor)

    def render_site(self, record: Any) -> SafeString:
        key, site = id_text(record.id), escape(record.origin.removeprefix("https://"))
        link = f'<a id="site-{key}" href="{self.page_url % key}">{site}</a>'
        if not record.site_tenant:
            return SafeString(link)
        name = escape(record.site_tenant) if record.read else agent_text(record.site_tenant, self.words.hint)
        return SafeString(f"{link}<small>{self.words.acting_as} {name}</small>")

    def render_task(self, record: Any) -> SafeString:
        titles = [title for _id, title in self.sharing[record.id]] if record.mode == Mode.SHARED else [record.title]
        if not titles and not self.actor.is_agent:  # Nobody holds this shared login, so name the task that opened it.
            titles = [record.title]
        shown = "<br>".join([agent_text(title, self.words.hint) for title in titles[:TITLES_SHOWN]])
        more = f" +{len(titles) - TITLES_SHOWN}" if len(titles) > TITLES_SHOWN else ""
        return SafeString(f"{shown}{more}<small>{escape(record.agent_name)}</small>")

    def render_identity(self, record: Any) -> str:
        return str(record.identity_name)

    def render_expires(self, record: Any) -> SafeString:
        return self.clock.relative(record.ended_at or record.expires_at)

    def render_status(self, record: Any) -> SafeString:
        state = self.words.live_tags[record.paused] if record.live else verdict_tag(record.verdict)
        on_its_word = not record.hosted and record.verdict not in ("", Verdict.PENDING)
        source = self.words.own_word if on_its_word else self.words.kinds[record.hosted]
        return SafeString(f"{state}<small>{source}{self.words.modes[record.mode]}</small>")

    def render_end(self, record: Any) -> SafeString:
        if not record.live:
            return SafeString("")
        key = id_text(record.id)
        target = f'href="{self.end_url % key}" aria-describedby="site-{key}"'
        return SafeString(f'<a class="button small" {target}>{self.words.end}</a>')


class LiveTable(SessionCells):
    caption = _("Live sessions")

    site = Column(_("Site"), heads_row=True)
    task = Column(_("Task"))
    identity = Column(_("Identity"))
    expires = Column(_("Expires"))
    status = Column(_("Status"))
    end = Column(style="actions")


class HistoryTable(SessionCells):
    caption = _("Ended sessions")

    site = Column(_("Site"), heads_row=True)
    task = Column(_("Task"))
    identity = Column(_("Identity"))
    ended = Column(_("Ended"))
    status = Column(_("On the site"))

    def render_ended(self, record: Any) -> SafeString:
        reason = EndReason(record.end_reason).label if record.end_reason else gettext("It expired")
        why = f"{reason}: {record.ended_by}" if record.end_reason == EndReason.REVOKED else reason
        return SafeString(f"{self.render_expires(record)}<small>{escape(str(why))}</small>")


class TenantTable(SessionCells):
    caption = _("Every session in the tenant")
    default_sort = "-started"

    select = Column(style="select")
    site = Column(_("Site"), heads_row=True, order_by="site__origin")
    person = Column(_("Person"), order_by="owner__email", style="person")
    task = Column(_("Task"))
    started = Column(_("Started"), order_by="id")
    expires = Column(_("Ends"), order_by="expires_at")
    status = Column(_("Status"))
    end = Column(style="actions")

    def render_select(self, record: Any) -> SafeString:
        box = (
            f'<input type="checkbox" form="selection" name="id" value="{record.id}" aria-labelledby="site-{record.id}">'
        )
        return SafeString(box if record.live else "")

    def render_person(self, record: Any) -> SafeString:
        return SafeString(f"{escape(record.email)}<small>{escape(record.identity_name)}</small>")

    def render_started(self, record: Any) -> SafeString:
        return self.clock.relative(record.created_at)
