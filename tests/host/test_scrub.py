import json

from hypothesis import given
from hypothesis import strategies as st

from sessiondesk.host.scrub import scrub

SECRET, KEPT = "the-secret", "the-rest"

hiding_places = st.sampled_from(
    [
        {"Cookie": SECRET, "Accept": KEPT},
        {"set-cookie": SECRET, "date": KEPT},
        {"AUTHORIZATION": SECRET, "url": KEPT},
        {"headersText": SECRET, "status": KEPT},
        {"associatedCookies": [{"cookie": {"value": SECRET}}], "requestId": KEPT},
        {"blockedCookies": [{"cookieLine": SECRET}], "requestId": KEPT},
        [{"name": "Set-Cookie", "value": SECRET}, {"name": "Date", "value": KEPT}],
    ]
)
nested = st.recursive(
    hiding_places,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["request", "response", "headers"]), inner),
    max_leaves=10,
)


@given(nested)
def test_credentials_go_at_any_depth_and_all_else_stays(value):
    before = json.dumps({"method": "Network.anything", "params": {"value": value}})
    scrub(event := json.loads(before))
    assert SECRET not in json.dumps(event)
    assert json.dumps(event).count(KEPT) == before.count(KEPT)
