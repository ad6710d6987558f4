import pytest

from sessiondesk.doctor import Dialect
from tests.doctor.logs import LEAKY, SOUND, call, examine, faults, gaps


def test_a_missing_key_is_blamed_before_the_wide_scope_that_exposed_it():
    [finding] = examine(LEAKY).findings
    assert (finding.cause, finding.side, finding.part) == ("missing_key", "read", "session_id")
    assert (finding.req_ids, finding.msg_ids) == (["1", "2", "4"], ["11", "12"])


def test_key_faults_are_listed_before_scope_faults():
    log = [call("1", "a", "write", "m"), call("2", "b", "read", "m", scope="agent"), call("3", "", "write", "n")]
    assert faults(examine(log)) == [("missing_key", "write"), ("wide_scope", "read")]


@pytest.mark.parametrize("part", ["tenant_id", "agent_id", "session_id"])
@pytest.mark.parametrize(
    ("value", "cause"),
    [(value, "missing_key") for value in (..., None, "", "  ")]
    + [(value, "placeholder_key") for value in ("default", " Unknown", "null", "None", "undefined")],
)
def test_a_broken_part_is_a_fault_before_anything_has_crossed(part, value, cause):
    [finding] = examine([*SOUND, call("5", "103", "write", "13", **{part: value})]).findings
    assert (finding.cause, finding.side, finding.part) == (cause, "write", part)
    assert (finding.req_ids, finding.msg_ids) == (["5"], ["13"])


def test_a_session_id_may_repeat_across_tenants_until_a_message_crosses():
    log = [call("1", "7", "write", "m"), call("2", "7", "read", "m")]
    assert examine([*log, call("3", "7", "read", tenant_id="globex")]).verdict == "clean"
    assert faults(examine([*log, call("3", "7", "read", "m", tenant_id="globex")])) == [("reused_key", "both")]


def test_one_key_for_two_identities_is_reused():
    log = [call("1", "s", "write", "m", identity_id="work"), call("2", "s", "read", identity_id="home")]
    assert faults(examine(log)) == [("reused_key", "both")]


@pytest.mark.parametrize("spelling", ["AB12", "session:ab12", "acme/shopper/ab12"])
def test_a_key_spelled_differently_by_the_reader(spelling):
    log = [call("1", "ab12", "write", "m"), call("2", spelling, "read")]
    assert faults(examine(log)) == [("key_mismatch", "both")]


@pytest.mark.parametrize(
    ("written", "read", "reader", "expected"),
    [
        ("agent", "agent", {}, []),
        ("agent", "tenant", {}, []),
        ("tenant", "tenant", {"agent_id": "other"}, []),
        ("tenant", "tenant", {"agent_id": ..., "session_id": ...}, []),
        ("session", "agent", {}, [("wide_scope", "read")]),
        ("agent", "session", {}, [("wide_scope", "write")]),
        ("agent", "tenant", {"agent_id": "other"}, [("wide_scope", "read")]),
        ("tenant", "tenant", {"identity_id": "home"}, [("wide_scope", "read")]),
        ("tenant", "tenant", {"tenant_id": "globex"}, [("key_mismatch", "unknown")]),
    ],
)
def test_only_sharing_that_both_sides_meant_is_no_fault(written, read, reader, expected):
    log = [
        call("1", "a", "write", "m", scope=written, identity_id="work"),
        call("2", "b", "read", "m", scope=read, **reader),
    ]
    assert faults(examine(log)) == expected


@pytest.mark.parametrize(
    ("writers_own_read", "expected"),
    [
        ([call("3", "a", "read", "m")], ("key_mismatch", "read")),
        ([call("3", "a", "read")], ("wrong_namespace", "write")),
        ([], ("key_mismatch", "unknown")),
    ],
)
def test_the_writers_own_read_tells_the_side(writers_own_read, expected):
    report = examine([call("1", "a", "write", "m"), call("2", "b", "read", "m"), *writers_own_read])
    assert faults(report) == [expected]
    assert ("no_namespace", "namespace") in gaps(report)


@pytest.mark.parametrize(
    ("session", "scope", "cause"), [("", "agent", "missing_key"), ("b", "agent", "wide_scope"), ("b", ..., "overlap")]
)
def test_reads_alone(session, scope, cause):
    report = examine([call("1", "a", ..., "m", "x", scope=scope), call("2", session, ..., "m", "y", scope=scope)])
    assert [(f.cause, f.req_ids, f.msg_ids) for f in report.findings] == [(cause, ["1", "2"], ["m"])]
    assert ("no_writes", "op") in gaps(report)


@pytest.mark.parametrize(
    ("log", "gap"),
    [
        ([], ("no_records", "")),
        (SOUND[:2], ("no_reads", "hit_msg_ids")),
        ([call("1", ..., "write", "m"), call("2", ..., "read", "m")], ("no_part", "session_id")),
        ([*SOUND, call("5", "101", "read", hit_msg_ids=...)], ("no_ids", "hit_msg_ids")),
        ([*SOUND, call("5", "102", "write", "11")], ("ids_not_unique", "hit_msg_ids")),
        ([*SOUND, *(call(s, s, "read", "old", scope="agent") for s in "ab")], ("no_writes", "op")),
    ],
)
def test_a_log_that_cannot_tell_is_not_clean_and_names_the_field(log, gap):
    report = examine(log)
    assert (report.verdict, gaps(report)) == ("undecidable", [gap])


def test_a_store_may_have_no_tenants():
    log = [{**record, "tenant_id": ...} for record in SOUND]
    log = [{name: value for name, value in record.items() if value is not ...} for record in log]
    assert examine(log).verdict == "undecidable"
    assert examine(log, Dialect(without=frozenset({"tenant_id"}))).verdict == "clean"


def test_a_read_logged_before_its_write_still_counts():
    assert faults(examine(LEAKY[::-1])) == faults(examine(LEAKY))
