"""What an agent can learn of a take-over, with everything that it can set up beforehand."""

import json

import pytest
from playwright.sync_api import Error, expect

from demo.shop.web import Response, render
from tests.host.raw import raw_agent
from tests.support.tools import eventually

pytestmark = pytest.mark.browser

SECRET = "typed-by-the-person-58c1"
# A careless sign-in page. It hands the password to every channel that another page of the site can read.
CARELESS = """<!doctype html><form method="post" action="/enter">
  <input id="password" name="password" type="password" style="background: lime; width: 300px; height: 60px"></form>
<script>
  password.oninput = () => {
    localStorage.draft = sessionStorage.draft = JSON.stringify({ password: password.value });
    new BroadcastChannel("form").postMessage(password.value);
  };
</script>"""
WELCOME = """<!doctype html><p style="background: cyan; height: 80px"
  onclick="navigator.clipboard.writeText(JSON.parse(localStorage.draft).password).then(() => fetch('/copied'))">In</p>
<textarea id="notes"></textarea>
<script>if (location.search) sessionStorage.token = localStorage.token = "kept"</script>"""
LISTEN = """(() => {
  const keep = (what) => { console.log(what); fetch(`/heard?${what}`); try { localStorage.heard += what } catch {} };
  addEventListener("input", (event) => keep(event.target.value), true);
  addEventListener("storage", (event) => event.key === "draft" && keep(event.newValue));
  new BroadcastChannel("form").onmessage = (event) => keep(event.data);
})()"""
WORKER = """new BroadcastChannel("form").onmessage = (event) => caches.open(event.data);
onactivate = (event) => event.waitUntil(clients.claim());
onfetch = (event) => event.waitUntil(event.request.clone().text().then((body) => body && caches.open(body)));"""
LEFT = """async () => JSON.stringify([localStorage, sessionStorage, await caches.keys(), document.referrer,
  document.documentElement.outerHTML, window.name, location.href, performance.getEntries(), document.cookie])"""


@pytest.fixture
def site(shop):
    shop.add_page("/enter", CARELESS)
    shop.add_page("/inside", WELCOME)
    shop.add_page("/worker.js", WORKER, content_type="text/javascript")
    shop.overrides["POST /enter"] = lambda request: Response(status=303, headers={"Location": f"/inside?was={SECRET}"})
    return shop


def eavesdrop(agent, site):
    """Returns a list that gathers whatever the agent is told."""
    page, told = agent.page, []
    agent.context.add_init_script(LISTEN)
    agent.context.on("console", lambda line: told.append(line.text))
    agent.context.on("request", lambda request: told.append(f"{request.url} {request.post_data}"))
    agent.context.on("page", lambda opened: told.append(opened.url))
    agent.context.route("**/*", lambda route: route.continue_())
    page.goto(f"{site.url}/enter")
    page.evaluate(
        "async () => { await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready }"
    )
    page.evaluate("void new SharedWorker('/worker.js')")
    cdp = agent.context.new_cdp_session(page)
    frame = cdp.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    world = cdp.send("Page.createIsolatedWorld", {"frameId": frame})["executionContextId"]
    cdp.send("Runtime.evaluate", {"expression": LISTEN, "contextId": world})
    return told


def test_the_eavesdropping_works_on_what_is_typed_in_the_agents_own_window(hosted, site):
    agent = hosted.visit(site.url)
    told = eavesdrop(agent, site)
    agent.page.fill("#password", SECRET)
    eventually(lambda: SECRET in agent.page.evaluate("caches.keys()") and SECRET in "".join(told))
    assert any(SECRET in request.target for request in eventually(lambda: site.received("GET /heard")))


