"""Small sites whose logins behave in the ways that mislead a check."""

import secrets

import httpx

from sessiondesk.proof import Credential, Proof, Site
from sessions_app.sessions.recipes import parse_recipe

ORIGIN = "https://site.example"
COOKIE_RECIPE = """
probe = {path = "/me", signed_in_text = "Hello", signed_out_status = [302, 403]}
logout = {path = "/logout"}
"""
BEARER_RECIPE = """
probe = {path = "/me", signed_in_text = "Hello", signed_out_status = 401}
logout = {path = "/logout", fields = {token = "{refresh_token}"}}
bearer = {storage_key = "auth", json_path = "access"}
"""
REFRESH = 'refresh = {storage_key = "auth", json_path = "refresh", path = "/token"}}'
REFRESH_RECIPE = BEARER_RECIPE.replace('"access"}', f'"access", {REFRESH}')


class FakeSite:
    recipe = COOKIE_RECIPE
    outage = None

    def proof(self, credential=None, recipe=None):
        transport = httpx.MockTransport(lambda request: (self.outage or self.answer)(request))
        return Proof(Site(ORIGIN, parse_recipe(recipe or self.recipe), transport=transport), credential or self.login)


class CookieSite(FakeSite):
    user_agent = "Browser/1"

    def __init__(self, *, rotates=False, logs_out=True, refusal=302):
        self.live, self.rotates, self.logs_out, self.refusal = {"first"}, rotates, logs_out, refusal
        self.login = self.credential("first")

    def credential(self, value, user_agent="Browser/1"):
        cookie = {"name": "sid", "value": value, "domain": "site.example"}
        return Credential.from_cookies([cookie], user_agent=user_agent)

    def answer(self, request):
        sid = request.headers.get("Cookie", "").removeprefix("sid=")
        if request.url.path not in ("/me", "/logout"):
            return httpx.Response(self.refusal, headers={"Location": "/login"})
        if sid not in self.live or request.headers["User-Agent"] != self.user_agent:
            return httpx.Response(self.refusal, headers={"Location": "/login?next=/me"}, html="<title>Sign in</title>")
        if request.url.path == "/logout" and self.logs_out:
            self.live.remove(sid)
            return httpx.Response(200, headers={"Set-Cookie": "sid=; Max-Age=0"})
        return httpx.Response(200, text="Hello", headers=self.rotate(sid) if self.rotates else {})

    def rotate(self, sid):
        fresh = secrets.token_hex()
        self.live ^= {sid, fresh}
        return {"Set-Cookie": f"sid={fresh}; Path=/"}


class BearerSite(FakeSite):
    """Each refresh spends its token. Logout ends the access token sent, and perhaps the refresh token."""

    recipe = REFRESH_RECIPE

    def __init__(self, *, revokes_refresh):
        self.access, self.refresh, self.revokes_refresh = {"a1"}, {"r1"}, revokes_refresh
        self.login = Credential(storage={ORIGIN: {"auth": '{"access": "a1", "refresh": "r1"}'}})

    def answer(self, request):
        form = httpx.QueryParams(request.content.decode())
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.url.path == "/token":
            return self.renew(form.get("refresh_token"))
        if token not in self.access:
            return httpx.Response(401)
        if request.url.path == "/logout":
            self.access.remove(token)
            self.refresh -= {form["token"]} if self.revokes_refresh else set()
        return httpx.Response(200, text="Hello")

    def renew(self, spent):
        if spent not in self.refresh:
            return httpx.Response(400, json={"error": "invalid_grant"})
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access.add(access)
        self.refresh ^= {spent, refresh}
        return httpx.Response(200, json={"access_token": access, "refresh_token": refresh})
