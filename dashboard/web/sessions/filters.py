"""Narrowing a list of sessions. The list, its export and its bulk revoke all read the same parameters here."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dashboard.web.core.filters import StrictFilter
from sessions_app.core.text import tidy
from sessions_app.sessions.models import Session, Verdict
from sessions_app.sessions.sites import parse_address
from sessions_app.tenants.models import Agent

Sessions = QuerySet[Session]
SEARCHED = ("site__origin", "site_tenant", "owner__email", "identity__name", "agent__name", "task__title")
SEARCHED_FIRST = 5_000


class SessionFilter(StrictFilter):
    q = filters.CharFilter(
        label=_("Search"), method=lambda sessions, name, text: sessions, max_length=100, widget=forms.SearchInput
    )
    verdict = filters.ChoiceFilter(label=_("On the site"), choices=Verdict.choices, empty_label=_("Any result"))
    site = filters.CharFilter(label=_("Site"), method="on_site", max_length=2000)

    def chosen(self) -> Sessions:
        return self._searched(super().chosen())

    def listed(self) -> tuple[Sessions, bool]:
        """The same for a page, and whether a search stopped short. No index helps a search, so it starts small."""
        sessions = self.chosen()
        if self.form.cleaned_data["q"] and not self.data.get("deep"):
            for edge in self.qs.order_by("-id").values_list("id", flat=True)[SEARCHED_FIRST : SEARCHED_FIRST + 1]:
                return sessions.filter(pk__gt=edge), True
        return sessions, False

    def on_site(self, sessions: Sessions, name: str, text: str) -> Sessions:
        origin = parse_address(text, field=name).origin
        return sessions.filter(Session.on_site(self.actor, origin))

    def _searched(self, sessions: Sessions) -> Sessions:
        words = tidy(self.form.cleaned_data["q"]).split()
        anywhere = (Q(*((f"{field}__icontains", word) for field in SEARCHED), _connector=Q.OR) for word in words)
        return sessions.filter(*anywhere)


class TenantFilter(SessionFilter):
    state = filters.ChoiceFilter(
        label=_("State"),
        method="in_state",
        empty_label=None,
        choices=[("live", _("Live")), ("ended", pgettext_lazy("state", "Ended")), ("all", _("All"))],
    )
    person = filters.CharFilter(label=_("Person's e-mail"), method="of_person", max_length=254)
    agent = filters.UUIDFilter(label=_("Agent"), method="held_by", widget=forms.HiddenInput)

    def filter_queryset(self, sessions: Sessions) -> Any:
        self.form.cleaned_data["state"] = self.form.cleaned_data.get("state") or "live"
        return super().filter_queryset(sessions)

    def in_state(self, sessions: Sessions, name: str, state: str) -> Sessions:
        live = Session.live(timezone.now())
        return sessions.filter({"live": live, "ended": ~live, "all": Q()}[state])

    def of_person(self, sessions: Sessions, name: str, email: str) -> Sessions:
        return sessions.filter(owner__email=email.lower())

    def held_by(self, sessions: Sessions, name: str, agent_id: Any) -> Sessions:
        # Naming the person of a personal agent lets the database use its index.
        owners = Agent.visible_to(self.actor).filter(pk=agent_id, kind=Agent.Kind.PERSONAL).values_list("owner_id")
        return sessions.filter(Session.held_by(agent_id), *(Q(owner_id=owner_id) for (owner_id,) in owners))
