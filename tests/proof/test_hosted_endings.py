"""The whole way: an agent signs in to a real application through a hosted browser, and its person ends the session."""

import pytest

from tests.support.hosted import over_http_and_https
from tests.support.sites import PASSWORD

pytestmark = pytest.mark.browser


def files_holding(desk, secrets):
    files = [path for folder in (desk.server.folder, desk.temporary) for path in folder.rglob("*") if path.is_file()]
    assert any(path.suffix == ".sqlite3" for path in files)
    spellings = [secret.encode(encoding) for secret in secrets for encoding in ("utf-8", "utf-16-le")]
    return [path for path in files if any(spelling in path.read_bytes() for spelling in spellings)]


@over_http_and_https
@pytest.mark.parametrize(
    ("application", "verdict"),
    [
        ("django_admin", "verified_gone"),
        ("signed_cookie_site", "still_valid"),
        pytest.param("dokuwiki", "still_valid", marks=pytest.mark.interop),
        pytest.param("mended_dokuwiki", "verified_gone", marks=pytest.mark.interop),
    ],
)
def test_ending_a_hosted_session_gets_the_true_verdict_and_leaves_no_secret(hosted, request, application, verdict, tls):
    origin = request.getfixturevalue(application)
    with origin.watched(hosted.desk.certificate if tls else None) as site:
        hosted.desk.register(site.url, site.recipe_text)
        visit = hosted.visit(site.url, may=["sign_in"])
        site.fill_in(visit.page)
        visit.approved(lambda: site.submit(visit.page))
        site.wait_until_signed_in(visit.page)
        credential = site.cookie_headers[-1]

        hosted.person.end(visit.session)
        assert hosted.desk.verdict(visit.session) == verdict
        assert origin.accepts(credential) == (verdict == "still_valid")

    alerted = f"/sessions/{visit.session}/" in hosted.person.http.get("/").text
    assert alerted == (verdict == "still_valid")
    cookies = [pair.partition("=")[2] for pair in credential.split("; ")]
    secrets = [PASSWORD, visit.lease.token, visit.lease.cdp_url.rpartition("/")[2], *cookies]
    assert cookies
    assert files_holding(hosted.desk, secrets) == []
