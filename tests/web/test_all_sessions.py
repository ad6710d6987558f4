"""The admin's list: search, filters, sorting, paging, bulk revoke, export and the overview."""

import csv
import io
import re
from html import unescape

import pytest

from dashboard.web.sessions import filters
from sessions_app.lifecycle.tallies import tally_last_hours, tally_last_month
from sessions_app.sessions.models import Session
from tests.support.desk import ok
from tests.support.web import Tab

LIST = "/all-sessions/"


@pytest.fixture
def leases(owner, teammate, outsider):
    return {
        "paper": owner.agent.lease("https://shop.example"),
        "train": owner.new_agent("Travel").lease("https://rail.example", identity="personal"),
        "toner": teammate.agent.lease("https://shop.example", task=teammate.agent.task("Buy toner")),
        "foreign": outsider.agent.lease("https://shop.example"),
    }


def rows(reply):
    return re.findall(r'<tr id="row-([-\w]+)"', reply.html)


def link(reply, relation):
    found = re.search(rf'rel="{relation}" href="([^"]+)"', reply.html)
    return found and unescape(found[1])


def still_live(leases):
    return {name for name, lease in leases.items() if lease.get("/whoami").status_code == 200}


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", {"paper", "train", "toner"}),
        ("q=+TONER++shop", {"toner"}),
        ("q=travel", {"train"}),
        ("q=%25", set()),
        ("site=Shop.Example/login", {"paper", "toner"}),
        ("person=+Owner@Example.com", {"paper", "train"}),
        ("state=ended", set()),
    ],
)
def test_the_list_its_export_and_its_bulk_revoke_agree(admin, leases, query, names):
    tab, ids = Tab(admin), {leases[name].session for name in names}
    assert set(rows(tab.get(f"{LIST}?{query}"))) == ids
    exported = tab.get(f"{LIST}export/?{query}&context={tab.context}").html
    assert {row["id"] for row in csv.DictReader(io.StringIO(exported))} == ids
    tab.post(f"{LIST}end/?{query}")
    assert still_live(leases) == set(leases) - names


def test_bulk_revoke_by_agent_and_by_selection(owner, admin, leases):
    tab = Tab(admin)
    tab.post(f"{LIST}end/?agent={owner.agent.id}")
    assert still_live(leases) == {"train", "toner", "foreign"}
    assert "nothing to end" in tab.client.get(f"{LIST}end-selected/", follow=True).content.decode()
    tab.post(f"{LIST}end-selected/")
    tab.post(f"{LIST}end-selected/?id={leases['toner'].session}&id={leases['foreign'].session}")
    assert still_live(leases) == {"train", "foreign"}


@pytest.mark.parametrize("query", ["agent=nobody", "state=sleepy", "site=javascript:alert(1)", "q=%00", "verdict=x"])
def test_a_filter_that_cannot_be_read_ends_nothing(admin, leases, query):
    assert Tab(admin).post(f"{LIST}end/?{query}").status_code == 422
    assert still_live(leases) == set(leases)


@pytest.mark.parametrize(
    "query", ["sort=-", "sort=--site", "sort=password", "sort=%00", "after=x", "before=%00&sort=site"]
)
def test_a_damaged_address_is_no_failure(admin, leases, query):
    assert Tab(admin).get(f"{LIST}?{query}").status_code in (200, 422)


def test_bulk_revoke_is_for_admins_who_signed_in_recently(owner, admin, auditor, leases, clock):
    assert [Tab(who).post(f"{LIST}end/").status_code for who in (owner, auditor)] == [403, 403]
    assert "/end/" not in Tab(auditor).get(LIST).html
    tab = Tab(admin)
    clock.advance(minutes=16)
    assert tab.post(f"{LIST}end/").redirect_chain[0][0].startswith("/accounts/reauthenticate/")
    assert still_live(leases) == set(leases)


@pytest.mark.parametrize(
    ("sort", "field"),
    [("-started", "id"), ("site", "site__origin"), ("-person", "owner__email"), ("expires", "expires_at")],
)
def test_paging_meets_every_row_once_in_both_directions(admin, leases, sort, field):
    for name, copies in {"paper": 70, "train": 9, "toner": 45}.items():
        columns = Session.unscoped.filter(pk=leases[name].session).values().get()
        del columns["id"]
        Session.unscoped.bulk_create(Session(**columns) for _ in range(copies))
    ordered = Session.visible_to(admin.actor).order_by(field, "id").values_list("id", flat=True)
    expected = [str(each) for each in ordered][:: -1 if sort.startswith("-") else 1]

    tab = Tab(admin)
    pages = [tab.get(LIST, sort=sort)]
    while following := link(pages[-1], "next"):
        pages.append(tab.get(following))
    assert [each for page in pages for each in rows(page)] == expected
    assert [rows(tab.get(link(page, "prev"))) for page in pages[1:]] == [rows(page) for page in pages[:-1]]


def test_a_search_that_stopped_short_says_so(admin, leases, monkeypatch):
    monkeypatch.setattr(filters, "SEARCHED_FIRST", 1)
    tab = Tab(admin)
    quick = tab.get(LIST, q="shop")
    assert (rows(quick), "Search all of them" in quick.words) == ([leases["toner"].session], True)
    assert len(rows(tab.get(LIST, q="shop", deep="1"))) == 2


@pytest.mark.parametrize("title", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "＝1+1"])
def test_a_spreadsheet_runs_nothing_from_an_export(admin, title):
    admin.agent.lease(task=admin.agent.task(title))
    reply = Tab(admin).export(f"{LIST}export/")
    assert reply.streaming
    assert [row["task"] for row in csv.DictReader(io.StringIO(reply.html))] == [f"'{title}"]


def test_the_overview_counts_the_tenants_sessions_denials_and_verdicts(owner, teammate, admin, leases):
    leases["train"].ask("change_password")
    leases["foreign"].ask("change_password")
    for person, name, verdict in (owner, "paper", "verified_gone"), (teammate, "toner", "still_valid"):
        ok(person.agent.post(f"/sessions/{leases[name].session}/revoke"))
        ok(person.agent.post(f"/sessions/{leases[name].session}/proof", verdict=verdict))
    tally_last_hours()
    tally_last_month()
    for span in "day", "week", "month", "nonsense":
        reply = Tab(admin).get("/overview/", span=span)
        assert "Sessions started 3 Actions denied 1 Verification rate 50% 1 of 2 ended; 0 by the desk" in reply.words
        assert re.search(r'<rect class="danger"[^>]* height="50.00%"', reply.html)
