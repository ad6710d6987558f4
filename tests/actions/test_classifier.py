import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions_app.actions.classifier import Facts, classify
from sessions_app.actions.classifier.signs import Clue
from sessions_app.actions.kinds import KINDS, Kind, Tier, parse_kind, tier_of
from sessions_app.actions.rules import RuleError, check_rule

SITE = "https://shop.example"
TIERS = list(Tier)


def decide(request, *fields, declared=None, rules=(), **facts):
    method, _, path = request.rpartition(" ")
    return classify(Facts(SITE + path, method, fields, **facts), declared=declared, rules=rules)


def rule(request, kind, **more):
    method, path = request.split()
    return {"method": method, "path": path, "kind": kind, **more}


@pytest.mark.parametrize("text", ["place_order", " Place order ", "place-order", "placeOrder", "PLACE_ORDER"])
def test_a_kind_is_read_however_it_is_spelled(text):
    assert parse_kind(text) is Kind.PLACE_ORDER


@pytest.mark.parametrize("text", ["", "browse", "view_page\0"])
def test_an_unknown_kind_is_a_write(text):
    assert decide("/", declared=text).kind is Kind.OTHER_WRITE


def test_every_kind_is_described_and_every_serial_kind_has_its_button():
    assert set(KINDS) == set(Kind)
    assert all(str(info.button).startswith("Approve ") == (info.tier is Tier.SERIAL) for info in KINDS.values())


@pytest.mark.parametrize(
    ("declared", "request_", "fields", "kind"),
    [
        ("view_page", "/account/password", [], "view_page"),
        ("read_list", "/account/addresses", ["page"], "read_list"),
        ("fill_form", "/checkout", ["street", "card_number"], "fill_form"),
        ("fill_form", "/login", ["username", "password"], "fill_form"),
        ("fill_form", "/account/password", [], "change_password"),
        ("fill_form", "POST /settings", ["old_password", "new_password"], "change_password"),
        ("view_page", "/settings", ["new_password"], "change_password"),
        ("view_page", "POST /anything", [], "other_write"),
        ("other_write", "GET /account/address", [], "change_address"),
        ("change_card", "GET /", [], "change_card"),
        ("sign_in", "POST /checkout", [], "place_order"),
        ("sign_in", "DELETE /posts/4", [], "delete_content"),
        ("sign_in", "POST /step/2", [], "sign_in"),
        ("other_write", "POST /login", ["user", "password"], "sign_in"),
        ("send_message", "POST /checkout", [], "place_order"),
        ("send_message", "POST /orders/4", [], "send_message"),
        ("transfer_money", "POST /pay", [], "transfer_money"),
    ],
)
def test_the_higher_of_the_declared_kind_and_the_facts(declared, request_, fields, kind):
    assert decide(request_, *fields, declared=declared).kind == kind


def test_autocomplete_shows_what_the_names_hide():
    assert decide("POST /x", "f1", autocomplete=("new-password",)).kind == "change_password"
    assert decide("POST /x", "f1", autocomplete=("section-a billing cc-number",)).kind == "change_card"
    assert decide("POST /x", "f1", "f2", autocomplete=("username", "current-password")).kind == "sign_in"


def test_a_mutation_writes_even_by_get():
    assert decide("GET /graphql", graphql_type="mutation").tier == "serial"


def test_only_a_rule_makes_a_post_a_read():
    assert decide("POST /search", "q").tier == "serial"
    decision = decide("POST /Search/", "q", rules=[rule("POST /search", "read_list")])
    assert (decision.kind, decision.rule, decision.lowered) == ("read_list", "POST /search", True)


@pytest.mark.parametrize(
    ("request_", "more"),
    [
        ("POST /search/save", {}),
        ("POST /search/../wipe", {}),
        ("DELETE /search", {}),
        ("POST /search", {"declared": "send_message"}),
        ("POST /search", {"graphql_type": "mutation"}),
        ("POST /search", {"graphql_type": "persisted"}),
        ("POST /api/checkout", {}),
        ("POST /api/%2e%2e%2fwipe", {}),
        ("POST /index.php?do=search&do=wipe", {}),
        ("POST /index.php", {}),
    ],
)
def test_a_read_rule_reaches_no_further_than_it_says(request_, more):
    rules = [rule(f"POST {path}", "read_list") for path in ("/search", "/api/*", "/index.php?do=search")]
    assert decide(request_, rules=rules, **more).tier == "serial"


