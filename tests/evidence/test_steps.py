import pytest

from sessions_app.evidence.models import Step
from sessions_app.sessions.models import Alert
from tests.support.desk import SHOP, ok, refusal

TARGET = "8E6F1C0A9B7D4E21A3C5F60718293A4B"
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def step(**changes):
    return {"window": "main", "kind": "click", "url": f"{SHOP}/cart"} | changes


def kept(person, lease):
    return ok(person.agent.get(f"/tasks/{lease.task}/steps"))["items"]


def test_a_step_takes_its_session_identity_and_task_from_the_token(owner, lease):
    other = owner.agent.lease(identity="personal")
    claims = {"session": other.session, "task": other.task, "identity": "personal"}
    receipt = ok(lease.post("/steps", steps=[step(element="button#buy", result="Success", status=200, **claims)]))

    [stored] = kept(owner, lease)
    assert (stored["session"], stored["task"], stored["identity"]) == (lease.session, lease.task, "work")
    assert (stored["element"], stored["result"], stored["status"], stored["clock"]) == ("button#buy", "ok", 200, "desk")
    assert receipt["dropped"] == stored["dropped"] == 3
    assert kept(owner, other) == []


def test_text_that_could_repeat_a_typed_password_is_stored_nowhere(owner, lease):
    typed = {"result": "typed hunter2", "element": "input[value=hunter2]", "error": "hunter2", "hunter2": 1}
    bodies = {"body": "email=a&password=hunter2", "snapshot": '- textbox "Password": hunter2\n- button "Go"'}
    url = "https://me:hunter2@shop.example/reset/hunter2?p=hunter2#hunter2"
    assert ok(lease.post("/steps", steps=[step(url=url, id="hunter2", **typed, **bodies)]))["dropped"] == 4

    assert "hunter2" not in repr(list(Step.unscoped.values()))
    [stored] = kept(owner, lease)
    assert stored["url"].startswith(f"{SHOP}/reset/~")
    assert (stored["fields"], stored["screen"]) == (["email", "password"], {"buttons": 1, "inputs": 1})


def test_equal_bodies_have_equal_fingerprints_only_within_a_tenant(owner, outsider, lease):
    theirs = outsider.agent.lease()
    ok(lease.post("/steps", steps=[step(body="a=1"), step(body="a=1"), step(body="a=2")]))
    ok(theirs.post("/steps", steps=[step(body="a=1")]))
    first, same, *others = (each["body_fingerprint"] for each in kept(owner, lease) + kept(outsider, theirs))
    assert first == same and first not in others


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (step(at="2027-01-31T09:30:00"), "steps.1.at"),
        (step(time="2027-01-31 09:30"), "steps.1.at"),
        (step(at="0001-01-01T00:00:00+08:00"), "steps.1.at"),
        (step(at=1800000000), "steps.1.at"),
        (step(url="javascript:alert(1)"), "steps.1.url"),
        (step(window="a\x00b"), "steps.1.window"),
        (step(window=None), "steps.1.window"),
        (step(kind="typed my password"), "steps.1.kind"),
        (step(status=True), "steps.1.status"),
        (step(body="[" * 100 + "]" * 100), "steps.1.body"),
        ("click", "steps.1"),
    ],
)
def test_a_batch_is_refused_whole_with_the_index_of_the_bad_step(lease, bad, field):
    reply = lease.post("/steps", steps=[step(), bad, step()])
    assert (reply.status_code, reply.data["field"], reply.data["index"]) == (422, field, 1)
    assert not Step.unscoped.exists()


def test_a_batch_has_a_limit(lease):
    assert refusal(lease.post("/steps", steps=[step()] * 1001)) == (413, "too_large")
    assert ok(lease.post("/steps", steps=[]))["stored"] == 0


@pytest.mark.parametrize("at", ["2027-01-31T09:30:00+08:00", " 2027-01-31 09:30 +0800", "20270131t093000+08"])
def test_a_time_keeps_its_zone_and_says_whose_clock_it_is(owner, lease, at):
    ok(lease.post("/steps", steps=[step(at=at)]))
    assert [(each["at"], each["clock"]) for each in kept(owner, lease)] == [("2027-01-31T09:30:00+08:00", "agent")]


@pytest.mark.parametrize(
    ("steps", "headers"),
    [
        ([step(id="one"), step(id=2)], {}),
        ([step(at="2027-01-31T09:30:00Z")] * 2, {}),
        ([step()] * 2, {"Idempotency-Key": "batch-1"}),
    ],
)
def test_a_resent_batch_is_stored_once(lease, steps, headers):
    first, second = (ok(lease.request("POST", "/steps", {"steps": steps}, **headers)) for _ in range(2))
    assert (first["stored"], second["stored"], second["duplicates"], Step.unscoped.count()) == (2, 0, 2, 2)


