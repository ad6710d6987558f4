"""How the desk as a whole is doing. Counts span tenants and name none."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Min
from django.utils import timezone

from sessions_app.actions.models import Action, State
from sessions_app.core.job_runs import JobRun
from sessions_app.jobs import JOBS
from sessions_app.notifications.deliveries import due
from sessions_app.notifications.models import Delivery
from sessions_app.sessions.hosts import LOST_AFTER
from sessions_app.sessions.models import Alert, Host, Session

GRACE = timedelta(minutes=1)


@dataclass(frozen=True)
class JobHealth:
    name: str
    every: timedelta
    finished_at: datetime | None

    @property
    def late(self) -> bool:
        """A job that keeps failing never finishes, so it shows as late too."""
        return self.finished_at is None or timezone.now() - self.finished_at > self.every + GRACE


def job_health() -> list[JobHealth]:
    finished = dict(JobRun.objects.values_list("name", "finished_at"))
    return [JobHealth(job.name, job.every, finished.get(job.name)) for job in JOBS]


def readings() -> dict[str, tuple[str, float]]:
    """Each by its name, with what it means."""
    now, actions = timezone.now(), Action.unscoped
    unchecked = actions.filter(tier="serial", state=State.NEEDS_CHECKING)
    oldest = due().aggregate(at=Min("due_at"))["at"] or now
    return {
        "live_sessions": ("Sessions that are live.", Session.unscoped.filter(Session.live(now)).count()),
        "waiting_approvals": ("Actions that wait for a person.", actions.filter(Action.waiting(now)).count()),
        "actions_needing_checking": ("Writes whose result a person must look up.", unchecked.count()),
        "open_alerts": ("Alerts that nobody has acknowledged.", Alert.unscoped.filter(closed_at=None).count()),
        "browser_hosts": ("Browser hosts that are running.", Host.objects.filter(seen_at__gt=now - LOST_AFTER).count()),
        "pending_deliveries": ("Messages still to be sent.", Delivery.unscoped.exclude(due_at=None).count()),
        "delivery_delay_seconds": ("How long the oldest due message has waited.", (now - oldest).total_seconds()),
    }