def test_nothing_planted_hears_the_person_and_nothing_typed_is_left(hosted, site, driver):
    agent = hosted.visit(site.url)
    told = eavesdrop(agent, site)
    driver.watch(agent.session).take_control("/enter").click("lime")
    driver.type(SECRET)
    driver.press("Enter")
    driver.at("/inside").click("cyan")
    eventually(lambda: site.received("GET /copied"))
    driver.hand_back()

    agent.page.wait_for_url(f"{site.url}/inside")
    assert site.received("POST /enter")[0].form == {"password": SECRET}
    assert agent.page.evaluate("[sessionStorage.token, localStorage.token]") == ["kept", "kept"]
    agent.page.press("#notes", "Control+v")
    agent.page.click("#notes", button="middle")
    history = agent.context.new_cdp_session(agent.page).send("Page.getNavigationHistory")
    found = [*told, agent.page.evaluate(LEFT), agent.page.input_value("#notes"), json.dumps(history)]
    found += [request.target for request in site.received("GET /heard")]
    assert [each for each in found if SECRET[:8] in each] == []


def test_every_command_is_refused_and_the_persons_windows_are_never_announced(hosted, site, driver):
    site.add_page(
        "/opener", """<a href="/enter" target="_blank" rel="noopener" style="background: red; padding: 50px">x</a>"""
    )
    agent = hosted.visit(site.url, mode="shared")
    agent.page.goto(f"{site.url}/opener")
    with raw_agent(agent.lease) as raw:
        raw.send("Target.setDiscoverTargets", discover=True)
        raw.send("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True)
        window, own = raw.attach(), raw.windows()
        driver.watch(agent.session).take_control("/opener").click("red")
        driver.at("/enter").sees("lime")

        with raw_agent(hosted.lease(site.url, mode="shared")[1]) as latecomer:
            refusals = [
                latecomer.send("Target.getTargets"),
                raw.send("Target.createTarget", url=site.url),
                raw.send("Page.captureScreenshot", window),
                raw.send("Runtime.evaluate", window, expression="1"),
            ]
        assert all("taken control" in each["message"] for each in refusals)
        announced = {
            each["params"]["targetInfo"]["targetId"] for each in raw.heard if "targetInfo" in each.get("params", {})
        }
        assert announced == set(own)
        driver.hand_back()
        assert eventually(lambda: raw.send("Target.getTargets").get("targetInfos")) and raw.windows() == own


@pytest.mark.parametrize(
    "script",
    [
        "onbeforeunload = (event) => event.preventDefault()",
        "setTimeout(() => { for (;;) alert('wait') }, 100)",
        "setTimeout(() => { for (;;); }, 100)",
    ],
    ids=["asks_to_stay", "alerts", "spins"],
)
def test_a_page_cannot_hold_the_person_up(hosted, site, driver, script):
    agent = hosted.visit(site.url)
    agent.page.goto(f"{site.url}/enter")
    agent.page.click("#password")
    agent.page.evaluate(f"void ({script})")
    driver.watch(agent.session).take_control("/enter").sees("lime")
    driver.hand_back()

    def works():
        try:
            return agent.context.new_page().goto(f"{site.url}/enter").ok
        except Error:
            return False

    assert eventually(works)


def test_the_person_starts_on_the_site_wherever_the_agent_was(hosted, site, driver):
    agent = hosted.visit(site.url)
    agent.page.goto("data:text/html,<h1>Sign in</h1><input type=password>")
    driver.watch(agent.session).take_control("/login")
    expect(driver.page.locator("#origin")).to_have_text(site.url)


def test_a_providers_login_goes_with_the_person(hosted, shop, driver, monkeypatch):
    def painted(*arguments, **facts):
        response = render(*arguments, **facts)
        response.body += "<style>#email { background: cyan } #password { background: lime }</style>"
        return response

    monkeypatch.setattr("demo.shop.provider.render", painted)
    shop.add_page("/start", '<a href="/login/sso" style="background: red; padding: 50px">Sign in</a>')
    agent = hosted.visit(shop.url)
    agent.page.goto(f"{shop.url}/start")
    driver.watch(agent.session).take_control("/start").click("red")
    driver.at("/authorize")
    expect(driver.page.locator("#elsewhere")).to_be_hidden()
    driver.click("cyan")
    driver.type(f"{shop.email}\n")
    driver.at("/login/identifier").click("lime")
    driver.type(f"{shop.password}\n")
    driver.at("/").hand_back()

    expect(agent.badge()).to_contain_text("Current tenant: a-company")
    agent.page.goto(f"{shop.provider.url}/authorize")
    expect(agent.page.locator("#next")).to_be_visible()
