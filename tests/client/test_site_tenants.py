import pytest

from sessiondesk import errors
from tests.client.conftest import never_runs, order


@pytest.fixture
def window(task, desk, shop, identity):
    """Opens another task's window on one shared login."""
    tasks = []

    def open_one(site_tenant):
        tasks.append(desk.task("Another window").open())
        return tasks[-1].lease(shop.url, identity=identity, mode="shared", site_tenant=site_tenant, may=["place_order"])

    yield open_one
    for each in tasks:
        each.finish()


@pytest.mark.parametrize("kind", ["place_order", "read_list"])
def test_a_switch_in_another_window_stops_the_action_before_it_is_asked(window, shop, network, kind):
    mine = window("a-company")
    window("a-company").switched_to("b-company")

    refusal = never_runs(mine.action(kind, url=shop.url, object="orders"), errors.WrongTenant)

    assert (refusal.meant, refusal.current) == ("a-company", "b-company")
    assert not network.sent("/actions")


def test_a_stale_context_is_never_retried(window, network):
    theirs, mine = window("a-company"), window(None)
    mine.whoami()
    theirs.switched_to("b-company")

    for attempts in (1, 2):
        assert never_runs(order(mine), errors.StaleContext).current == "b-company"
        assert len(network.sent("/actions")) == attempts


def test_a_switch_during_the_wait_voids_the_approval(window, person):
    theirs, mine = window("a-company"), window("a-company")

    def approve_then_switch(action):
        person.approve(action.id)
        theirs.switched_to("b-company")

    assert "site tenant changed" in str(never_runs(order(mine, on_wait=approve_then_switch), errors.Cancelled))


def test_after_its_own_switch_a_lease_writes_as_the_new_tenant(window, approve):
    mine = window(" A-Company ")
    with order(mine, on_wait=approve):
        pass

    assert mine.switched_to("b-company").site_tenant == "b-company"
    with order(mine, on_wait=approve) as action:
        assert action.state == "running"
