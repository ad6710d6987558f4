"""Times as markup. Lists call these for every row, so they build strings and use no template."""

from datetime import datetime, tzinfo
from functools import lru_cache

from django.utils import timezone, translation
from django.utils.safestring import SafeString
from django.utils.translation import ngettext_lazy

UNITS = [
    (86400, ngettext_lazy("in %d day", "in %d days"), ngettext_lazy("%d day ago", "%d days ago")),
    (3600, ngettext_lazy("in %d hour", "in %d hours"), ngettext_lazy("%d hour ago", "%d hours ago")),
    (60, ngettext_lazy("in %d minute", "in %d minutes"), ngettext_lazy("%d minute ago", "%d minutes ago")),
    (1, ngettext_lazy("in %d second", "in %d seconds"), ngettext_lazy("%d second ago", "%d seconds ago")),
]


class Clock:
    """The time, zone and language of one response, read once."""

    def __init__(self) -> None:
        self.now = timezone.now()
        self.zone = timezone.get_current_timezone()
        self.language = translation.get_language()

    def relative(self, moment: datetime) -> SafeString:
        seconds = (moment - self.now).total_seconds()
        unit = next((index for index, (size, _, _) in enumerate(UNITS) if abs(seconds) >= size), -1)
        words = _in_words(round(seconds / UNITS[unit][0]), unit, self.language)
        stamp, local = _spellings(moment, self.zone)
        return SafeString(f'<time datetime="{stamp}" title="{local}" data-relative>{words}</time>')

    def exact(self, moment: datetime) -> SafeString:
        stamp, local = _spellings(moment, self.zone)
        return SafeString(f'<time datetime="{stamp}">{local}</time>')


def _spellings(moment: datetime, zone: tzinfo) -> tuple[str, str]:
    local = moment.astimezone(zone)
    stamp = local.isoformat(timespec="seconds")
    return stamp, f"{stamp[:10]} {stamp[11:19]} {local.tzname()}"


@lru_cache(maxsize=1024)
def _in_words(count: int, unit: int, language: str) -> str:
    _, ahead, ago = UNITS[unit]
    return str((ahead if count > 0 else ago) % abs(count))
