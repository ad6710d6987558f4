"""Small pieces of markup, for templates and for code that renders rows."""

from functools import cache
from html import escape

from django.templatetags.static import static
from django.utils.safestring import SafeString
from django.utils.translation import gettext

asset = cache(static)


def icon(name: str) -> SafeString:
    return SafeString(f'<svg class="icon" aria-hidden="true"><use href="{asset("desk/icons.svg")}#{name}"/></svg>')


def tag(text: object, tone: str = "neutral") -> SafeString:
    """A status in words. The tone (neutral, info, good, warning or danger) only repeats what they say."""
    return SafeString(f'<span class="tag {escape(tone)}">{escape(str(text))}</span>')


def agent_text(text: object, hint: str = "") -> SafeString:
    """Words that an agent chose, which the desk does not vouch for."""
    return SafeString(f'<q class="agent-text" title="{hint or agent_text_hint()}">{escape(str(text))}</q>')


def agent_text_hint() -> str:
    return escape(gettext("Written by the agent"))
