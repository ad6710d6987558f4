import pytest

from sessiondesk.doctor import Key, assert_isolated, probe
from tests.doctor import stores
from tests.doctor.logs import examine, faults, gaps

BROKEN = [
    (stores.DropsSession, "missing_key", "both"),
    (stores.LooksUpTheWrongName, "placeholder_key", "both"),
    (stores.JoinsDifferently, "key_mismatch", "both"),
    (stores.ReadsTooWidely, "wide_scope", "read"),
    (stores.WritesTooWidely, "wide_scope", "write"),
    (stores.WritesToTheFirstSession, "wrong_namespace", "write"),
    (stores.ReadsFromTheFirstSession, "wrong_namespace", "read"),
]
SEEN_ONLY_LIVE = [
    (stores.DropsTenant, "missing_key", "both"),
    (stores.FallsBackWhenKeyless, "placeholder_key", "write"),
    (stores.SkipsAnEmptyFilter, "missing_key", "read"),
]


def untraced(store):
    return lambda key, text: store.write(key, text).result, lambda key, query: store.read(key, query).result


@pytest.mark.parametrize(("broken", "cause", "side"), BROKEN)
def test_the_log_of_a_broken_store_shows_cause_and_side(broken, cause, side):
    report = examine(broken().serve_two_sessions())
    assert faults(report) == [(cause, side)]
    assert report.findings[0].req_ids
    assert report.findings[0].msg_ids
    assert set(report.findings[0].keys) == {stores.A, stores.B}


@pytest.mark.parametrize(("broken", "cause", "side"), BROKEN + SEEN_ONLY_LIVE)
def test_probing_a_broken_store_shows_cause_and_side(broken, cause, side):
    store = broken()
    assert set(faults(probe(store.write, store.read))) == {(cause, side)}


@pytest.mark.parametrize(
    ("broken", "cause", "side", "part"),
    [
        (stores.DropsSession, "missing_key", "read", "session_id"),
        (stores.DropsTenant, "missing_key", "read", "tenant_id"),
        (stores.JoinsDifferently, "key_mismatch", "both", ""),
        (stores.WritesToTheFirstSession, "wrong_namespace", "write", "session_id"),
    ],
)
def test_markers_alone_are_enough(broken, cause, side, part):
    assert (cause, side, part) in [(f.cause, f.side, f.part) for f in probe(*untraced(broken())).findings]


def test_a_correct_store_is_clean():
    assert examine(stores.Correct().serve_two_sessions()).verdict == "clean"
    store = stores.Correct()
    assert probe(store.write, store.read).verdict == "clean"
    assert probe(*untraced(store)).gaps == []


def test_the_pytest_helper_fails_with_the_diagnosis():
    assert_isolated(*untraced(stores.Correct()))
    with pytest.raises(AssertionError, match=r"(?s)missing_key.*session_id"):
        assert_isolated(*untraced(stores.DropsSession()))


def test_a_store_without_tenants_is_not_asked_to_separate_them():
    assert probe(*untraced(stores.DropsTenant()), without=["tenant_id"]).verdict == "clean"


def test_accepting_a_keyless_call_is_pointed_out():
    rows = {}
    report = probe(lambda key, text: rows.setdefault(key, []).append(text), lambda key, query: rows.get(key, []))
    assert (report.verdict, gaps(report)) == ("clean", [("keyless_accepted", "session_id")])


def test_the_probe_waits_for_a_slow_index():
    write, read = untraced(stores.Correct())
    reads = []

    def read_late(key, query):
        reads.append(query)
        return read(key, query) if len(reads) > 1 else []

    assert probe(write, read_late, settle=30).verdict == "clean"


def test_a_store_that_echoes_the_query_is_not_taken_for_a_leak():
    write, read = untraced(stores.Correct())
    with pytest.raises(ValueError, match="only the hits"):
        probe(write, lambda key, query: {"query": query, "hits": list(read(key, query))})


def test_one_session_proves_nothing():
    with pytest.raises(ValueError, match="two different keys"):
        probe(*untraced(stores.Correct()), keys=[Key("t", "a", "s")] * 2)