@pytest.mark.parametrize("kind", ["read_list", "sign_in", "other_write"])
def test_a_guessed_denial_is_lowered_only_to_an_approval_of_its_own(kind):
    decision = decide("POST /crm/address", rules=[rule("POST /crm/address", kind)])
    assert (decision.kind, decision.lowered) == ("other_write", True)


def test_no_rule_lowers_a_denial_by_pattern_or_one_that_is_no_guess():
    exact = [rule("POST /crm/address", "other_write")]
    assert decide("POST /crm/address", rules=[rule("POST /crm/*", "other_write")]).tier == "denied"
    assert decide("POST /crm/address", declared="change_address", rules=exact).tier == "denied"
    assert decide("POST /crm/address", "old_password", "new_password", rules=exact).tier == "denied"


@pytest.mark.parametrize("request_", ["POST /x7/go", "PUT //X7/go/", "POST /%787;a/go?b", "POST /y/../x7/go/on"])
def test_a_denying_rule_holds_for_every_spelling_and_beats_a_narrower_rule(request_):
    rules = [rule("POST /x7/go", "read_list"), rule("POST /x7/*", "change_card")]
    assert decide(request_, rules=rules).kind == "change_card"


def test_a_rule_makes_a_get_a_write_and_names_its_object():
    rules = [rule("GET /o/{id}/stop", "change_booking", object="order {id}")]
    decision = decide("/o/17/stop", declared="view_page", rules=rules)
    assert (decision.kind, decision.object, decision.lowered) == ("change_booking", "order 17", False)
    assert decide("/o/17", declared="view_page", rules=rules).kind == "view_page"


@pytest.mark.parametrize(
    ("broken", "key", "words"),
    [
        (rule("POST /a", "plase_order"), "kind", "nearest is place_order"),
        (rule("DELETE /a", "view_page"), "kind", "always writes"),
        (rule("POST /a*", "other_write"), "path", "whole part"),
        (rule("POST /a/{id}", "other_write", object="order {number}"), "object", "no {number}"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(broken, key, words):
    with pytest.raises(RuleError, match=words) as refusal:
        check_rule(broken)
    assert refusal.value.key == key


def test_a_sign_cannot_use_a_word_that_the_vocabulary_lacks():
    with pytest.raises(ValueError, match="pasword"):
        Clue("field: pasword")


words = st.sampled_from(["account", "new", "password", "login", "search", "card", "order", "delete", "4", "地址", "%"])
names = st.lists(words, max_size=3).map("_".join) | st.text(max_size=20)
requests = st.builds(
    Facts,
    url=st.lists(words, max_size=4).map(lambda parts: f"{SITE}/" + "/".join(parts)),
    method=st.sampled_from(["", "GET", "post", "PUT", "PATCH", "DELETE", "MOVE"]),
    fields=st.lists(names, max_size=4).map(tuple),
    label=names,
    graphql_type=st.sampled_from(["", "query", "mutation"]),
    graphql_name=names,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(requests, st.sampled_from(Kind), st.sampled_from(Kind))
def test_nothing_an_agent_declares_lowers_a_tier_and_no_rule_frees_a_denial(facts, declared, ruled):
    alone, decision = classify(facts), classify(facts, declared=declared)
    assert TIERS.index(decision.tier) >= max(TIERS.index(alone.tier), TIERS.index(tier_of(declared)))
    assert facts.method in ("", "GET") or decision.tier != "parallel"
    rules = [{"method": "POST", "path": facts.url.removeprefix(SITE), "kind": ruled}]
    assert decision.tier != "denied" or classify(facts, declared=declared, rules=rules).tier != "parallel"
