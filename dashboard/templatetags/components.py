"""The pages' components. They are built in, as is `i18n`, so no template loads them."""

from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django import template
from django.middleware.csrf import get_token
from django.template import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import get_language, ngettext

from dashboard.web.core import marks
from dashboard.web.core.navigation import navigation
from dashboard.web.core.pages import is_poll
from dashboard.web.core.paging import Page, url_with
from dashboard.web.core.retelling import retell
from dashboard.web.core.times import Clock
from dashboard.web.core.waiting import waiting_for
from sessions_app.tenants.links import awaits_setup

register = template.Library()

ICONS = {"good": "check", "success": "check", "warning": "alert", "danger": "alert", "error": "alert"}

register.filter(retell)
register.simple_tag(awaits_setup)
register.simple_tag(marks.icon, name="icon")
register.simple_tag(marks.tag, name="tag")
register.simple_tag(marks.agent_text, name="agent_text")
register.simple_tag(lambda path: marks.asset(path), name="asset")

_fixed_url = cache(reverse)


@register.simple_tag
def fixed_url(name: str) -> str:
    """`{% url %}` for an address without parameters, worked out once."""
    return _fixed_url(name)


@register.simple_tag
def fixed(name: str) -> SafeString:
    """`{% include %}` for a template that uses no variables, rendered once in each language."""
    return _rendered(name, get_language())


@cache
def _rendered(name: str, language: str) -> SafeString:
    return render_to_string(name)


@register.simple_tag
def when(moment: datetime | None) -> str:
    return Clock().relative(moment) if moment else ""


@register.simple_tag
def exact(moment: datetime | None) -> str:
    return Clock().exact(moment) if moment else ""


@register.filter
def span(length: timedelta) -> str:
    seconds = int(length.total_seconds())
    if seconds < 60:  # Django's own words start at a minute.
        return ngettext("%d second", "%d seconds", seconds) % seconds
    now = timezone.now()
    return timesince(now - length, now)


@register.simple_tag(takes_context=True)
def context_field(context: Context) -> SafeString:
    return format_html('<input type="hidden" name="context" value="{}">', context["request"].viewer.context)


@register.simple_tag(takes_context=True)
def guard(context: Context) -> SafeString:
    """What every POST form carries: the CSRF token, and the context in which the form was opened."""
    token = format_html('<input type="hidden" name="csrfmiddlewaretoken" value="{}">', get_token(context["request"]))
    return token + context_field(context)


@register.simple_tag(takes_context=True)
def guarded_url(context: Context, name: str, *args: object, **changes: str) -> str:
    """The address of an export or a bulk act, with this page's filters and context."""
    request = context["request"]
    query = url_with(request, context=request.viewer.context, **changes).partition("?")[2]
    return f"{reverse(name, args=args)}?{query}"


@register.simple_block_tag
def capture(content: SafeString) -> SafeString:
    return SafeString(content.strip())


@register.simple_block_tag
def fact(content: SafeString, label: str) -> SafeString:
    return format_html("<div><dt>{}</dt><dd>{}</dd></div>", label, content)


@register.simple_block_tag
def notice(content: SafeString, tone: str = "info", title: str = "", kind: str = "") -> SafeString:
    heading = format_html("<strong>{}</strong>", title) if title else ""
    icon = marks.icon(ICONS.get(tone, "info"))
    return format_html('<div class="notice {} {}">{}<div>{}{}</div></div>', tone, kind, icon, heading, content)


@register.simple_block_tag
def receipt(content: SafeString, title: str, tone: str = "good") -> SafeString:
    return notice(format_html("<h2>{}</h2>{}", title, content), tone, kind="receipt")


@register.simple_block_tag
def empty_state(content: SafeString, title: str, icon: str = "window") -> SafeString:
    return format_html('<div class="empty">{}<strong>{}</strong><div>{}</div></div>', marks.icon(icon), title, content)


@register.simple_block_tag(takes_context=True)
def live(context: Context, content: SafeString, name: str, every: int = 3) -> SafeString:
    """A region that asks for its own page again, and takes its new content from the reply."""
    request = context["request"]
    return format_html(
        '<div id="{}" class="sections" data-poll="{}" hx-get="{}" hx-trigger="every {}s, refresh" hx-sync="this:drop"'
        ' hx-ext="patch" hx-swap="patch ignoreTitle:true" hx-disinherit="*">{}</div>',
        *(name, request.version, request.get_full_path(), every, content),
    )


@register.inclusion_tag("components/code.html")
def code(text: str, label: str) -> dict[str, str]:
    return {"text": text, "label": label}


@register.simple_tag
def pager(page: Page) -> str:
    return render_to_string("components/pager.html", {"page": page}) if page.previous_url or page.next_url else ""


@register.simple_tag
def shell(request: Any, nothing_waits: bool = False) -> dict[str, Any]:
    """What base.html shows around a page. A poll uses none of it."""
    viewer = getattr(request, "viewer", None)
    if viewer is None or is_poll(request):
        return {}
    return {
        "viewer": viewer,
        "navigation": navigation(request.path, viewer.actor.role, read_only=viewer.read_only),
        "waiting": waiting_for(viewer.actor, known_empty=nothing_waits),
    }
