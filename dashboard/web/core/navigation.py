"""The menu, as data. An entry shows to those whom its view's `@page` admits."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import resolve, reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.pages import Access


@dataclass(frozen=True)
class Entry:
    """One page, or several that share a row of tabs. Pages are given as URL name and label."""

    label: Any
    icon: str
    pages: dict[str, Any]


def _page(name: str, label: Any, icon: str) -> Entry:
    return Entry(label, icon, {name: label})


MENU: list[tuple[Any, list[Entry]]] = [
    (
        "",
        [
            _page("home", _("Home"), "home"),
            _page("approvals", _("Approvals"), "check"),
            _page("manual_flows", _("Manual flows"), "hand"),
            _page("tasks", _("Tasks"), "tasks"),
            _page("history", _("History"), "clock"),
            Entry(_("Agents and keys"), "key", {"agents": _("Yours"), "tenant_agents": _("Everyone's")}),
            _page("identities", _("Identities"), "identity"),
        ],
    ),
    (
        _("Tenant"),
        [
            _page("overview", _("Overview"), "chart"),
            _page("all_sessions", _("All sessions"), "window"),
            _page("members", _("Members"), "people"),
            _page("sites", _("Sites"), "globe"),
            _page("policy", _("Policy"), "shield"),
            _page("audit", _("Audit trail"), "document"),
            _page("isolation", _("Isolation"), "split"),
            Entry(_("System"), "pulse", {"health": _("Job health"), "hosts": _("Browser hosts")}),
            Entry(
                _("Settings"),
                "sliders",
                {
                    "tenant_settings": _("Limits"),
                    "tenant_security": _("Security"),
                    "evidence_settings": _("Evidence"),
                    "webhooks": _("Webhooks"),
                },
            ),
        ],
    ),
    (
        "",
        [
            Entry(_("Reference"), "book", {"tiers": _("What agents may do"), "inventory": _("What is recorded")}),
            Entry(
                _("Your account"),
                "person",
                {
                    "logins": _("Logins"),
                    "account_change_password": _("Password"),
                    "mfa_index": _("Second factor"),
                    "notifications": _("Notifications"),
                    "preferences": _("Preferences"),
                },
            ),
        ],
    ),
]


@dataclass(frozen=True)
class Navigation:
    menu: SafeString
    tabs: SafeString


def navigation(path: str, role: str, *, read_only: bool) -> Navigation:
    """For the page at this path: it belongs to the entry whose address is the longest start of it."""
    urls = _urls(role, read_only)
    current = max((name for name, url in urls.items() if path.startswith(url)), key=urls.__getitem__, default="")
    if current == "home" and path != urls["home"]:
        current = ""
    return _rendered(current, path == urls.get(current), role, read_only, get_language())


@cache
def _urls(role: str, read_only: bool) -> dict[str, str]:
    urls = {name: reverse(name) for _title, entries in MENU for entry in entries for name in entry.pages}
    # allauth's views have no rule of ours, and are for every person.
    rules = {name: getattr(resolve(url).func, "access", Access()) for name, url in urls.items()}
    return {name: url for name, url in urls.items() if rules[name].admits(role, read_only=read_only)}


@cache
def _rendered(current: str, on_it: bool, role: str, read_only: bool, language: str) -> Navigation:
    urls = _urls(role, read_only)
    groups, tabs = [], []
    for title, entries in MENU:
        links = []
        for entry in entries:
            pages = [(urls[name], label, name == current) for name, label in entry.pages.items() if name in urls]
            if pages:
                links.append({"entry": entry, "url": pages[0][0], "current": current in entry.pages})
            if on_it and current in entry.pages and len(pages) > 1:
                tabs = pages
        groups.append({"title": title, "links": links})
    menu = render_to_string("components/menu.html", {"groups": groups, "read_only": read_only})
    return Navigation(menu, render_to_string("components/tabs.html", {"tabs": tabs}))
