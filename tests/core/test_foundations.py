from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

import dashboard
from sessions_app.core.actors import Actor
from sessions_app.core.changes import Change, Feed
from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.listing import as_rows, session_rows
from sessions_app.sessions.models import Session


@pytest.mark.parametrize("model", [each for each in apps.get_models() if issubclass(each, TenantRow)])
def test_a_query_that_names_no_tenant_does_not_run(model):
    assert not hasattr(model, "objects")
    with pytest.raises(ValueError, match="no tenant"):
        model.visible_to(Actor.desk())


def test_requests_never_reach_past_the_scoping_rule():
    sources = Path(dashboard.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if ".unscoped" in path.read_text()] == []


def test_a_compiled_query_gives_each_actor_what_the_orm_does(owner, teammate, admin, auditor, outsider):
    for person in (owner, teammate, outsider):
        person.agent.lease()
    now, counts = timezone.now(), []
    for person in (owner, teammate, admin, auditor, outsider):
        expected = as_rows(Session.visible_to(person.actor), now).order_by("-id")
        assert [row._asdict() for row in session_rows(actor=person.actor, now=now)] == list(expected)
        counts.append(len(expected))
    assert counts == [1, 1, 2, 2, 1]


def test_the_feed_finds_a_change_that_committed_out_of_order(db):
    feed = Feed()
    Change.objects.bulk_create([Change(pk=1, ids="a"), Change(pk=3, ids="c d")])
    assert feed.read() == {"a", "c", "d"}
    Change.objects.create(pk=2, ids="b")
    assert [feed.read(), feed.read()] == [{"b"}, set()]


@pytest.mark.parametrize("moment", ["2027-01-04T17:18:14", "2027-06-30T23:59:59.12", "0999-01-01T00:00:00.000001"])
def test_a_time_comes_back_as_it_was_stored(db, moment):
    stored = datetime.fromisoformat(moment).replace(tzinfo=UTC)
    read = Change.objects.get(pk=Change.objects.create(at=stored).pk).at
    assert (read, read.tzinfo) == (stored, UTC)
