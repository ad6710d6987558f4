import csv
import io
import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import call_command
from django.utils import timezone

from dashboard.web.audit.wording import EVENTS
from sessiondesk.evidence.allow_list import ADDED_TO_STEP, STEP
from sessions_app.evidence.models import Step
from sessions_app.lifecycle.ending import revoke
from tests.support.web import Tab

ROOT = Path(__file__).parents[2]


def exported(tab, **query):
    return [json.loads(line) for line in tab.export("/audit/export.jsonl", **query).html.splitlines()]


def test_the_trail_says_who_approved_and_who_revoked(owner, admin, outsider, lease):
    owner.approve(lease.ask())
    revoke(actor=admin.actor, session_id=lease.session)
    tab = Tab(admin)
    assert "Session ended A person ended it admin@example.com in person owner@example.com" in tab.get("/audit/").words
    assert [row["actor"] for row in exported(tab, event="action.approved")] == ["owner@example.com"]
    by_admin = exported(tab, by=" ADMIN@", person="Owner@Example.com ")
    assert [row["event"] for row in by_admin] == ["action.cancelled", "session.ended"]
    assert [row["event"] for row in exported(tab, subject=lease.session)] == ["session.opened", "session.ended"]
    assert exported(Tab(outsider), subject=lease.session) == []
    assert Tab(owner).get("/audit/").status_code == 403


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", " %Y/%m/%d", "%d %b %Y"])
def test_dates_include_the_whole_day(clock, owner, auditor, spelling):
    for title in ("First", "Second", "Third"):
        clock.advance(days=1)
        owner.agent.task(title)
    day = f"{timezone.now() - timedelta(days=1):{spelling}}"
    assert len(exported(Tab(auditor), event="task.started", since=day, until=day)) == 1


def test_a_date_that_could_be_read_two_ways_is_refused_and_extreme_ones_work(auditor):
    tab = Tab(auditor)
    assert "Give a date such as" in tab.export("/audit/export.csv", since="01/02/2027").words
    assert exported(tab, since="0001-01-01", until="9999-12-31") == exported(tab) != []


def test_both_exports_stream_the_same_rows_and_a_spreadsheet_runs_none(owner, auditor):
    owner.new_agent("=HYPERLINK(1)").task()
    tab = Tab(auditor)
    reply = tab.export("/audit/export.csv")
    rows = list(csv.DictReader(io.StringIO(reply.html.removeprefix("\ufeff"))))
    assert reply.streaming and "acme-" in reply["Content-Disposition"]
    assert [(row["id"], json.loads(row["detail"])) for row in rows] == [
        (row["id"], row["detail"]) for row in exported(tab)
    ]
    assert "'=HYPERLINK(1)" in [row["actor"] for row in rows]


def test_every_event_that_the_code_records_has_words():
    source = "".join(path.read_text() for path in (ROOT / "sessions_app").rglob("*.py"))
    calls = re.findall(r"\brecord(?:_each)?\(([^,]+),", source)
    recorded = {event for call in calls for event in re.findall(r'(?<!f)"(\w+\.\w+)"', call)}
    assert len(recorded) > 30 and recorded - set(EVENTS) == set()


def test_the_inventory_shows_the_tenants_own_periods(owner, admin):
    settings = {"retention_days": 30, "history_days": 400, "raw_days": 3}
    assert Tab(admin).post("/settings/evidence/", **settings | {"history_days": 1}).status_code == 422
    Tab(admin).post("/settings/evidence/", **settings)
    words = Tab(owner).get("/inventory/").words
    assert all(text in words for text in ("30 days", "400 days", "3 days", "The raw channel is off"))
    assert exported(Tab(admin), event="tenant.limits_changed")[0]["detail"] == settings


def test_the_inventory_describes_every_column_of_a_step():
    stored_as = {"span": "id", "utc_offset": "at"}
    columns = {stored_as.get(field.name, field.name) for field in Step._meta.fields}
    assert columns <= {field.name for field in (*STEP, *ADDED_TO_STEP)}


def test_the_inventory_in_the_docs_is_the_one_that_runs():
    printed = io.StringIO()
    call_command("inventory", stdout=printed)
    assert (ROOT / "docs/inventory.md").read_text() == printed.getvalue(), "sessiondesk inventory > docs/inventory.md"
