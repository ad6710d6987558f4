"""Which language a person gets, and what never changes with it."""

import pytest
from django.test import Client
from django.utils import translation

from dashboard.web.core.retelling import retell
from sessiondesk.proof import findings
from sessions_app.notifications.mail import send_mail_to
from tests.notifications.conftest import mailbox  # noqa: F401
from tests.support.desk import PASSWORD, ok
from tests.support.web import Tab


def tab_in(language, person=None):
    return Tab(person, client=Client(headers={"Accept-Language": language}))


@pytest.mark.parametrize(
    ("asked", "given"),
    [("zh-CN,zh;q=0.9,en;q=0.8", "zh-hans"), ("zh", "zh-hans"), ("en-GB,zh;q=0.5", "en"), ("fr", "en"), ("*;;", "en")],
)
def test_pages_follow_the_browser(db, asked, given):
    assert f'<html lang="{given}">' in tab_in(asked).get("/accounts/login/").html


def test_a_choice_holds_in_every_browser_of_that_person_alone(owner, teammate):
    assert "语言设置已保存" in Tab(owner).post("/preferences/", language="zh-hans").words
    assert "活跃会话" in tab_in("en", owner).get("/").words
    assert "Live sessions" in tab_in("en", teammate).get("/").words
    assert "Your language is saved" in Tab(owner).post("/preferences/", language="").words
    assert Tab(owner).post("/preferences/", language="klingon").status_code == 422


def test_what_agents_read_stays_english(owner, lease):
    tab = tab_in("zh-CN", owner)
    tab.post("/preferences/", language="zh-hans")
    badge = "Current tenant: acme | user: owner@example.com | environment: sandbox | state: ready"
    assert f">{badge}<" in tab.get("/").html
    reply = lease.request("POST", "/actions", lease.body("change_password"), **{"Accept-Language": "zh-CN"})
    assert ok(reply)["reason"] == "Only the person can change the account's password."
    assert "账户密码只能由本人修改" in tab.get(f"/manual/{reply.data['id']}/").words

    tab.post(f"/sessions/{lease.session}/end/")
    assert lease.request("GET", "/whoami", **{"Accept-Language": "zh-CN"}).data["detail"].isascii()
    reader = Tab()
    reader.get(ok(owner.agent.post("/read-only-link"))["link"])
    assert "Live sessions" in reader.get("/").words


def test_mail_is_in_the_chosen_language_or_else_that_of_the_last_sign_in(mailbox, owner, lease):  # noqa: F811
    tab = tab_in("zh-CN")
    tab.post("/accounts/login/", login=owner.user.email, password=PASSWORD)
    for choice in ("", "en"):
        tab.post("/preferences/", language=choice)
        lease.ask(object=f"cart {choice}")
        send_mail_to(owner.user.pk)
    chinese, english = mailbox.mail
    assert chinese["Subject"] == "有操作等待审批：shop.example"
    assert "下单" in chinese.get_content()
    assert english["Subject"] == "An approval is waiting: shop.example"


def test_the_runtimes_words_are_retold():
    detail = findings.ACCEPTED.about("The logout request got status 403.").detail
    assert retell(detail) == detail
    with translation.override("zh-hans"):
        assert retell(detail) == "网站仍然接受原来的登录。退出请求的结果：状态码 403。"
        assert retell("Something {} that 100% nobody marked.") == "Something {} that 100% nobody marked."


def test_refusals_of_addresses_recipes_and_logs_are_in_chinese(admin):
    tab = tab_in("zh-CN", admin)
    assert "地址必须以" in tab.post("/sites/new/", origin="ftp://shop.example").words
    assert "不是已知字段" in tab.post("/isolation/upload/", names="sesion=chat").words
    site = tab.post("/sites/new/", origin="shop.example").request["PATH_INFO"]
    seen = tab.get(f"{site}recipe/toml/").context["form"]["seen"].value()
    assert "probe.path: 为必填项" in tab.post(f"{site}recipe/toml/", text="[probe]", seen=seen).words
