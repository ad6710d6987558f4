import io

import pytest
from cryptography.fernet import InvalidToken
from django.core.management import CommandError, call_command

from sessions_app.core.errors import Conflict, Forbidden, NotFound
from sessions_app.core.sealing import unseal
from sessions_app.evidence.models import RawKey, RawRecord
from sessions_app.evidence.raw import read_raw, rotate_key
from tests.support.desk import ok
from tests.support.web import Tab

STEP = {"id": "1", "window": "main", "kind": "submit", "body": "city=Leeds&pw=hunter2", "snapshot": "Total: 42"}


def work(owner):
    lease = owner.agent.lease(task=owner.agent.task(instruction="Buy paper; the password is hunter2"))
    ok(lease.post("/steps", steps=[STEP]))
    return lease


@pytest.fixture
def records(owner, admin):
    Tab(admin).post("/settings/evidence/", retention_days=90, history_days=730, raw_days=7, raw_channel="on")
    lease = work(owner)
    ok(lease.post("/steps", steps=[STEP, {"window": "main", "kind": "click"}]))
    return {row.field: row for row in RawRecord.unscoped.all()}


def read(person, record):
    return read_raw(actor=person.actor, record_id=record.pk, reason="Complaint 12")


def test_it_is_off_by_default(owner):
    work(owner)
    assert not RawRecord.unscoped.exists()


def test_it_keeps_each_value_once_encrypted_and_without_its_passwords(records, auditor):
    assert RawRecord.unscoped.count() == 3 and "Leeds" not in records["body"].sealed
    assert {field: read(auditor, row) for field, row in records.items()} == {
        "instruction": "Buy paper; the password is •••",
        "body": "city = Leeds\npw = •••",
        "snapshot": "Total: 42",
    }


def test_only_an_auditor_reads_it(records, owner, admin, outsider):
    for person, refusal in ((owner, Forbidden), (admin, NotFound), (outsider, NotFound)):
        with pytest.raises(refusal):
            read(person, records["body"])


def test_a_read_needs_a_reason_which_the_person_sees(records, owner, auditor, teammate):
    tab, path = Tab(auditor), f"/tasks/raw/{records['body'].pk}/"
    for reply in (tab.get(path), tab.post(path, reason="  ")):
        assert "Leeds" not in reply.html
    assert "auditor has read" not in Tab(owner).get("/tasks/").words

    assert "city = Leeds" in tab.post(path, reason="Complaint 12").words
    assert "auditor has read" in Tab(owner).get("/tasks/").words
    for page in ("/tasks/raw-reads/", f"/tasks/{records['body'].task_id}/"):
        words = Tab(owner).get(page).words
        assert "auditor@example.com" in words and "Complaint 12" in words
    assert "Complaint 12" not in Tab(teammate).get("/tasks/raw-reads/").words


def test_it_is_gone_after_a_week_even_if_no_job_runs(clock, records, auditor):
    clock.advance(days=7, seconds=1)
    with pytest.raises(NotFound):
        read(auditor, records["body"])


@pytest.mark.django_db(transaction=True)
def test_after_rotation_everything_opens_and_the_old_key_opens_nothing(records, auditor):
    old = RawKey.objects.get()
    call_command("rotate_raw_key", stdout=io.StringIO())
    assert RawKey.objects.get() != old
    assert read(auditor, records["snapshot"]) == "Total: 42"
    for row in RawRecord.unscoped.all():
        with pytest.raises(InvalidToken):
            unseal(row.sealed, purpose=old.salt)


def test_under_another_secret_a_read_and_a_rotation_say_so(records, auditor, settings):
    settings.SECRET_KEY = "another"
    assert rotate_key() == 3
    with pytest.raises(Conflict, match="no longer has"):
        read(auditor, records["body"])


@pytest.mark.django_db(transaction=True)
def test_a_rotation_in_the_wrong_place_does_not_claim_success():
    with pytest.raises(CommandError, match="no desk here"):
        call_command("rotate_raw_key")
