"""Celery may deliver a job twice, even to two workers at once."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network
from threading import Barrier

from django.db import connection

from sessions_app.audit.models import AuditEvent
from sessions_app.jobs import JOBS
from sessions_app.notifications.events import POSTED
from sessions_app.notifications.models import Delivery
from sessions_app.notifications.sending import send_notifications
from sessions_app.notifications.webhooks import add_webhook
from tests.support.desk import ok
from tests.support.receivers import receiving
from tests.support.tools import eventually


def run_every_job_twice_at_once():
    together = Barrier(2, timeout=60)

    def worker(job):
        together.wait()
        job.run()
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        for job in JOBS:
            list(pool.map(worker, [job, job]))


def everything_is_sent():
    send_notifications()
    return not Delivery.unscoped.exclude(state=Delivery.State.DELIVERED).exists()


def test_a_job_delivered_twice_makes_one_transition_and_one_notification(transactional_db, admin, clock, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with receiving() as receiver:
        add_webhook(actor=admin.actor, url=receiver.url, events=POSTED)
        lease = admin.agent.lease()
        lease.ask("send_message", object="left unanswered")
        ok(lease.start(admin.approve(lease.ask())))

        # Past the actions' deadlines, the session's, the wait for its proof, and the task's.
        for passed in ({"minutes": 3}, {"minutes": 16}, {"minutes": 16}, {"minutes": 6}, {"days": 8}):
            clock.advance(**passed)
            run_every_job_twice_at_once()
            eventually(everything_is_sent)

    transitions = Counter(AuditEvent.unscoped.values_list("event", "subject_id"))
    assert set(transitions.values()) == {1}
    assert Counter(receiver.types) == {
        "session.opened": 1,
        "approval.waiting": 2,
        "action.needs_checking": 1,
        "session.ended": 1,
        "verification.failed": 1,
    }
