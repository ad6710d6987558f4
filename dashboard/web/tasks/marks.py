"""How a task's state and a screen's hash are drawn."""

from django.utils.safestring import SafeString
from django.utils.translation import gettext

from dashboard.web.core.marks import tag
from sessions_app.recovery.heartbeat import is_interrupted
from sessions_app.sessions.models import Task

TONES: dict[str, str] = {
    Task.State.RUNNING: "info",
    Task.State.SUCCEEDED: "good",
    Task.State.FAILED: "danger",
    Task.State.ABANDONED: "warning",
}


def state_tag(task: Task) -> SafeString:
    if is_interrupted(task):
        return tag(gettext("Interrupted"), "warning")
    return tag(task.get_state_display(), TONES.get(task.state, "neutral"))


def sketch(screen: dict[str, object] | None) -> SafeString:
    """The hash's bits as a square of cells, which looks like the page seen from far away."""
    bits = str((screen or {}).get("hash", ""))
    if not bits:
        return SafeString("")
    side = 16 if len(bits) == 64 else 8
    cells = f"{int(bits, 16):0{side * side}b}"
    path = "".join(f"M{at % side} {at // side}h1v1h-1z" for at, bit in enumerate(cells) if bit == "1")
    frame = f'viewBox="0 0 {side} {side}" preserveAspectRatio="none"'
    return SafeString(f'<svg class="sketch" {frame} aria-hidden="true"><path d="{path}"/></svg>')
