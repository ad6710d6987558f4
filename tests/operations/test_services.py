"""Two web processes and two workers, on PostgreSQL and Redis."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from redis import Redis

from dashboard.server.wakeups import CHANNEL, wakeups
from sessions_app.core.changes import Change, announced
from sessions_app.jobs import JOBS
from tests.support.server import Server, serving
from tests.support.tools import eventually

pytestmark = pytest.mark.service


@pytest.fixture(scope="module")
def pair(tmp_path_factory, postgres, redis):
    folder = tmp_path_factory.mktemp("pair")
    settings = {"database_url": postgres.new_database(), "redis_url": redis.url.replace("/0", "/1"), "host_capacity": 0}
    with serving(folder, **settings) as one, serving(folder, **settings) as other:
        yield one, other, one.bootstrap()


def rows(server, query, *params):
    with psycopg.connect(server.env["SESSIONDESK_DATABASE_URL"]) as connection:
        return connection.execute(query, params).fetchall()


def open_lease(api, **body):
    task = api.post("/tasks", json={"title": "Look up an order"}).json()["id"]
    return api.post(f"/tasks/{task}/leases", json={"site": "shop.example", "identity": "work", **body}).json()


def test_the_workers_run_every_job(pair):
    names = {(job.name,) for job in JOBS}
    eventually(lambda: set(rows(pair[0], "SELECT name FROM sessions_app_jobrun")) == names)


def test_two_workers_end_an_expired_session_once(pair):
    one, _, key = pair
    session = open_lease(one.api(key), ttl_seconds=1)["session"]["id"]
    ended = "SELECT id FROM sessions_app_auditevent WHERE event = 'session.ended' AND subject_id = %s"
    eventually(lambda: rows(one, ended, session))

    last_run = "SELECT finished_at FROM sessions_app_jobrun WHERE name = 'expire_sessions'"
    before = rows(one, last_run)
    eventually(lambda: rows(one, last_run) != before)
    assert len(rows(one, ended, session)) == 1


def test_a_revoke_in_one_process_holds_in_the_other_and_wakes_its_waiter(pair, redis):
    one, other, key = pair
    lease = open_lease(one.api(key))
    agent = other.api(lease["token"])
    context = agent.get("/whoami").json()["context"]
    body = {"kind": "sign_in", "url": "https://shop.example/login", "object": "login", "context": context}
    action = agent.post("/actions", json=body).json()["id"]

    with ThreadPoolExecutor() as pool, Redis.from_url(redis.url).pubsub(ignore_subscribe_messages=True) as channel:
        channel.subscribe(CHANNEL)
        waiting = pool.submit(other.api(key).get, f"/actions/{action}?wait=60")
        one.api(key).post(f"/sessions/{lease['session']['id']}/revoke").raise_for_status()
        assert eventually(channel.get_message)["data"] == b""
        assert waiting.result().json()["state"] == "cancelled"
    assert agent.get("/whoami").json()["code"] == "session_ended"


def test_a_change_is_heard_over_redis(redis):
    heard = threading.Event()
    with wakeups(redis.url, heard.set):
        eventually(lambda: announced.send(Change) and heard.is_set())


def test_a_worker_without_redis_says_what_it_needs(tmp_path):
    done = Server(tmp_path).run("worker", check=False)
    assert done.returncode == 1
    assert "needs SESSIONDESK_REDIS_URL" in done.stderr