def test_a_stored_step_cannot_be_rewritten(owner, lease):
    ok(lease.post("/steps", steps=[step(id="one")]))
    ok(lease.post("/steps", steps=[step(id="one", kind="scroll"), step(id="two", kind="type")]))
    assert [each["kind"] for each in kept(owner, lease)] == ["click", "type"]


def test_trace_context_goes_in_and_comes_out(owner):
    header = {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"}
    lease = owner.agent.lease(task=ok(owner.agent.request("POST", "/tasks", {"title": "Traced"}, **header))["id"])
    steps = [step(id="b7ad6b7169203331"), step(id="fill", parent="b7ad6b7169203331"), step(parent="fill")]
    assert ok(lease.request("POST", "/steps", {"steps": steps}, **header))["trace_id"] == TRACE

    first, second, third = kept(owner, lease)
    assert first["traceparent"] == f"00-{TRACE}-b7ad6b7169203331-01"
    assert [first["parent"], second["parent"], third["parent"]] == ["00f067aa0ba902b7", first["id"], second["id"]]


def test_steps_are_listed_in_order_across_pages(owner, lease):
    ok(lease.post("/steps", steps=[step(status=200 + number) for number in range(70)]))
    first = ok(owner.agent.get(f"/tasks/{lease.task}/steps"))
    second = ok(owner.agent.get(f"/tasks/{lease.task}/steps?after={first['next']}"))
    assert [each["status"] for each in first["items"] + second["items"]] == list(range(200, 270))
    assert second["next"] is None


def test_steps_keep_a_session_alive_and_a_resend_does_not(clock, lease):
    for _ in range(2):
        clock.advance(minutes=20)
        ok(lease.post("/steps", steps=[step(id="one")]))
    clock.advance(minutes=11)
    assert refusal(lease.post("/steps", steps=[step()])) == (401, "session_ended")


def test_only_the_tasks_person_and_auditors_read_steps(owner, teammate, admin, auditor, outsider, lease):
    ok(lease.post("/steps", steps=[step()]))
    seen = [Step.visible_to(each.actor).count() for each in (owner, auditor, teammate, admin, outsider)]
    assert seen == [1, 1, 0, 0, 0]
    assert owner.new_agent("Other").get(f"/tasks/{lease.task}/steps").status_code == 404


@pytest.mark.parametrize("mode", ["isolated", "shared"])
def test_two_leases_may_each_call_their_own_window_main(owner, mode):
    for lease in [owner.agent.lease(mode=mode) for _ in range(2)]:
        ok(lease.post("/steps", steps=[step()]))
        assert len(kept(owner, lease)) == 1
    assert not Alert.unscoped.exists()


@pytest.mark.parametrize("mode", ["isolated", "shared"])
@pytest.mark.parametrize("name", [TARGET, TARGET.lower(), f"CDwindow-{TARGET}"])
def test_reporting_another_leases_window_is_refused_and_flagged(owner, mode, name):
    first, second = (owner.agent.lease(mode=mode) for _ in range(2))
    ok(first.post("/steps", steps=[step(window=TARGET)]))

    assert refusal(second.post("/steps", steps=[step(), step(window=name)])) == (403, "foreign_window")
    assert kept(owner, second) == []
    assert [(str(each.session_id), each.kind) for each in Alert.unscoped.all()] == [(second.session, "foreign_window")]


def test_the_gate_refuses_and_flags_another_leases_window_too(owner):
    first, second = (owner.agent.lease(mode="shared") for _ in range(2))
    first.ask("view_page", window=TARGET)
    reply = second.request("POST", "/actions", second.body(window=TARGET), **{"Idempotency-Key": "k"})
    assert refusal(reply) == (403, "foreign_window")
    assert Alert.unscoped.get().kind == "foreign_window"


def test_a_task_that_lets_go_of_a_shared_login_hands_its_window_on(owner):
    first = owner.agent.lease(mode="shared")
    ok(first.post("/steps", steps=[step(window=TARGET)]))
    ok(owner.agent.post(f"/tasks/{first.task}/finish", outcome="succeeded"))
    ok(owner.agent.lease(mode="shared").post("/steps", steps=[step(window=TARGET)]))
    assert refusal(owner.agent.lease().post("/steps", steps=[step(window=TARGET)])) == (403, "foreign_window")
