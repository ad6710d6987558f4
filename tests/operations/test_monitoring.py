import json
import logging
import re
import secrets

import httpx
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from dashboard.monitoring.logs import JsonFormatter, without_secrets
from sessions_app.core.keys import KeyKind, new_key
from sessions_app.jobs import JOBS
from sessions_app.tenants import links
from tests.support.desk import SHOP
from tests.support.server import serving
from tests.support.web import Tab


def test_jobs_that_stop_show_as_late_while_the_desk_stays_ready(admin, client, clock):
    for job in JOBS:
        job.run()
    assert client.get("/healthz/jobs").json() == {"status": "ok", "late": []}
    assert "Every job is on time" in Tab(admin).get("/health/").words

    clock.advance(minutes=2)
    reply = client.get("/healthz/jobs")
    assert reply.status_code == 503
    assert "expire_sessions" in reply.json()["late"] and "forget_replies" not in reply.json()["late"]
    assert "jobs are late" in Tab(admin).get("/health/").words
    assert client.get("/healthz", HTTP_HOST="pod-address").status_code == 200


def test_metrics_are_off_by_default_and_then_need_their_token(lease, client, settings):
    assert client.get("/metrics").status_code == 404
    settings.METRICS_TOKEN = "scraper"
    assert client.get("/metrics", headers={"Authorization": f"Bearer {lease.token}"}).status_code == 401

    lease.ask()
    text = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(each.name, *each.labels.values()): each.value for each in samples}
    assert values["sessiondesk_live_sessions",] == values["sessiondesk_waiting_approvals",] == 1
    assert values["sessiondesk_job_late", "expire_sessions"] == 1
    assert values["sessiondesk_request_seconds_count", "/api/v1/actions", "201"] >= 1
    assert "acme" not in text


def test_a_running_desk_logs_json_with_the_trace_id_and_no_secret(tmp_path):
    with serving(tmp_path, host_capacity=0, log_level="info") as desk:
        printed = desk.log.read_text()
        link = re.search(r"http\S+/setup/([\w-]+)/", printed)
        httpx.get(link[0])
        httpx.post(link[0])  # Django's own warning about the missing CSRF token quotes the path.
        key = desk.bootstrap()
        task = desk.api(key).post("/tasks", json={"title": "Look"}).json()
        lease = desk.api(key).post(f"/tasks/{task['id']}/leases", json={"site": SHOP, "identity": "work"}).json()
        desk.api(lease["token"]).get("/whoami")
        desk.api(key).get("/sessions", headers={"traceparent": f"00-{'a1' * 16}-{'b2' * 8}-01"})

    logged = desk.log.read_text().removeprefix(printed)
    lines = [json.loads(line) for line in logged.splitlines()]
    traces = {line.get("route"): line["trace_id"] for line in lines}
    assert (traces["/api/v1/whoami"], traces["/api/v1/sessions"]) == (task["trace_id"], "a1" * 16)
    assert any("/setup/[secret]/" in line["message"] for line in lines)
    assert not [secret for secret in (link[1], key, lease["token"]) if secret in logged]


def test_a_crash_is_logged_without_the_link_that_led_to_it(db, monkeypatch, caplog):
    token = links.setup_token()
    monkeypatch.setattr(links, "read_link", lambda token, purpose: {}[token])
    caplog.handler.setFormatter(JsonFormatter())
    assert Client(raise_request_exception=False).get(f"/setup/{token}/").status_code == 500
    assert "KeyError" in json.loads(caplog.text)["exception"]
    assert token not in caplog.text


def test_each_kind_of_secret_is_taken_out_of_a_line():
    for secret in (new_key(KeyKind.LEASE), secrets.token_urlsafe(32), secrets.token_hex(24), "whsec_a+b/c="):
        assert without_secrets(f"GET /x?token={secret} failed") == "GET /x?token=[secret] failed"
    assert without_secrets("cannot reach redis://desk:p@ss@cache/0") == "cannot reach redis://[secret]@cache/0"


@given(st.text(st.characters()))
def test_any_message_makes_one_line_of_json(text):
    line = JsonFormatter().format(logging.makeLogRecord({"msg": text, "levelname": "ERROR", "name": "test"}))
    assert "\n" not in line and json.loads(line)["level"] == "error"
