"""What is due. The scheduler thread and Celery run this same list.

Due times live on rows, so a job can run late, twice, or twice at once, and the result is the same.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from sessions_app.actions.states import lapse_actions
from sessions_app.core.changes import forget_changes
from sessions_app.core.job_runs import JobRun
from sessions_app.core.replies import forget_replies
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import expire_sessions
from sessions_app.lifecycle.hosting import lose_silent_hosts
from sessions_app.lifecycle.retention import forget_evidence, forget_history
from sessions_app.lifecycle.take_overs import lapse_take_overs
from sessions_app.lifecycle.tallies import tally_last_day, tally_last_hours, tally_last_month
from sessions_app.lifecycle.tasks import abandon_tasks
from sessions_app.notes.retention import forget_old_notes
from sessions_app.notifications.deliveries import forget_deliveries
from sessions_app.notifications.sending import send_notifications
from sessions_app.sessions.verdicts import follow_up_endings
from sessions_app.tenants.logins.store import forget_logins


@dataclass(frozen=True)
class Job:
    work: Callable[[], object]
    every: timedelta

    @property
    def name(self) -> str:
        return self.work.__name__

    def run(self) -> None:
        self.work()
        with writing():
            JobRun.objects.update_or_create(name=self.name, defaults={"finished_at": timezone.now()})


JOBS = [
    Job(expire_sessions, timedelta(seconds=2)),
    Job(lapse_actions, timedelta(seconds=2)),
    Job(lapse_take_overs, timedelta(seconds=2)),
    Job(send_notifications, timedelta(seconds=2)),
    Job(follow_up_endings, timedelta(seconds=5)),
    Job(tally_last_hours, timedelta(seconds=15)),
    Job(tally_last_day, timedelta(minutes=5)),
    Job(tally_last_month, timedelta(hours=6)),
    Job(abandon_tasks, timedelta(minutes=10)),
    Job(forget_evidence, timedelta(minutes=10)),
    Job(forget_history, timedelta(hours=1)),
    Job(lose_silent_hosts, timedelta(seconds=5)),
    Job(forget_changes, timedelta(minutes=1)),
    Job(forget_logins, timedelta(minutes=10)),
    Job(forget_replies, timedelta(minutes=10)),
    Job(forget_deliveries, timedelta(hours=1)),
    Job(forget_old_notes, timedelta(hours=1)),
]
