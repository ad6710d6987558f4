"""Each part of the desk is killed under load, and started again."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from dashboard.connections import TRUSTED_SECONDS
from tests.operations.load import Load
from tests.support.person import WebPerson
from tests.support.server import Server, serving
from tests.support.services import PostgresServer, RedisServer
from tests.support.tools import eventually

EVENTS = "SELECT event, subject_id FROM sessions_app_auditevent"


def kill(process):
    process.kill()
    process.wait()


def kill_and_restart(server, load):
    kill(server.process)
    load.stumbles()
    server.start()
    load.goes_on()


def events_of(connection):
    with closing(connection):
        return [(event, str(subject).replace("-", "")) for event, subject in connection.execute(EVENTS)]


def assert_nothing_lost_or_repeated(load, events):
    for order in load.orders:
        action, session = order.action.replace("-", ""), order.session.replace("-", "")
        assert order.starts <= 1
        assert [events.count((f"action.{each}", action)) for each in ("approved", "running", "succeeded")] == [1, 1, 1]
        assert events.count(("session.ended", session)) == order.revoked
        again = load.call(order.token, f"/actions/{order.action}/start", order.body).json()
        assert again["code"] == ("session_ended" if order.revoked else "already_started")
    # A call that was sent again, because its reply was lost, made nothing twice.
    assert sum(event == "action.awaiting_approval" for event, _ in events) == len(load.orders)


def test_serve_on_sqlite(tmp_path):
    with serving(tmp_path, host_capacity=0) as server:
        with Load(server) as load:
            load.goes_on()
            for _ in range(2):
                kill_and_restart(server, load)
        assert_nothing_lost_or_repeated(load, events_of(sqlite3.connect(tmp_path / "data" / "desk.sqlite3")))


@pytest.mark.service
def test_a_web_process_the_worker_redis_and_postgresql(tmp_path):
    with PostgresServer() as postgres, RedisServer() as redis, ExitStack() as running:
        settings = {"database_url": postgres.new_database(), "redis_url": redis.url, "host_capacity": 0}
        servers = [Server(tmp_path, **settings) for _ in range(2)]
        workers = [servers[0].start_worker()]
        running.callback(lambda: kill(workers[-1]))
        for server in servers:
            running.callback(server.stop)
            server.start()

        def events():
            return events_of(psycopg.connect(settings["database_url"]))

        def a_session_expires():
            _, session, token = load.lease(ttl_seconds=1)
            eventually(lambda: load.call(token, "/whoami").json().get("code") == "session_ended")
            return "session.ended", session.replace("-", "")

        with Load(*servers) as load:
            load.goes_on()
            kill_and_restart(servers[0], load)

            kill(workers[-1])
            ending = a_session_expires()
            assert ending not in events()
            workers.append(servers[0].start_worker())
            eventually(lambda: ending in events(), limit=120)

            redis.kill()
            load.goes_on()
            ending = a_session_expires()
            _, session, token = load.lease()
            load.call(load.key, f"/sessions/{session}/revoke", {}).raise_for_status()
            assert {load.call(token, "/whoami").status_code for _ in servers} == {401}
            redis.start()
            eventually(lambda: ending in events(), limit=120)

            postgres.kill()
            load.stumbles()
            postgres.start()
            load.goes_on()
            ending = a_session_expires()
            eventually(lambda: ending in events(), limit=120)
        assert_nothing_lost_or_repeated(load, events())


@pytest.mark.service
def test_the_first_click_after_a_restart_of_postgresql_works_and_wakes_the_agent(tmp_path):
    with PostgresServer() as postgres, serving(tmp_path, database_url=postgres.new_database()) as server:
        agent, person = server.api(server.bootstrap()), WebPerson(server.url)
        task = agent.post("/tasks", json={"title": "Wait"}).json()["id"]
        token = agent.post(f"/tasks/{task}/leases", json={"site": "shop.example", "identity": "work"}).json()["token"]
        lease = server.api(token)
        body = {"kind": "sign_in", "url": "shop.example", "object": "login"}
        action = lease.post("/actions", json=body | {"context": lease.get("/whoami").json()["context"]}).json()["id"]

        postgres.kill()
        postgres.start()
        time.sleep(TRUSTED_SECONDS)
        with ThreadPoolExecutor(1) as pool:
            poll = pool.submit(lease.get, f"/actions/{action}?wait=60")
            with pytest.raises(TimeoutError):
                poll.result(0.3)
            person.approve(action)
            assert poll.result().json()["state"] == "approved"
