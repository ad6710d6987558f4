import re

from standardwebhooks import Webhook as Verifier

from sessions_app.notifications.models import Webhook
from sessions_app.notifications.sending import post_to
from tests.support.desk import SHOP
from tests.support.person import WebPerson
from tests.support.receivers import smtp_server
from tests.support.server import serving
from tests.support.tools import eventually
from tests.support.web import Tab

SECRET = r"whsec_[\w+/=]+"


def test_an_admin_adds_tests_rekeys_and_removes_a_webhook(admin, receiver):
    tab = Tab(admin)
    first = re.search(SECRET, tab.post("/webhooks/new/", url=f"{receiver.url}/mine", events="action.denied").html)[0]
    webhook = Webhook.unscoped.get()
    page = f"/webhooks/{webhook.pk}/"
    second = re.search(SECRET, tab.post(f"{page}secret/").html)[0]
    tab.post(f"{page}test/")
    post_to(webhook.pk)

    assert first != second
    assert Verifier(second).verify(receiver.posts[0].body, receiver.posts[0].headers)["type"] == "desk.test"
    shown = tab.get(page)
    assert "Delivered HTTP 204" in shown.words
    assert "whsec_" not in shown.html and "/mine" not in shown.html
    assert "Paused" in tab.post(f"{page}pause/").words
    assert "No webhooks yet" in tab.post(f"{page}remove/").words
    assert tab.get(page).status_code == 404


def test_a_refused_address_says_why_and_keeps_what_was_typed(admin):
    reply = Tab(admin).post("/webhooks/new/", url="http://hooks.example/x", events="action.denied")
    assert reply.status_code == 422
    assert "must use https" in reply.words and 'value="http://hooks.example/x"' in reply.html


def test_only_its_tenants_admins_change_a_webhook(webhook, owner, auditor, outsider):
    page = f"/webhooks/{webhook.pk}/"
    assert [Tab(each).get(page).status_code for each in (owner, auditor, outsider)] == [403, 200, 404]
    assert [Tab(each).post(f"{page}remove/").status_code for each in (owner, auditor, outsider)] == [403, 403, 404]
    assert Webhook.unscoped.get().state == "active"


def test_a_running_desk_sends_both_by_itself(tmp_path, receiver):
    with (
        smtp_server() as mailbox,
        serving(
            tmp_path, host_capacity=0, email_url=f"smtp://127.0.0.1:{mailbox.port}", webhook_networks="127.0.0.1"
        ) as desk,
    ):
        agent = desk.api(desk.bootstrap(role="admin"))
        added = WebPerson(desk.url).submit("/webhooks/new/", url=receiver.url, events="action.denied")
        task = agent.post("/tasks", json={"title": "Tidy the account"}).json()["id"]
        token = agent.post(f"/tasks/{task}/leases", json={"site": SHOP, "identity": "work"}).json()["token"]
        denied = desk.api(token).post("/actions", json={"kind": "change_password", "url": SHOP}).json()

        [post], [mail] = eventually(lambda: receiver.posts), eventually(lambda: mailbox.mail)
    message = Verifier(re.search(SECRET, added.text)[0]).verify(post.body, post.headers)
    assert message["data"]["url"] == denied["handover_url"]
    assert denied["handover_url"] in mail.get_content()
